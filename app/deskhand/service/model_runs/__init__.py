"""Requests that no task covers, which a language model works out."""
