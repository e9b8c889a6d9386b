"""Learns which passages of a text document a lesson changed."""
