"""Recognises the text in a picture of one line."""
