"""Decides which of a model's actions may go ahead, and which need the user's approval."""
