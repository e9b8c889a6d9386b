"""Measures the picture of a window: its ink, its changes and its words. That has the last word on what is visible."""
