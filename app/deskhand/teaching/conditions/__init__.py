"""Turns the conditions that a sentence says into those that a task keeps."""
