"""Turns speech into text, on this computer."""
