"""Tells a page that asks the user to sign in."""

from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import State
from deskhand_resources import vocabulary

# From pixels only these words are looked for, as reading every text would take seconds.
_READ = ("Sign in", "Log in", "Login")


def is_a_sign_in_page(screen: Screen) -> bool:
    """Return whether this is a sign-in page. Many pages have a sign-in link, so links do not count."""
    if vocabulary("sign_ins").search(screen.window.title):
        return True
    if not screen.is_exact:
        return any(screen.find_text(words, screen.root, False) for words in _READ)
    shown = [one for one in screen.elements if one.visible.area]
    words = [text.name.strip() for one in shown if one.role in ("heading", "button") for text in one.texts()]
    asks_for_a_password = any(State.MASKED in one.states for one in shown)
    is_locked = asks_for_a_password and any(map(vocabulary("unlocks").fullmatch, words))
    return is_locked or any(map(vocabulary("sign_ins").match, words))
