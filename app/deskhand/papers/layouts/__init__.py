"""Learns where the values of a file stand, and takes them out of later files."""
