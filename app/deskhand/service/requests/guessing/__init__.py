"""Guesses which task a request in other words means, and with which values."""
