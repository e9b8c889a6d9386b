"""The back end for macOS."""
