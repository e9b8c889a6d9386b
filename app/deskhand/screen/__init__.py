"""What is on the screen: a window's elements, from its accessibility tree or from its pixels."""
