"""Tasks as earlier releases stored them, and their upgrade to today's format."""
