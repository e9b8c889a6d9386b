"""What Deskhand keeps: one SQLite file, and secrets in the system keyring. Knows nothing of screens."""
