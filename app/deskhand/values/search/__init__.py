"""Searches for the simplest Values that give exactly a typed text."""
