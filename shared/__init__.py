"""What several functions need. Nothing here imports a function."""
