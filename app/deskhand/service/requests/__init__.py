"""Understands a request, whether a sentence or a task's name with values, and sees it through."""
