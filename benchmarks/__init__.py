"""Measurements. Nothing here runs in CI, and nothing is deployed."""
