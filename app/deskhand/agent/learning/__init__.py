"""Turns what a model did into a task that runs without the model."""
