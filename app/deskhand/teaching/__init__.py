"""Turns a lesson's input events into gestures, and its gestures into a task."""
