"""A year of schedules, simulated with crashes, edits and lost tasks."""
