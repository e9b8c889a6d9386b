"""Turns a window into a tree of elements, from its accessibility tree or from its pixels."""
