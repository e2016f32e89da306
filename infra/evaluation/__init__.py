"""Scoring the routing rules and the planner on model-labelled messages."""
