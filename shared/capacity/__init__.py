"""Sharing an instance's memory between the steps that hold files."""
