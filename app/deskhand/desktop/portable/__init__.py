"""What the back ends for Windows and macOS have in common."""
