"""Lists, tables and sets of cards, as far as one screen shows them."""
