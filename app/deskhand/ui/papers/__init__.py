"""What the window shows of the files that tasks take values from."""
