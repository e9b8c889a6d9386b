"""A paged table of expense claims and a stock list, for the fake desktop."""

import functools
import random
from dataclasses import dataclass

from deskhand.task.display.accessible import State
from support.fakes.fake_desktop import teach
from support.fakes.paper import Paper, box, button, entry, text

FIRST = ["Ana", "Jon", "Wei", "Omar", "Mia", "Priya", "Eva", "Tom", "Ida", "Raj", "Noor", "Sven", "Lucy", "Hugo", "Zoe"]
LAST = [
    "Lima",
    "Berg",
    "Sato",
    "Novak",
    "Kern",
    "Lind",
    "Holm",
    "Diaz",
    "Park",
    "Weiss",
    "Cole",
    "Rossi",
    "Quinn",
    "Fox",
]
LEFT_EDGES = (20, 200, 320, 460, 600, 720)
TOP, PITCH = 62, 44


@dataclass
class Claim:
    name: str
    amount: str = "120.00"
    status: str = "Pending"
    filed: str = "2027-03-04"


def claims(count, seed=1):
    dice = random.Random(seed)
    names = dice.sample([f"{first} {last}" for first in FIRST for last in LAST], count)
    return [
        Claim(name, f"{dice.randrange(20, 1900):,}.50", dice.choice(("Pending", "Disputed")), f"2027-03-{day:02}")
        for name, day in zip(names, dice.choices(range(1, 29), k=count), strict=True)
    ]


def _row(number, role, *makers):
    """Each maker is a text, or a function of the place that gives the cell's part."""
    y = TOP + PITCH * number
    cells = [
        box(role, (left, y, right - left, PITCH), *filter(None, [_made(maker, left + 6, y + (PITCH - 18) // 2)]))
        for maker, left, right in zip(makers, LEFT_EDGES, LEFT_EDGES[1:], strict=False)
    ]
    return box("row", (20, y, 700, PITCH), *cells)


def _made(maker, x, y):
    return maker(x, y) if callable(maker) else maker and text(maker, x, y)


def _table(title, headings, rows):
    lines = [_row(0, "header", *headings), *(_row(n, "cell", *makers) for n, makers in enumerate(rows, 1))]
    return [
        box("heading", (20, 38, 300, 20), text(title, 20, 39)),
        box("table", (20, TOP, 700, PITCH * len(lines)), *lines),
    ]


def _approve(app, claim):
    if claim.name in app.refused:
        app.said = "Error: this claim is locked"
        return
    app.log.append(claim.name)
    app.said, app.opened, claim.status = f"The claim of {claim.name} was approved", None, "Approved"
    app.afterwards(app, claim)


def _own_page(app, claim):
    return [
        box("heading", (20, 38, 300, 20), text(f"Claim of {claim.name}", 20, 39)),
        text("Receipt:", 20, 90),
        text(f"R-{len(claim.name)}{claim.filed[-2:]}", 90, 90),
        button("Approve", 20, 140, lambda: _approve(app, claim)),
        text("Back", 200, 140, "link", lambda: setattr(app, "opened", None)),
    ]


def _claims_page(app):
    if app.opened:
        return _own_page(app, app.opened)

    def cells(claim):
        def link(x, y):
            return text(claim.name, x, y, "link", lambda: vars(app).update(opened=claim, said=""))

        def approval(x, y):
            return claim.status != "Approved" and button("Approve", x, y, lambda: _approve(app, claim))

        return link, claim.amount, claim.status, claim.filed, approval

    def turner(label, x, by, is_at_end):
        states = State.DISABLED if is_at_end else State.NONE
        return button(label, x, 425, lambda: vars(app).update(at=app.at + by), states)

    last = max(len(app.claims) - 1, 0) // app.size
    app.at = min(app.at, last)
    shown = app.claims[app.at * app.size :][: app.size]
    pager = [turner("Previous page", 20, -1, not app.at), turner("Next page", 160, 1, app.at == last)] * bool(last)
    return [*_table("Expense claims", app.headings, map(cells, shown)), *pager]


def vanishes(app, claim):
    app.claims = [one for one in app.claims if one is not claim]


def sinks(app, claim):
    app.claims = [*(one for one in app.claims if one is not claim), claim]


def claims_desk(rows, **state):
    """`afterwards` is called with the application and each claim that it has approved."""
    start = {"claims": rows, "size": 7, "at": 0, "opened": None, "refused": (), "afterwards": lambda app, claim: None}
    app = Paper(_claims_page, **start | {"headings": ("Name", "Amount", "Status", "Filed", "")} | state)
    app.clock.limit = 10_000
    return app


def _pantry_page(app):
    def cells(item):
        def does(label, message):
            return lambda x, y: button(label, x, y, app.does((label, item), message))

        return item, app.stock[item], does("Restock", "It is on its way"), does("Discount", "Its price is lower now")

    adding = app.does(lambda: ("Add", app.fields["New item"]), "The item was added")
    form = [text("New item", 20, 420), entry("New item", 110, 420), button("Add", 390, 420, adding)]
    return [*_table("Pantry", ("Item", "Stock", "", ""), map(cells, app.stock)), *form]


def pantry(**stock):
    return Paper(_pantry_page, stock={"Salt": "310", "Honey": "12", "Rice": "145"} | stock)


def lesson_rows():
    return [
        Claim("Ana Lima", "80.50", "Pending", "2027-03-02"),
        Claim("Jon Berg", "1,240.00", "Disputed", "2027-03-20"),
        Claim("Wei Sato", "310.25", "Pending", "2027-03-05"),
        Claim("Mia Kern", "905.00", "Disputed", "2027-03-25"),
    ]


@functools.cache
def approving(said="Approve every pending claim", afterwards=None, accessible=True):
    app = claims_desk(lesson_rows(), **{"afterwards": afterwards} if afterwards else {})
    clicks = ("click", app.middle_of("Approve", 0)), ("click", app.middle_of("Approve", 1))
    task = teach(app, said, *clicks, accessible=accessible)
    assert app.log == ["Ana Lima", "Wei Sato"]
    return task


def collecting():
    app = claims_desk(lesson_rows())
    script = [("read", app.middle_of(what)) for what in ("Ana Lima", "80.50", "Jon Berg", "1,240.00")]
    return teach(app, "Collect the name and the amount of every claim", *script)
