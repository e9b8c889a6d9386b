"""Learns which texts of a lesson came from a file, and whether the lesson went through a folder or a table."""
