"""A form that misbehaves on request, and a wizard, for the fake desktop."""

from support.fakes.paper import Paper, box, button, entry, text


def clicks(app, *names):
    return [("click", app.middle_of(name, -1)) for name in names]


def bill(app):
    def save():
        name, amount = (app.fields.get(label, "") for label in ("Payee", "Amount"))
        if app.saves:
            app.log.append((name, app.stored(amount)))
        if app.empties:
            app.fields.clear()
        app.said = app.answer

    if app.focus == "Payee" and app.rewrites and "Amount" in app.fields and app.fields["Amount"] != "1":
        app.fields["Amount"], app.rewrites = "1", app.rewrites - 1
    fields = text("Amount", 20, 80), entry("Amount", 110, 80), text("Payee", 20, 120), entry("Payee", 110, 120)
    lines = [("Old Entry", "5"), *app.log] if app.lists else []
    rows = [
        box("row", (20, 220 + 30 * n, 400, 30), text(a, 25, 225 + 30 * n), text(b, 250, 225 + 30 * n))
        for n, (a, b) in enumerate(lines)
    ]
    return [
        *fields,
        button(app.label, 110, 170, save),
        *([box("table", (20, 220, 400, 30 * len(rows)), *rows)] if rows else []),
    ]


def billing(**state):
    usual = {
        "label": "Zapisz",
        "answer": "",
        "rewrites": 0,
        "lists": False,
        "saves": True,
        "empties": True,
        "stored": str,
    }
    return Paper(bill, **usual | state)


def wizard(app):
    heading, *rest = app.pages

    def turn():
        app.pages = rest

    last = button("File claim", 110, 170, app.does("filed", "Claim filed"))
    return [text(heading, 20, 60, "heading"), button("Next", 110, 170, turn) if rest else last]
