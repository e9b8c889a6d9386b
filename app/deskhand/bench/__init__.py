"""`deskhand bench` measures pointing accuracy and whole tasks in real applications."""
