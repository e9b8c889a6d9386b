"""Made-up words, values and icons to fill generated screens with."""

import functools
import random
from pathlib import Path

ACTIONS = """
OK Cancel Save Apply Close Add Remove Delete Edit Open New Next Back Send Search Help Submit Reset Browse… Export
Import Print Refresh Copy Paste Undo Continue Approve Reject Pay Yes No Go Filter Upload Download Login Share Details
View Clear Select Options… More Previous Finish Done Update Create Run Stop Find Replace Confirm
""".split()  # noqa: SIM905
TITLES = """
File Edit View Insert Format Tools Window Help Go Data Project Search Bookmarks Settings Account
""".split()  # noqa: SIM905
NOUNS = """
name address city country order invoice customer account date time amount total price status type size colour font
page line number value title group user password email phone note message folder file item product quantity tax
general advanced default window text image table column row width height margin language report summary history team
project task payment balance supplier stock delivery category description comment subject owner priority due start end
show hide use enable automatic when with for the of and to in on all new last first only always never each
""".split()  # noqa: SIM905
_SYLLABLES = """
an ber ca del fi gor ha il jo ka li mor na o pe qui ros sa ti u ve wy xa yl zo é ü ña I J W
""".split()  # noqa: SIM905
_ICON_THEMES = ("Tango", "gnome", "Adwaita", "breeze")


@functools.cache
def icon_files() -> list[list[str]]:
    """Return the icons of each theme."""
    themes = (Path("/usr/share/icons", name) for name in _ICON_THEMES)
    files = (sorted(one for one in theme.rglob("*.[ps][nv]g") if not one.is_symlink()) for theme in themes)
    return [[str(one) for one in theme if {"16", "22", "16x16", "24x24"} & set(one.parts)] for theme in files]


class Filler(random.Random):
    def chance(self, share: float) -> bool:
        return self.random() < share

    def times(self, least: int, most: int) -> range:
        return range(self.randint(least, most))

    def name(self) -> str:
        return "".join(self.choices(_SYLLABLES, k=self.randint(1, 4))).capitalize()

    def phrase(self, least: int = 1, most: int = 3) -> str:
        words = [self.choice(NOUNS) if self.chance(0.85) else self.name() for _ in self.times(least, most)]
        return " ".join(words).title() if self.chance(0.2) else " ".join(words).capitalize()

    def action(self) -> str:
        if self.chance(0.08):
            return self.choice("0123456789+-=×<>?ABCIU")
        return self.choice(ACTIONS) + (f" {self.choice(NOUNS)}" if self.chance(0.3) else "")

    def title(self) -> str:
        return self.choice(TITLES)

    def value(self, kind: int | None = None) -> str:
        number = self.randint
        makers = (
            lambda: f"{self.name()} {self.name()}",
            lambda: str(number(0, 10 ** number(1, 5))),
            lambda: f"{self.choice(('', '$', '€ ', '-'))}{self.uniform(0, 9000):,.2f}",
            lambda: f"20{number(10, 40)}-{number(1, 12):02}-{number(1, 28):02}",
            lambda: f"{self.name()}@{self.name()}.example".lower(),
            lambda: f"{self.name()[:3].upper()}-{number(1, 9999)}",
            lambda: f"/{self.choice(NOUNS)}/{self.name().lower()}.{self.choice(('txt', 'pdf', 'csv'))}",
            lambda: f"{number(1, 999)} {self.choice(('kB', '%', 'items', 'pt'))}",
            lambda: self.phrase(1, 1),
            lambda: self.phrase(1, 4),
        )
        return (self.choice(makers) if kind is None else makers[kind % len(makers)])()

    def code(self) -> str:
        shape = self.choice(("{0} = {1}({2})", "def {0}({1}, {2}):", "# {0} {1} {2}", 'if {0}["{1}"] > {2}:', ""))
        return "    " * self.randint(0, 2) + shape.format(*self.choices(NOUNS, k=3))

    def prose(self) -> str:
        return " ".join(f"{self.phrase(3, 10)}." for _ in self.times(1, 3))

    def icon_file(self) -> str:
        return self.choice(self.choice(icon_files()))
