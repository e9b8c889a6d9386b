"""Carries out the parts of a task that depend on the screen: loops over rows, and conditions."""
