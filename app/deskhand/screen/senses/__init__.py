"""The two senses, which make the elements of a screen. Nothing outside `screen` imports them."""
