"""Adds a later lesson, or one step that the user showed, to a task."""
