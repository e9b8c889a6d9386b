"""Evaluates Values and Conditions, and finds the Values that explain a typed text."""
