"""What is stored, and how it is read, changed and erased."""
