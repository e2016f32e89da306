"""Running a function: its entry point, and the worker round every agent."""
