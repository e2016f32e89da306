"""An instance's clients, timers and limits."""
