"""The running service: it takes requests as jobs, and gives each one a thread."""
