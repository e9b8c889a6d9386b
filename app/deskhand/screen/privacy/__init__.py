"""Keeps secrets and other people's windows out of the pictures that are stored."""
