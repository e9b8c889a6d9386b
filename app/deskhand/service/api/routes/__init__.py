"""The routes, with one module for each subject."""
