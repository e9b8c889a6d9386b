"""Tells a spreadsheet's formula bar from its cells."""

from deskhand.screen.element import INPUTS, Element
from deskhand.screen.screen import Screen


def is_in_a_bar(text: Element, screen: Screen) -> bool:
    """A sheet's formula bar may show the words of a heading, also when that has scrolled away."""
    if bar := text.nearest(INPUTS):
        return bar.box.w > screen.box.w / 2 and len(bar.texts()) == 1
    # Pixels may group the bar with the buttons beside it, so its own border counts too.
    is_in_a_grid = text.nearest(frozenset(("cell", "header"))) is not None
    border = None if screen.is_exact or is_in_a_grid else screen.canvas.control_around(text.box)
    is_wide = border is not None and border.w > screen.box.w / 2
    return is_wide and sum(bool(border and border.holds(one.box.centre) and one.name) for one in screen.texts) == 1
