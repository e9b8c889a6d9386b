"""Invents a page from a library's components. Each element that is to be labelled says its kind and its states."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from pathlib import Path

from filler import Filler

from labels import states

_TICK = '<svg viewBox="0 0 16 16"><path d="M3 8l3.5 4L13 4" fill="none" stroke="currentColor" stroke-width="2"/></svg>'
_ARROWS = ("M4 6l4 4 4-4", "M4 6l4 4 4-4z", "M5 6l3-3 3 3M5 10l3 3 3-3")


def tag(name: str, kind: str, classes: str, inner: str = "", more: str = "", **holds: bool) -> str:
    """`.f` stands for the focus, of which a page could otherwise show only one."""
    marks = {"disabled": "off", "focused": "f", "checked": "on", "selected": "active"}
    classes = " ".join([classes, *(marks[state] for state, value in holds.items() if value)])
    natively = states(disabled=holds.get("disabled"), checked=holds.get("checked"))
    start = f'<{name} data-kind="{kind}" data-states="{states(**holds)}" class="{classes}" {natively} {more}>'
    return start if name == "input" else f"{start}{inner}</{name}>"


def flex(parts: Sequence[str], gap: int = 8, more: str = "align-items:center") -> str:
    return f'<div style="display:flex;flex-wrap:wrap;gap:{gap}px;{more}">{"".join(parts)}</div>'


class RandomPage:
    def __init__(self, dice: Filler, library: Mapping[str, Sequence[str]], drawings: Sequence[Path]) -> None:
        self.dice, self.library, self.drawings = dice, library, drawings
        self.has_coloured_icons = dice.chance(0.4)

    def classes(self, component: str, otherwise: str) -> str:
        return self.dice.choice(self.library.get(component, [otherwise]))

    def usability(self) -> dict[str, bool]:
        disabled = self.dice.chance(0.15)
        return {"disabled": disabled, "focused": not disabled and self.dice.chance(0.1)}

    def html(self) -> str:
        dice = self.dice
        bars = [dice.choice((self.menu_bar, self.tool_bar, self.navigation))() for _ in dice.times(0, 3)]
        count = dice.choice((1, 2, 2, 3, 3))
        columns = [self.column(dice.randint(2, 4), 14) for _ in range(count)]
        if count < 3 and dice.chance(0.5):
            columns.insert(0, f'<div style="width:{dice.randint(150, 260)}px">{self.entries(20)}</div>')
        body = f'<div style="display:flex;gap:{dice.randint(8, 40)}px;padding:{dice.randint(0, 20)}px">'
        return "".join([*bars, body, *columns, "</div>", self.floating()])

    def column(self, weight: int, count: int) -> str:
        makers: list[Callable[[], str]] = [
            *[self.form] * 4,
            *[self.buttons, self.table, self.ticks, self.tabs, self.prose] * 2,
            *(self.cards, self.entries, self.tool_bar, self.heading, self.note, self.code, self.pictures, self.keys),
        ]
        gap = self.dice.randint(6, 22)
        if "blocks" in self.library:
            makers, gap = [getattr(self, name) for name in self.library["blocks"]], 4 * gap
        blocks = (f'<div style="margin-bottom:{gap}px">{one()}</div>' for one in self.dice.choices(makers, k=count))
        return f'<div style="flex:{weight};min-width:0;overflow:hidden;padding:4px">{"".join(blocks)}</div>'

    def floating(self) -> str:
        dice = self.dice
        place = f"left:{dice.randint(5, 55)}%;top:{dice.randint(3, 50)}%"
        if dice.chance(0.22):
            darkness = dice.choice((0, 0.25, 0.4, 0.5, 0.6))
            veil = tag("div", "veil", "", more=f'style="position:fixed;inset:0;background:rgba(0,0,0,{darkness})"')
            content = self.heading() + self.column(1, 1) + self.buttons()
            style = f'style="{place};z-index:9;width:{dice.randint(280, 560)}px;padding:16px"'
            return veil * (darkness > 0) + tag("div", "dialog", "z-floating", content, style)
        if dice.chance(0.35):
            return tag("div", "cover", "z-floating", self.options(), f'style="{place};z-index:9;padding:4px 0"')
        return ""

    def icon(self, size: str = "") -> str:
        if self.has_coloured_icons:
            return f'<img data-kind="icon" class="z-icon" style="{size}" src="file://{self.dice.icon_file()}">'
        drawing = self.dice.choice(self.drawings).read_text().replace('height="16"', "").replace('width="16"', "")
        return drawing.replace('class="', f'data-kind="icon" style="{size}" class="z-icon ', 1)

    def worded(self, text: str, share: float = 0.2) -> str:
        return (f"{self.icon()} " if self.dice.chance(share) else "") + f"<span>{escape(text)}</span>"

    def button(self, text: str = "", more: str = "") -> str:
        classes = self.classes("button", f"z-button z-button{self.dice.randrange(7)}")
        inner = self.icon() if self.dice.chance(0.1) else self.worded(text or self.dice.action())
        return tag("button", "button", classes, inner, more, **self.usability())

    def tool(self) -> str:
        inner = self.icon() + (self.dice.action() if self.dice.chance(0.15) else "")
        return tag("span", "button", "z-tool", inner, disabled=self.dice.chance(0.2))

    def link(self, text: str = "") -> str:
        return tag("a", "link", self.classes("link", "z-link"), escape(text or self.dice.phrase()), 'href="#"')

    def field(self) -> str:
        dice, classes = self.dice, self.classes("field", "z-field")
        text = escape(dice.value()) if dice.chance(0.6) else ""
        width = f'style="width:{dice.choice(("60px", "120px", "180px", "260px", "100%"))};max-width:100%"'
        if dice.chance(0.12):
            return tag("textarea", "field", classes, text and dice.prose(), 'style="width:90%"', **self.usability())
        if classes == "z-field" and dice.chance(0.5):
            return tag("span", "field", classes, self.worded(text), width, **self.usability())
        kind = dice.choice(("text",) * 8 + ("password", "date"))
        shown = f'type="{kind}" {dice.choice(("value", "value", "placeholder"))}="{text}" {width}'
        return tag("input", "field", classes, more=shown, **self.usability())

    def dropdown(self) -> str:
        dice, classes = self.dice, self.classes("select", "z-field")
        width = f'style="width:{dice.choice(("auto", "auto", "160px", "240px"))}"'
        if classes != "z-field" or dice.chance(0.4):
            option = f"<option>{escape(dice.value())}</option>"
            return tag("select", "dropdown", classes, option, width, **self.usability())
        path = dice.choice(_ARROWS)
        fill = "currentColor" if path.endswith("z") else "none"
        arrow = f'<svg width="16" style="margin-left:auto" viewBox="0 0 16 16"><path d="{path}" fill="{fill}" '
        inner = self.worded(dice.value(), 0.1) + arrow + 'stroke="currentColor" stroke-width="1.4"/></svg>'
        return tag("span", "dropdown", classes, inner, width, **self.usability())

    def tick(self, shape: str = "checkbox") -> str:
        holds = {"checked": self.dice.chance(0.45), **self.usability()}
        if "checkbox" in self.library and shape != "switch":
            return tag("input", "checkbox", self.classes("checkbox", ""), more=f'type="{shape}"', **holds)
        mark = (_TICK if shape == "checkbox" else "<i></i>") * (holds["checked"] or shape == "switch")
        return tag("span", "checkbox", f"z-tick z-{shape}", mark, **holds)

    def slider(self) -> str:
        return tag("input", "slider", "", more=f'type="range" value="{self.dice.randint(0, 100)}" style="width:150px"')

    def buttons(self) -> str:
        side = self.dice.choice(("start", "end"))
        return flex([self.button() for _ in self.dice.times(1, 5)], self.dice.randint(1, 14), f"justify-content:{side}")

    def keys(self) -> str:
        size = f'style="width:{self.dice.randint(30, 80)}px;height:{self.dice.randint(26, 60)}px;padding:0;min-width:0"'
        return flex([self.button(self.dice.choice("0123456789+-=%C"), size) for _ in self.dice.times(3, 12)], 4)

    def ticks(self) -> str:
        dice, shape = self.dice, self.dice.choice(("checkbox", "checkbox", "checkbox", "radio", "radio", "switch"))
        gap = dice.randint(3, 10)
        lines = [flex([self.tick(shape), f"<span>{dice.phrase(1, 5)}</span>"], gap) for _ in dice.times(1, 5)]
        return flex(lines, dice.randint(4, 12), dice.choice(("", "flex-direction:column")))

    def form(self) -> str:
        dice, makers = self.dice, [*[self.field] * 8, *[self.dropdown] * 4, self.tick, self.slider, self.dice.value]
        colon, weight = dice.choice(("", ":", " *")), dice.choice((400, 400, 700))
        cells = []
        for _ in dice.times(1, 5):
            beside = dice.choice((self.button, self.tool, self.dropdown))() if dice.chance(0.2) else ""
            cells += [f'<span style="font-weight:{weight}">{dice.phrase()}{colon}</span>']
            cells += [flex([dice.choice(makers)(), beside])]
        columns = dice.choice(("1fr", "auto 1fr", "1fr 2fr"))
        grid = f"display:grid;grid-template-columns:{columns};gap:{dice.randint(3, 12)}px;align-items:center"
        return f'<div style="{grid}">{"".join(cells)}</div>'

    def table(self) -> str:
        dice = self.dice
        special = (self.link, self.link, self.button, self.tick, self.badge, self.tool, self.field)
        columns = [dice.choice(special) if dice.chance(0.3) else self._values() for _ in dice.times(2, 6)]
        sorts = dice.chance(0.2)
        heads = (self.link(dice.phrase(1, 1)) if sorts else dice.phrase(1, 1) for _ in columns)
        rows = [f"<thead><tr>{''.join(tag('th', 'header', '', head) for head in heads)}</tr></thead>"]
        for _ in dice.times(2, 10):
            cells = "".join(f"<td>{make()}</td>" for make in columns)
            rows.append(tag("tr", "row", "", cells, selected=dice.chance(0.07)))
        style = f"width:{dice.choice(('100%', 'auto'))};white-space:{dice.choice(('nowrap', 'nowrap', 'normal'))}"
        return f'<table class="{self.classes("table", "z-table")}" style="{style}">{"".join(rows)}</table>'

    def _values(self) -> Callable[[], str]:
        kind, share = self.dice.randrange(10), self.dice.chance(0.15)
        return lambda: self.worded(self.dice.value(kind), share)

    def sheet(self) -> str:
        dice, columns = self.dice, range(self.dice.randint(4, 9))
        kinds, filled = [dice.choice((1, 1, 8, 2, 0)) for _ in columns], dice.randint(0, 10)
        size = f"line-height:{dice.uniform(1.1, 1.6):.1f};min-width:{dice.randint(40, 90)}px"
        cell = f"border:1px solid #8886;padding:0 2px;{size}"
        edge = f'style="{cell};text-align:center;background:#888{dice.choice("024")}"'
        rows = [f"<tr><td></td>{''.join(tag('td', 'header', '', chr(ord('A') + one), edge) for one in columns)}</tr>"]
        for number in dice.times(5, 18):
            values = (dice.value(kind) * (number < filled and dice.chance(0.8)) for kind in kinds)
            cursors = (";outline:2px solid #26c" * dice.chance(0.02) for _ in kinds)
            cells = (f'<td style="{cell}{cursor}">{value}</td>' for value, cursor in zip(values, cursors, strict=True))
            rows.append(tag("tr", "row", "", f"<td {edge}>{number + 1}</td>{''.join(cells)}"))
        return f'<table style="border-collapse:collapse;white-space:nowrap">{"".join(rows)}</table>'

    def calendar(self) -> str:
        dice, first = self.dice, self.dice.randrange(7)
        days = [*"MTWTFSS", *[""] * first, *range(1, 31)]
        grid = f"display:grid;grid-template-columns:repeat(7,{dice.uniform(1.6, 3):.1f}em);text-align:center;gap:3px"
        title = flex([self.tool(), f"<b>{dice.name()} {dice.randint(1990, 2040)}</b>", self.tool()])
        return f'{title}<div style="{grid}">{"".join(f"<span>{day}</span>" for day in days)}</div>'

    def words(self) -> str:
        """Bare words and lone characters, which must not pass for controls or icons."""
        dice = self.dice
        makers = (dice.action, dice.action, dice.value, dice.phrase, lambda: dice.choice("0123456789ABCDEHIOUX"))
        texts = (escape(dice.choice(makers)()) + "..." * dice.chance(0.1) for _ in dice.times(1, 7))
        spans = [
            f"<span><u>{text[0]}</u>{text[1:]}</span>"
            if text[0] != "&" and dice.chance(0.1)
            else f"<span>{text}</span>"
            for text in texts
        ]
        return flex(spans, dice.randint(8, 50), dice.choice(("", "flex-direction:column")))

    def entries(self, most: int = 6) -> str:
        dice, share = self.dice, self.dice.chance(0.5)
        first = self.tick if dice.chance(0.15) else str
        last = dice.choice((str, str, str, self.tool, self.button, self.badge))
        has_second_line = dice.chance(0.25)
        entries = []
        for _ in dice.times(3, most):
            below = f'<div class="z-faint">{dice.phrase(2, 4)}</div>' * has_second_line
            inner = f'{first()}<div style="flex:1">{self.worded(dice.phrase(), share)}{below}</div>{last()}'
            entries.append(tag("div", "row", "z-entry", inner, selected=dice.chance(0.1)))
        return "".join(entries)

    def cards(self) -> str:
        dice, classes = self.dice, self.classes("card", "z-card")
        last = dice.choice((str, self.button, self.link, self.buttons))
        width = f'style="width:{dice.choice(("150px", "210px", "85%"))};margin:0"'
        inners = (f"<b>{dice.phrase()}</b><div>{dice.value()}</div><div>{last()}</div>" for _ in dice.times(2, 4))
        return flex([tag("div", "card", classes, inner, width) for inner in inners], dice.randint(8, 18), "")

    def tabs(self) -> str:
        count, strip, classes = self.dice.randint(2, 6), self.classes("tabs", "z-tabs"), self.classes("tab", "z-tab")
        chosen, share = self.dice.randrange(count), self.dice.chance(0.2)
        words = (self.worded(self.dice.phrase(1, 2), share) for _ in range(count))
        tabs = (tag("div", "tab", classes, inner, selected=number == chosen) for number, inner in enumerate(words))
        return f'<div class="{strip}">{"".join(tabs)}</div>'

    def options(self) -> str:
        dice, share, options = self.dice, self.dice.choice((0, 0, 0.7)), []
        for _ in dice.times(3, 12):
            keys = f'<span style="margin-left:auto;padding-left:3em">Ctrl+{dice.name()[0]}</span>' * dice.chance(0.25)
            holds = {"disabled": True} if dice.chance(0.15) else {"selected": dice.chance(0.12)}
            options.append(tag("div", "option", "z-option", self.worded(dice.phrase(), share) + keys, **holds))
        return "".join(options)

    def menu_bar(self) -> str:
        return flex([tag("span", "option", "z-option", self.dice.title()) for _ in self.dice.times(3, 9)], 0)

    def tool_bar(self) -> str:
        line = '<span style="border-left:1px solid #8886;height:1.6em"></span>'
        makers = [*[self.tool] * 12, lambda: line, lambda: line, self.dropdown]
        return flex([self.dice.choice(makers)() for _ in self.dice.times(3, 22)], self.dice.randint(0, 6))

    def navigation(self) -> str:
        links = [tag("a", "link", "z-link", self.worded(self.dice.phrase(1, 2))) for _ in self.dice.times(2, 7)]
        return f'<div class="z-bar">{flex([self.heading(), *links, self.tool()], self.dice.randint(12, 30))}</div>'

    def heading(self) -> str:
        size = self.dice.choice((1, 1.15, 1.3, 1.6, 2, 2.6))
        return f'<div style="font-size:{size}em;font-weight:{self.dice.choice((400, 700))}">{self.dice.phrase()}</div>'

    def prose(self) -> str:
        dice = self.dice
        makers = (dice.prose, dice.prose, dice.value, self.link, lambda: f"<b>{dice.phrase()}</b>")
        text = " ".join(dice.choice(makers)() for _ in dice.times(1, 5))
        return f'<div class="{"z-faint" * dice.chance(0.2)}">{text}</div>'

    def note(self) -> str:
        return f'<div class="{self.dice.choice(("z-note", "z-card"))}">{self.worded(self.dice.prose(), 0.5)}</div>'

    def badge(self) -> str:
        return f'<span class="z-badge">{self.dice.value(self.dice.choice((1, 8)))}</span>'

    def code(self) -> str:
        lines = (f"{number + 1:2}  {escape(self.dice.code())}" for number in self.dice.times(2, 8))
        return '<div style="font-family:monospace;white-space:pre">' + "\n".join(lines) + "</div>"

    def pictures(self) -> str:
        size = f"width:{self.dice.choice((32, 48, 64))}px"
        inners = (f"{self.icon(size)}<div>{self.dice.phrase(1, 2)}</div>" for _ in self.dice.times(2, 7))
        return flex([tag("div", "card", "", one, 'style="width:90px;text-align:center"') for one in inners], 14, "")
