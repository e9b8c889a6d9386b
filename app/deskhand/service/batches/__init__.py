"""Runs a task once for each row of a spreadsheet."""
