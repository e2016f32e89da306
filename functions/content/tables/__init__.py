"""Spreadsheets are computed, not read: a model writes a query, and code prints its figures."""
