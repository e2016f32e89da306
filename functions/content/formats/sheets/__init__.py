"""Spreadsheets. Each format is read into a `Sheet`, which `tables` turns into text."""
