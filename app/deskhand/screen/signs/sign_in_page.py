"""Tells a page that asks the user to sign in."""

from deskhand.screen.screen import Screen
from deskhand_resources import vocabulary

# From pixels only these words are looked for, as reading every text would take seconds.
_READ = ("Sign in", "Log in", "Login")


def is_a_sign_in_page(screen: Screen) -> bool:
    """Return whether this is a sign-in page. Many pages have a sign-in link, so links do not count."""
    if vocabulary("sign_ins").search(screen.window.title):
        return True
    if not screen.is_exact:
        return any(screen.find_text(words, screen.root, False) for words in _READ)
    headings = (one for one in screen.elements if one.role in ("heading", "button") and one.visible.area)
    return any(vocabulary("sign_ins").match(text.name.strip()) for one in headings for text in one.texts())
