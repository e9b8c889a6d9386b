"""Recurring tasks: when they are due, running them, and telling the user."""
