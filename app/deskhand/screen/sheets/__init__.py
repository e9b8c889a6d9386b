"""Reads the sheet of a spreadsheet program by rows and columns."""
