"""The service's routes, and the HTTP and WebSocket server for them."""
