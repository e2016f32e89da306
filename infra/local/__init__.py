"""Running the functions on one machine."""
