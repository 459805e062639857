"""Vogel's category test, and its summaries."""
