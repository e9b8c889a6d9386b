"""Reads when something is to be done."""
