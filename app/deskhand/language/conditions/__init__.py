"""Reads the words that limit a job: a filter on rows, or the "if" of a sentence."""
