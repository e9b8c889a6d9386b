"""Writes what Deskhand has seen and done as a training set."""
