"""Speaking to the window, and having it speak."""
