"""Requests that no task covers, which a model works out."""
