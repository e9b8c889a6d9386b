"""The pixel sense, which finds elements in a picture alone."""
