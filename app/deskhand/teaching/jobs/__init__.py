"""Finds the loops over rows, the conditions and the downloads in a lesson."""
