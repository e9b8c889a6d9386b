"""What lets a browser on this or another device use the service: pairing, addresses, TLS and rights."""
