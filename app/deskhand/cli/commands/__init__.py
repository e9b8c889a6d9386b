"""What each command does, with one module for each group of commands."""
