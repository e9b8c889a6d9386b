"""Invents a style sheet, so that the network meets more looks than any set of libraries has."""

import colorsys

from filler import Filler


def colour(hue: float, lightness: float, saturation: float) -> str:
    channels = colorsys.hls_to_rgb(hue % 1, min(max(lightness, 0), 1), saturation)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


class Style:
    """The colours and measures of one page. `shade` mixes the paper with a share of the ink."""

    def __init__(self, dice: Filler, may_be_dark: bool) -> None:
        self.dice = dice
        self.is_dark = may_be_dark and dice.chance(0.3)
        self.hue = dice.gauss(0.59, 0.04) if dice.chance(0.6) else dice.random()
        self.tint = dice.choice((0, 0, 0.05, 0.12, 0.25))
        self.paper = dice.uniform(0.06, 0.24) if self.is_dark else dice.choice((1, 1, 1, 0.98, 0.96, 0.94, 0.9))
        self.ink = dice.uniform(0.8, 1) if self.is_dark else dice.uniform(0, 0.25)
        self.accent = self.vivid(self.hue)
        self.line = self.shade(dice.uniform(0.1, 0.5))
        self.well = self.shade(dice.choice((-0.07, -0.07, 0, 0.05)))
        self.radius = dice.choice((0, 0, 2, 3, 4, 4, 6, 8, 12))
        self.padding = dice.choice((1, 2, 3, 4, 5, 6, 8, 10))

    def shade(self, share: float) -> str:
        return colour(self.hue, self.paper + share * (self.ink - self.paper), self.tint)

    def vivid(self, hue: float) -> str:
        return colour(hue, self.dice.uniform(0.33, 0.55) + 0.08 * self.is_dark, self.dice.uniform(0.5, 1))

    def pale(self, hue: float) -> str:
        return colour(hue, self.paper + self.dice.uniform(0.07, 0.2) * (self.ink - self.paper), 0.6)

    def marked(self) -> str:
        solid = f"background:{self.accent}!important;color:#fff!important"
        return self.dice.choice((solid, solid, f"background:{self.pale(self.hue)}!important"))

    def sheet(self) -> str:
        parts = (self._page, self._buttons, self._fields, self._ticks, self._strips, self._records)
        return "\n".join(part() for part in parts)

    def _page(self) -> str:
        pick = self.dice.choice
        link = pick((colour(self.hue, 0.7 if self.is_dark else 0.4, 0.85), "#8af" if self.is_dark else "#00e"))
        bar = pick((f"background:{self.shade(0.06)}", f"border-bottom:1px solid {self.line}", self.marked()))
        return f"""
        .z-page {{background:{self.shade(0)};color:{self.shade(1)};color-scheme:{"dark" if self.is_dark else "light"}}}
        .z-link {{color:{link};text-decoration:{pick(("none", "underline"))}}}
        .z-bar {{{bar};padding:{self.padding}px 8px}} .z-bar .z-link {{color:inherit;text-decoration:none}}
        .z-faint {{opacity:{self.dice.uniform(0.5, 0.8):.2f}}}
        .z-badge {{{self.marked()};border-radius:{pick((3, 12))}px;padding:0 5px;font-size:.75em}}
        .z-note {{background:{self.pale(self.dice.random())};padding:10px;border-radius:{self.radius}px}}
        .z-icon {{width:{pick((1, 1.15, 1.3, 1.7))}em;aspect-ratio:1;vertical-align:middle;flex:none}}
        .z-floating {{position:fixed;background:{self.shade(pick((-0.05, 0, 0.04)))};color:{self.shade(1)};
          border:{pick((0, 1))}px solid {self.line};border-radius:{self.radius}px;
          box-shadow:0 {pick((2, 6))}px {pick((8, 16, 30))}px #0007;overflow:hidden}}"""

    def _buttons(self) -> str:
        pick, shade = self.dice.choice, self.shade
        other = self.vivid(self.dice.random())
        looks = (
            f"background:{self.accent};color:#fff;border:0",
            f"background:{other};color:#fff;border:1px solid #0003",
            f"background:{shade(pick((-0.04, 0.04, 0.1)))};color:inherit;border:1px solid {self.line}",
            f"background:linear-gradient({shade(-0.05)},{shade(0.12)});color:inherit;border:1px solid {self.line}",
            f"background:none;color:{pick((other, self.accent))};border:{pick((1, 2))}px solid",
            f"background:{shade(pick((0.07, 0.14)))};color:inherit;border:0",
            f"background:{shade(0)};color:inherit;border:1px solid {self.line}",
        )
        grey = f"background:{shade(0.05)};color:{shade(0.4)};border-color:{shade(0.15)}"
        return (
            "".join(f".z-button{number} {{{look}}}" for number, look in enumerate(looks))
            + f"""
        .z-button {{font:inherit;font-weight:{pick((400, 400, 700))};border-radius:{pick((self.radius,) * 5 + (30,))}px;
          padding:{self.padding}px {pick((6, 10, 16, 24))}px;margin:0;white-space:nowrap;
          text-transform:{pick(("none",) * 6 + ("uppercase",))};box-shadow:{pick(("none", "none", "0 1px 2px #0004"))}}}
        .z-tool {{display:inline-flex;gap:4px;align-items:center;padding:{pick((3, 5, 8))}px}}
        .z-button.off {{{pick((grey, "opacity:.45", "opacity:.55"))}}} .z-tool.off {{opacity:.4;filter:grayscale(1)}}
        .z-button.f {{outline:{pick(("2px solid", "1px dotted"))} {self.accent};outline-offset:{pick((-3, 1))}px}}"""
        )

    def _fields(self) -> str:
        pick, shade = self.dice.choice, self.shade
        boxed = f"border:1px solid {self.line};background:{self.well}"
        look = pick(
            (
                *[boxed] * 5,
                f"{boxed};box-shadow:inset 0 1px 2px #0002",
                f"{boxed};border-bottom-color:{shade(0.6)}",
                f"border:2px solid {shade(pick((0.2, 0.6, 1)))};background:{self.well}",
                f"border:0;background:{shade(0.08)}",
                f"border:0;border-bottom:1px solid {shade(0.5)};border-radius:0;background:{shade(pick((0, 0.05)))}",
            )
        )
        ring = pick(("0 0 0 1px", "0 0 0 2px", "0 0 4px 1px", "0 2px 0 0", "0 0 0 0"))
        return f"""
        .z-field {{font:inherit;color:inherit;box-sizing:border-box;border-radius:{self.radius}px;margin:0;{look};
          padding:{self.padding}px {pick((3, 6, 10))}px;white-space:nowrap;overflow:hidden}}
        span.z-field {{display:inline-flex;gap:6px;align-items:center;min-height:calc(1.3em + {2 * self.padding}px)}}
        .z-field.f {{outline:0;border-color:{self.accent};box-shadow:{ring} {self.accent}}}
        .z-field.off {{background:{shade(0.07)};color:{shade(0.42)};border-color:{shade(0.17)}}}"""

    def _ticks(self) -> str:
        pick, size = self.dice.choice, self.dice.choice((13, 14, 16, 18, 20))
        filled = f"background:{self.accent};color:#fff;border-color:{self.accent}"
        return f"""
        .z-tick {{display:inline-flex;flex:none;box-sizing:border-box;width:{size}px;height:{size}px;
          vertical-align:middle;border:{pick((1, 1, 2))}px solid {self.shade(pick((0.3, 0.5, 0.8)))};
          background:{self.well};border-radius:{pick((0, 2, 4))}px}}
        .z-tick.on {{{pick((filled, filled, "", f"color:{self.accent}"))}}} .z-tick.off {{opacity:.4}}
        .z-tick.f {{outline:2px solid {self.accent};outline-offset:1px}}
        .z-tick i {{margin:auto;width:50%;height:50%;border-radius:50%;background:currentColor}}
        .z-radio {{border-radius:50%}}
        .z-switch {{width:{2 * size + 2}px;height:{size + 2}px;border-radius:{size}px;background:{self.shade(0.3)}}}
        .z-switch.on {{{filled}}} .z-switch i {{margin:auto 1px;width:{size - 3}px;height:{size - 3}px;color:#fff}}
        .z-switch.on i {{margin-left:auto}}"""

    def _strips(self) -> str:
        pick = self.dice.choice
        boxed = f"border:1px solid {self.line};border-radius:{self.radius}px {self.radius}px 0 0"
        others, chosen = pick(
            (
                ("", f"box-shadow:0 {pick((2, 3))}px 0 {self.accent};color:{pick(('inherit', self.accent))}"),
                (f"{boxed};background:{self.shade(0.12)}", f"background:{self.well};border-bottom-color:{self.well}"),
                ("", f"{boxed};background:{self.shade(0)};border-bottom:0"),
                (f"background:{self.shade(0.1)};margin-right:2px", self.marked()),
            )
        )
        return f"""
        .z-tabs {{display:flex;border-bottom:1px solid {self.line}}}
        .z-tab {{padding:{self.padding + 2}px {pick((8, 14, 20))}px;margin-bottom:-1px;white-space:nowrap;{others}}}
        .z-tab.active {{{chosen}}}
        .z-option {{display:flex;gap:8px;padding:{self.padding}px {pick((6, 10, 16))}px;white-space:nowrap}}
        .z-option.active {{{self.marked()}}} .z-option.off {{opacity:.42}}"""

    def _records(self) -> str:
        pick, rule = self.dice.choice, f"1px solid {self.shade(self.dice.uniform(0.08, 0.35))}"
        cells = pick((f"border-bottom:{rule}", f"border-bottom:{rule}", f"border:{rule}", ""))
        heads = pick(("font-weight:700", f"font-weight:400;border-right:{rule}", "font-weight:700;font-size:.85em"))
        edge = pick((f"border:{rule}", "box-shadow:0 1px 4px #0005", f"background:{self.shade(0.07)}"))
        return f"""
        .z-table {{border-collapse:collapse;background:{pick((self.well, "none"))};color:inherit;font:inherit}}
        .z-table :is(td,th) {{{cells};padding:{self.padding}px {pick((3, 6, 12))}px;text-align:left}}
        .z-table th {{{heads};background:{self.shade(pick((0, 0.06, 0.14)))};border-bottom:{rule}}}
        .z-table tr:nth-child(odd) {{background:{pick(("none", "none", self.shade(0.05)))}}}
        .z-entry {{display:flex;gap:8px;align-items:center;padding:{self.padding}px 8px;{cells}}}
        tr.active td, .z-entry.active {{{self.marked()}}}
        .z-card {{{edge};border-radius:{self.radius}px;padding:{pick((8, 12, 18))}px}}"""
