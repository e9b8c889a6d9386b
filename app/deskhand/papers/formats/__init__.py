"""Turns each kind of file into pages of phrases. This runs in a child process, as any file may be hostile."""
