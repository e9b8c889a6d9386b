"""The stages of a run: approval, secrets, execution and its record."""
