"""Finds the loops over rows and the conditions in a lesson."""
