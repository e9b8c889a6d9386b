"""Reads spreadsheets as people really save them, and writes the sheet of results."""
