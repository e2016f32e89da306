"""Documents in the store, and files in the bucket."""
