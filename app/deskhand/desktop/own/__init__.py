"""The assistant's own desktop: a private X server, the programs on it, and a person's view of it."""
