"""Turns the gestures of a lesson into steps while the lesson goes on."""
