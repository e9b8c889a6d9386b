"""Writes tables as new files, and adds rows to files that the user already has."""
