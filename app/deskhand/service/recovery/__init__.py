"""Lets a stuck run go on, with help from a person or from a model."""
