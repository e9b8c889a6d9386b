"""Spreadsheets as people really save them, and the sheet of results."""
