"""Exact operations on text: folding, truncation, Markdown and links."""
