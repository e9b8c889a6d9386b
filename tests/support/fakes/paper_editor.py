"""A word processor for the fake desktop. Like a real one, it tells only the paragraphs that are in view."""

import re

from msgspec.structs import replace

from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box
from support.fakes.paper import Paper, Part, box, text

PAGE, LINE, TOP, LETTER = 12, 22, 50, 8


class PaperEditor(Paper):
    """`log` gets its text at each Ctrl+S. A click on a word with `double` set selects that word."""

    def __init__(self, *lines):
        super().__init__(PaperEditor._page)
        self.lines, self.top, self.line, self.span, self.sought, self.double = list(lines), 0, 0, (0, 0), None, False

    def _page(self):
        shown = enumerate(self.lines[self.top : self.top + PAGE])
        paragraphs = (Part("group", Box(20, TOP + row * LINE, 700, LINE), line) for row, line in shown)
        return [box("document", (0, TOP, 760, PAGE * LINE), *paragraphs), text(f"Saved {len(self.log)} times", 20, 400)]

    def _tree(self):
        def told(part):
            if part.role != "group":
                return part
            number = self.top + (part.box.y - TOP) // LINE
            states = State.WRITABLE | State.MULTILINE | State.FOCUSED * (number == self.line and self.sought is None)
            return replace(part, handle=str(number), states=int(states), value=part.name)

        return tuple(map(told, super()._tree()))

    def selection_in(self, handle):
        return self.span if handle == str(self.line) else None

    def at(self, words, double=False):
        """For a lesson's script: the start of these words."""

        def point():
            self.double, row = double, next(n for n, line in enumerate(self.lines) if words in line)
            return 20 + self.lines[row].index(words) * LETTER, TOP + (row - self.top) * LINE + LINE // 2

        return point

    def click(self, point):
        self._go(self.top + (point[1] - TOP) // LINE, (point[0] - 20) // LETTER)
        if self.double:
            self.span = re.compile(r"[\w.-]*\w").search(self.lines[self.line], self.span[0]).span()
        self.double = False

    def type(self, character):
        if self.sought is not None:
            self.sought += character
            return
        (start, end), line = self.span, self.lines[self.line]
        self.lines[self.line] = line[:start] + character + line[end:]
        self.span = (start + len(character),) * 2

    def press(self, chord):
        start, end = self.span
        moves = {"left": (0, start - (start == end)), "right": (0, end + (start == end)), "end": (0, 999)}
        moves |= {"down": (1, start), "up": (-1, start), "ctrl+home": (-999, 0), "ctrl+end": (999, 999)}
        if chord in moves:
            self._go(self.line + moves[chord][0], moves[chord][1])
        elif chord == "pagedown":
            self.top = max(min(self.top + PAGE - 2, len(self.lines) - PAGE), 0)
            self._go(self.line + PAGE - 2, 0)
        elif chord in ("shift+right", "shift+end"):
            self.span = start, end + 1 if chord == "shift+right" else len(self.lines[self.line])
        elif chord == "backspace":
            self.span = start - (start == end), end
            self.type("")
        elif chord in ("ctrl+f", "escape"):
            self.sought = "" if chord == "ctrl+f" else None
        elif chord == "enter":
            self._go(next(n for n, line in enumerate(self.lines) if self.sought in line), 0)
            self.span = re.search(self.sought, self.lines[self.line]).span()
        elif chord == "ctrl+s":
            self.log.append(list(self.lines))

    def _go(self, line, column):
        self.line = min(max(line, 0), len(self.lines) - 1)
        self.span = (min(max(column, 0), len(self.lines[self.line])),) * 2
        self.top = min(max(self.top, self.line - PAGE + 1), self.line)
