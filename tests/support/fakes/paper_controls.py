"""A booking form with a control of each common kind, for the fake desktop."""

import calendar
import datetime

from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box
from support.fakes.paper import Paper, Part, box, button, entry, text

ROOMS = ("Single", "Double", "Family", "Suite")
TOWNS = ("Leeds", "Leeds East", "Lerwick", "Graz", "Granada", "Porto")


def setting(app, **state):
    return lambda: vars(app).update(state)


def _options(app, names, y, choose):
    options = [
        Part("option", Box(116, y + 24 * n, 200, 22), name, action=lambda name=name: choose(name))
        for n, name in enumerate(names)
    ]
    return box("list", (110, y - 2, 260, 24 * len(names) + 4), *options)


def _room(app):
    states = State.EXPANDED if app.open == "room" else State.FOLDED
    toggle = setting(app, open="" if app.open == "room" else "room", focus=None)
    yield Part("dropdown", Box(110, 135, 260, 28), "Room", [text(app.room, 116, 140)], toggle, states)
    if app.open == "room":
        yield _options(app, ROOMS, 320, lambda name: setting(app, room=name, open="")())


def _town(app):
    def choose(name):
        app.fields["Town"] = app.town = name

    yield entry("Town", 110, 100)
    typed = app.fields.get("Town", "")
    if app.focus == "Town" and typed and typed != app.town:
        if names := [name for name in TOWNS[::-1] if name.lower().startswith(typed.lower())]:
            yield _options(app, names, 320, choose)


def _calendar(app):
    def pick(day):
        app.fields["Arrival"], app.open = day.isoformat(), ""

    def turn(days):
        return setting(app, month=(app.month + datetime.timedelta(days=days)).replace(day=1))

    field = entry("Arrival", 110, 180)
    field.action = setting(app, open="calendar")
    yield field
    if app.open == "calendar":
        month = app.month
        yield button("<", 392, 150, turn(-1))
        yield text(f"{month:%B %Y}", 470, 150)
        yield button(">", 630, 150, turn(32))
        for n, day in enumerate(calendar.Calendar().itermonthdates(month.year, month.month)):
            yield text(str(day.day), 400 + 40 * (n % 7), 190 + 30 * (n // 7), action=lambda day=day: pick(day))


def _form(app):
    def saved():
        return {**app.fields, "Town": app.town, "Room": app.room, "Breakfast": app.breakfast}

    labels = [text(name, 20, 60 + 40 * n) for n, name in enumerate(("Guest", "Town", "Room", "Arrival", "Remark"))]
    tick = Part("checkbox", Box(110, 255, 120, 18), "Breakfast", action=setting(app, breakfast=not app.breakfast))
    tick.states = State.CHECKED if app.breakfast else State.NONE
    yield from (*labels, entry("Guest", 110, 60), *_town(app), *_room(app), *_calendar(app), entry("Remark", 110, 220))
    yield tick
    yield button("Save", 110, 290, app.does(saved, "The booking was saved"))
    yield text("House rules", 600, 60, "link", setting(app, view="rules"))


def _page(app):
    if app.view == "rules":
        rules = [text(line, 20, 100 + 30 * n) for n, line in enumerate(("No dogs", "No smoking", "Quiet at night"))]
        return [text("Back", 20, 60, "link", setting(app, view="form")), *rules]
    if app.cover:
        words, *labels = app.cover
        buttons = [button(label, 150 + 130 * n, 260, _answer(app, label)) for n, label in enumerate(labels)]
        return [*_form(app), box("dialog", (10, 40, 600, 300), text(words, 150, 150), *buttons, states=State.MODAL)]
    return list(_form(app))


def _answer(app, label):
    return lambda: (app.answers.append(label), setattr(app, "cover", ()))


def hotel(**state):
    start = {"view": "form", "open": "", "room": "Single", "town": "", "breakfast": False, "cover": (), "answers": []}
    return Paper(_page, **start | {"month": datetime.date(2027, 3, 1)} | state)
