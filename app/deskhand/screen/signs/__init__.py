"""Reads what a window says of a step: its messages, whether it is still at work, and what it has saved."""
