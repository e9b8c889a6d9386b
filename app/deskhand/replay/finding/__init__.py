"""Finds the window and the target of a step, by waiting and scrolling where needed."""
