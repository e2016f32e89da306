"""Scoring triage, the planner, the readings and the rules on labelled conversations."""
