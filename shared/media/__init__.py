"""Photos, recordings and files: downloading them, and attaching them to prompts."""
