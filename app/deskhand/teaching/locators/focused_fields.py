"""Describes the field that has the focus, which no click has pointed at."""

import re

from msgspec.structs import replace

from deskhand.screen.contents.echo import content_of
from deskhand.screen.element import Element
from deskhand.screen.matching import tidy
from deskhand.screen.relations import is_a_value, labels_of
from deskhand.screen.screen import Screen
from deskhand.task.model.locators import FieldLocator
from deskhand.task.text.template import escape
from deskhand.teaching.locators.naming import Naming
from deskhand.teaching.locators.sound_locators import Context, first_sound
from deskhand.teaching.slots.sentence import Sentence


def described_field(screen: Screen, field: Element, sentence: Sentence) -> FieldLocator:
    """Many desktop programs give a field no name. It is then known by its label."""
    naming = Naming(screen, sentence, None)
    plain = naming.plain(FieldLocator, field, was_filled=bool(content_of(field)))
    if name := naming.name_of(field):
        return replace(plain, name=name)
    beside = (
        one
        for one in labels_of(screen, field)[:1]
        if not (one.control or re.search(r"\d", one.name) or is_a_value(one, field))
    )
    labelled = (replace(plain, text=escape(tidy(one.name))) for one in beside)
    return next((one for one in labelled if is_the_only_match(one, screen, sentence)), plain)


def is_the_only_match(field: FieldLocator, screen: Screen, sentence: Sentence) -> bool:
    return first_sound([field], screen, Context(sentence))[1]
