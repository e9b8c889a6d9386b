"""Screen capture, sending input and listening to input: the `Desktop` protocol and its back ends."""
