"""Reads a request such as "Do A, then B for each row". The first task may also be given in its taught words."""

import re
from typing import NamedTuple

from deskhand.service.library.library import LONGEST_NAME
from deskhand.service.requests import taught_words
from deskhand.task.model.tasks import Task


class AskedChain(NamedTuple):
    first: str
    then: str
    each_row: bool
    values: dict[str, str]  # for the first task

    @property
    def name(self) -> str:
        return f"{self.first}, then {self.then}{' for each row' * self.each_row}"[:LONGEST_NAME]


def chain_in(request: str, tasks: list[Task]) -> AskedChain | None:
    names = {task.name.casefold(): task.name for task in tasks}

    def named(words: str) -> str:
        return names.get(words.casefold()) or names.get(re.sub(r"^(?:do|run) ", "", words.casefold()).strip('"“”'), "")

    text, each_row = re.subn(r",? for (?:each|every) row$", "", request.strip().removesuffix("."), flags=re.IGNORECASE)
    for cut in re.finditer(r",? (?:and )?then ", text, re.IGNORECASE):
        if not (then := named(text[cut.end() :])):
            continue
        if first := named(text[: cut.start()]):
            return AskedChain(first, then, bool(each_row), {})
        if len(readings := taught_words.understand(text[: cut.start()], tasks)) == 1:
            return AskedChain(readings[0].task.name, then, bool(each_row), readings[0].values)
    return None
