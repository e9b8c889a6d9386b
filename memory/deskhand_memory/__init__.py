"""Deskhand's storage: one SQLite file, and secrets in the system keyring. This package knows nothing of screens."""
