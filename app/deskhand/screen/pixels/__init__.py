"""The pixel sense: elements from a picture alone."""
