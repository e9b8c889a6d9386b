"""Reads what a field, a value, a calendar or a page of text shows."""
