"""`deskhand bench`: pointing and whole tasks, measured in real applications."""
