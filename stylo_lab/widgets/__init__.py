"""Widgets that drive the plots."""
