"""Asks a language model through its provider."""
