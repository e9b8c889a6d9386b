"""Backups, restores and automatic copies of the data folder."""
