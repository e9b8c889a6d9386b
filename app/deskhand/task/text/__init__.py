"""Parses and writes structured text: templates with slots, dates, lists and numbers."""
