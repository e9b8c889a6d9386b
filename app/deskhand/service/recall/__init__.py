"""Searches the memory, keeps personal facts, and answers questions from both."""
