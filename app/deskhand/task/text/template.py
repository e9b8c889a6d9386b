"""Templates are text with holes: `{city}` is a slot, `{city|upper}` is its value respelt, and `{{` is a plain brace.

A date's spelling says how to read the requested date and how to write it: `{due|date:DD.MM.YYYY}`. Two open holes match
whatever is on screen: `{#}` matches any number, and `{*}` any text.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, cast

from deskhand.task.text import dates

Values = Mapping[str, str]

ANY_NUMBER, ANY_TEXT = "#", "*"
NUMBER = r"[-−+]?[$€£¥]?\d(?:[\d.,:/'-]*\d)?(?:%|[KMB]\b)?"
SPELLINGS: dict[str, Callable[[str], str]] = {
    "": str,
    "lower": str.lower,
    "upper": str.upper,
    "title": str.title,
    "capital": lambda text: text[:1].upper() + text[1:],
    "number": lambda text: re.sub(r"^[$€£¥]\s*|\s*[$€£¥%]$|(?<=\d),(?=\d{3}(?!\d))", "", text),
    "bare": lambda text: re.sub(r"[\W_]", "", text),
    "filed": lambda text: re.sub(r"^([^,]+) (\S+)$", r"\2, \1", text),  # as a name is in a card index: "Lima, Ana"
    "file": lambda text: re.split(r"[/\\]", text)[-1],
    "clock": lambda text: dates.time_written(text, "{H:02}:{M:02}"),
    "clock_keys": lambda text: dates.time_written(text, "{H:02}{M:02}"),
    "half_day": lambda text: dates.time_written(text, "{h}:{M:02} {half}"),
    "half_day_keys": lambda text: dates.time_written(text, "{h:02}{M:02}{half}"),
}
CASES = ("", "lower", "upper", "title", "capital")
_SPELLING = "|".join([*filter(None, SPELLINGS), f"(?:date|dmy|mdy):{dates.FORM}"])
_TOKEN = re.compile(r"\{\{|\}\}|\{([\w#*]+)(?:\|(" + _SPELLING + r"))?\}")


class Hole(NamedTuple):
    name: str
    spelling: str = ""

    def __str__(self) -> str:
        return f"{{{self.name}|{self.spelling}}}" if self.spelling else f"{{{self.name}}}"

    @property
    def is_open(self) -> bool:
        return self.name in (ANY_NUMBER, ANY_TEXT)

    @property
    def is_date(self) -> bool:
        return ":" in self.spelling

    def period(self, value: str) -> dates.Period | None:
        return dates.period_of(value, dates.today(), cast(dates.Order, self.spelling.partition(":")[0]))

    def filled(self, values: Values) -> str:
        value = values[self.name]
        if not self.is_date:
            return SPELLINGS[self.spelling](value)
        return dates.written(period, self.spelling.partition(":")[2]) if (period := self.period(value)) else value


def escape(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def parts(template: str) -> Iterator[str | Hole]:
    """Yield the template's plain text and holes, in order."""
    text, position = "", 0
    for token in _TOKEN.finditer(template):
        text += template[position : token.start()]
        position = token.end()
        if token[1]:
            if text:
                yield text
            yield Hole(token[1], token[2] or "")
            text = ""
        else:
            text += token[0][0]
    if text := text + template[position:]:
        yield text


def holes_in(template: str) -> list[Hole]:
    """Return the holes that stand for slots, without the open holes."""
    return [part for part in parts(template) if isinstance(part, Hole) and not part.is_open]


def slots_in(template: str) -> list[str]:
    return [hole.name for hole in holes_in(template)] if "{" in template else []


def wording_of(template: str) -> str:
    """Return the template's text without its holes."""
    return " ".join(part for part in parts(template) if isinstance(part, str))


def renamed(template: str, names: Mapping[str, str]) -> str:
    def moved(hole: Hole) -> Hole:
        name = names.get(hole.name, hole.name)
        return Hole(name) if name == ANY_TEXT else hole._replace(name=name)

    return "".join(escape(part) if isinstance(part, str) else str(moved(part)) for part in parts(template))


def has_open_holes(template: str) -> bool:
    return any(isinstance(part, Hole) and part.is_open for part in parts(template))


def fill(template: str, values: Values, open_as: str = "…") -> str:
    """Put the values in. A slot without a value stays as `{name}`."""
    return "".join(
        part
        if isinstance(part, str)
        else open_as
        if part.is_open
        else part.filled(values)
        if part.name in values
        else f"{{{part.name}}}"
        for part in parts(template)
    )


def open_numbers(template: str) -> str:
    """Replace each number in the template's plain text with the open hole `{#}`."""
    return "".join(
        re.sub(rf"(?<!\w){NUMBER}(?!\w)", str(Hole(ANY_NUMBER)), escape(part)) if isinstance(part, str) else str(part)
        for part in parts(template)
    )


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())
