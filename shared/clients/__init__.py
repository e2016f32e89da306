"""The outside services. Each module imports its own SDK, so import only what you call."""
