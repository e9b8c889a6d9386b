"""Reads a list as rows and columns, and finds a row again by what it shows."""
