"""Copying what people keep to one portable file, and back."""
