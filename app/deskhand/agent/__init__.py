"""Lets a language model carry out a request on a desktop, and records what it did as a run."""
