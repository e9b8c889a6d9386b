"""The requests whose replies are recorded. Each scenario has a data folder of its own, and no screen."""

import inspect
import json
import re
import zipfile
from pathlib import Path

from rule import AT_LEAST
from surface import printed_by

import deskhand.client

SCENARIOS = {}
STOCK = "--set column=North --set item=Glue --set number=77"


def scenario(function):
    SCENARIOS[function.__name__] = function
    return function


@scenario
def names(s):
    """Commands and flags are read from the help, and the client's names from its exports."""
    commands = re.findall(r"^    (\w+)", printed_by(["--help"])[1], re.MULTILINE)
    s.note("commands", {AT_LEAST: commands})
    for words in ([], *([command] for command in commands)):
        text = printed_by([*words, "--help"])[1]
        flags = re.findall(r"^  (--[\w-]+)( \S)?", text, re.MULTILINE)
        choices = {choice for group in re.findall(r"\{([\w,-]+)\}", text) for choice in group.split(",")}
        offered = [flag + " VALUE" * bool(value) for flag, value in flags] + sorted(choices)
        s.note(" ".join(["flags and choices of deskhand", *words]), {AT_LEAST: offered})
    s.note("exports of deskhand.client", {AT_LEAST: deskhand.client.__all__})
    s.note("fields of Picture", list(deskhand.client.Picture._fields))
    for name in ("BadInput", "Stopped", "Unreachable"):
        s.note(f"{name} is a DeskhandError", issubclass(getattr(deskhand.client, name), deskhand.client.DeskhandError))
    for kind in (deskhand.client.Client, deskhand.client.Job, deskhand.client.Live):
        for name, method in inspect.getmembers(kind, inspect.isfunction):
            if not name.startswith("_") or (name == "__init__" and kind is deskhand.client.Client):
                parameters = list(inspect.signature(method).parameters.values())[1:]
                places = [
                    "**" if one.kind is one.VAR_KEYWORD else f"{at}: {one.name}" for at, one in enumerate(parameters)
                ]
                s.note(f"parameters of {kind.__name__}.{name}", {AT_LEAST: places})


@scenario
def route_table(s):
    """The service publishes no list of its routes, so this is the one place that reads an internal module."""

    from msgspec import inspect as shapes

    from deskhand.service.api import http_app, routing  # noqa: F401 (the first fills the table)

    def within(name, shape):
        yield name
        for one in getattr(shape, "types", [shape]):
            yield from (f"{name}={value}" for value in getattr(one, "values", ()))
            for field in getattr(one, "fields", ()):
                yield from within(".".join(filter(None, [name, one.tag, field.encode_name])), field.type)

    for (method, path), route in sorted(routing.ROUTES.items()):
        found = [name for one in shapes.type_info(route.request_model).fields for name in within(one.name, one.type)]
        s.note(f"parameters of {method} {path}", {AT_LEAST: found})


@scenario
def empty_folder(s):
    s.commands("settings")
    s.load()
    Path("junk.zip").write_text("This is no zip file.")
    s.commands("""
        list
        list runs
        list facts
        list schedules
        list notices
        list nonsense
        nonsense
        show
        show nothing
        show --run 9
        run nothing
        run nothing --patience 0
        ask "Paint the fence" --dry-run
        ask "" --dry-run
        teach lesson
        teach lesson --say "Do it" --here
        continue
        keep
        model
        practice "Paint the fence"
        worker --desktops 0
        worker --secret nonsense
        bench nonsense
        desktop add
        readings nothing
        undo nothing
        rename nothing something
        delete nothing --yes
        export nothing nothing.zip
        import missing.zip
        import junk.zip
        reschedule 9 --pause
        settings countdown 9
        settings countdown soon
        settings nonsense
        stop
        stop --run 9
        serve --token
        serve --stop
        doctor
    """)


@scenario
def database_1(s):
    s.load("1.db")
    Path("rows.csv").write_text("column,item,number\nNorth,Glue,1\nSouth,Boots,2\n")
    s.commands(f"""
        list
        list runs
        show stock
        show
        readings stock
        readings stock --csv readings.csv
        readings stock --csv readings.csv
        run stock {STOCK} --dry-run
        run stock --set column=North --dry-run
        run stock {STOCK} --set colour=red --dry-run
        run stock --set column
        run stock {STOCK} --resume
        run stock --each rows.csv --dry-run
        run stock --each missing.csv --dry-run
        ask "Set the North stock of Glue to 5" --dry-run
        ask "Please set the stock of Glue in North to 5" --dry-run
        schedule stock "every weekday at 9:30" {STOCK} --dry-run
        schedule stock "0 8 1 * *" {STOCK} --tell "above 1000" --missed skip --dry-run
        schedule stock "now and then" {STOCK} --dry-run
        ask "Every Monday at 8, set the North stock of Glue to 5" --dry-run
        edit stock --default number=5
        run stock --set column=North --set item=Glue --dry-run
        edit stock --default colour=red
        undo stock
        undo stock
        export stock stock.zip
        import stock.zip
        import stock.zip --as copy
        rename copy stock
        rename copy other
        delete other
        delete other --yes
        delete --run 1
        continue --run 1
        run stock {STOCK} --here --yes
        list
    """)
    s.file("readings.csv")
    s.file("stock.zip")


@scenario
def database_2(s):
    s.load("2.db")
    s.commands("""
        list
        list facts
        show order
        recall Leeds
        recall west
        ask "Order milk and eggs on 2 May 2031" --dry-run
        ask "Get milk by 2 May 2031 for Ana" --dry-run
        run order --set "items=tea, jam, milk" --set "day=2 May 2031" --dry-run
        run stock --set column=North --set "item=my office" --set number=1 --dry-run
        ask "Remember that my city is Porto" --dry-run
        ask "Remember that my city is Porto"
        ask "What is my city?"
        ask "Forget my office"
        list facts
    """)


@scenario
def database_3(s):
    s.load("3.db")
    s.commands("""
        list
        list runs
        list schedules
        list notices
        show order
        show --run 2
        undo order
        reschedule 1
        reschedule 1 --yes
        reschedule 1 "every day at 7" --set number=3 --tell change --missed run
        reschedule 1 --remove
        list schedules
    """)
    s.mcp(("nothing", {}), ("stock", {"colour": "red"}), ("stock", {"column": "North"}))


@scenario
def released_folder(s):
    """Its schedule is for a fleet, and so it must stay paused. Its approval lasts as long as the steps do."""
    s.load("folder-0.1.0.zip")
    s.commands("""
        list
        list runs
        list schedules
        show post
        show bid
        show --run 1
        show --run 2
        show --run 3
        readings bid
        ask "Post Autumn sale" --dry-run
        run bid --set for=pepper --dry-run
        dataset training
        rename post "post it"
        list schedules
        edit "post it" --default headline=News
        list schedules
        undo "post it"
        list schedules
        keep --run 3 --as count
        keep --run 1
    """)
    s.mcp()
    s.commands("""
        edit "post it" --secret 1
        edit "post it" --secret 2
        list schedules
        delete "post it" --yes
        list schedules
    """)


@scenario
def exports(s):
    """The stored tasks lack some kinds of steps and slots, so a second export in format 1 has those."""
    s.load()
    place = {"app": "Editor", "kind": "main", "title": "Notes", "size": [800, 600]}
    target = {"mark": {"kind": "text", "box": [10, 10, 40, 12], "text": "Total", "shown": "Total"}}
    steps = [
        {"action": "press", "chord": "ctrl+shift+s", "times": 2},
        {"action": "type", "text": "{code}"},
        {"action": "type", "text": "{password}", "secret": True},
        {"action": "hover", "target": target, "label": "Look", "note": "It is slow."},
        {"action": "scroll", "target": target, "notches": [0, 3]},
        {"action": "drag", "target": target, "to": target, "to_place": place},
        {"action": "click", "target": target, "button": "right"},
        {"action": "click", "target": target, "count": 2},
        {"action": "read", "target": target, "name": "total"},
        {"action": "press", "chord": "enter", "commits": True},
    ]
    steps = [step | {"id": number, "place": place} for number, step in enumerate(steps, 1)]
    steps[3] = {"action": "maybe", "id": 20, "slot": "urgent", "steps": [steps[3]]}
    slots = [
        {"name": "code", "example": "12", "shape": "digits"},
        {"name": "password", "secret": True},
        {"name": "urgent", "example": "yes", "shape": "switch", "default": "no"},
    ]
    task = {"name": "kinds", "sentence": "File {code}", "slots": slots, "start": {"place": place}, "steps": steps}
    for name, number in (("kinds.zip", 1), ("future.zip", 9999)):
        with zipfile.ZipFile(name, "w") as archive:
            archive.writestr("task.json", json.dumps({"format": number, "task": task}))
    s.commands("""
        import export-1.zip
        import future.zip
        import kinds.zip
        run kinds --set code=7 --set urgent=yes --set password=hush --dry-run
        run kinds --set code=seven --dry-run
        ask "File 8" --dry-run
        edit kinds --default password=hush
        export kinds again.zip
        import again.zip --as again
        list
    """)


@scenario
def service(s):
    s.load("folder-0.1.0.zip")
    with s.service() as client:
        _stored(s)
        s.commands("desktop files")
        _client(s, client)
        _jobs(s, client)
        _changes(s)
        _desktop(s)
        s.route("POST /end")


def _stored(s):
    for path in ("status", "tasks", "overview", "runs", "schedules", "notices", "facts", "secrets", "files"):
        s.route(f"GET /{path}")
    s.route("GET /task", name="post")
    s.route("GET /task", name="nothing")
    s.route("GET /task")
    s.route("GET /task/picture", name="post", step=1)
    s.route("GET /runs", task="post", most=1)
    s.route("GET /runs", most=0)
    s.route("GET /run", number=1)
    s.route("GET /run/picture", number=1, name="1-before.jpg")
    s.route("GET /run/picture", number=1, name="nothing.jpg")
    s.route("GET /readings", task="bid", most=5)
    s.route("GET /readings.csv", task="bid")
    s.route("GET /notices", most=1)
    s.route("GET /settings", name="countdown")
    s.route("GET /status", headers={"Authorization": "Bearer wrong"}, remark="with a wrong token")
    s.route("GET /status", headers={"Origin": "null"}, remark="from a web page")
    s.route("POST /facts", content=b"[", remark="with no JSON")
    s.route("POST /facts", content=b"", headers={"Content-Length": str(2**21)}, remark="of 2 MB")


def _client(s, client):
    for method in ("status", "tasks", "schedules"):
        s.call(client, method)
    s.call(client, "task", "bid")
    s.call(client, "task", "nothing")
    s.call(client, "runs", "post", 1)
    s.call(client, "trace", 3)
    s.call(client, "readings", "bid")
    s.call(client, "ask", "Post Autumn sale", dry_run=True)
    s.call(client, "run", "post", {"headline": "Two"}, dry_run=True, patience=5, yes=True)
    s.call(client, "run", "post", {}, dry_run=True)
    s.call(client, "recall", "salt")
    s.call(client, "go_on", 1)
    s.call(client, "teach", "lesson", "Do it", dry_run=True)
    Path("rows.csv").write_text("headline\nTwo\nThree\n")
    s.call(client, "run_each", "post", Path("rows.csv"), dry_run=True)
    # These times are rare, so that none comes due while the service runs.
    s.call(client, "schedule", "post", "17 3 29 2 *", {"headline": "Asked"}, attended=True, zone="Europe/Berlin")
    s.call(client, "reschedule", 2, paused=True)
    s.call(client, "unschedule", 2)
    s.commands("""
        schedule post "17 3 29 2 *" --set headline=Unapproved
        schedule post "17 3 29 2 *" --set headline=Approved --yes --missed skip
        list schedules
        reschedule 3 --pause
        reschedule 3 --resume
    """)


def _jobs(s, client):
    work = {"do": "run", "task": "post", "values": {"headline": "Two"}, "dry_run": True}
    job = s.route("POST /jobs", work=work)["job"]
    client.job(job).wait()
    s.route("GET /job", job=job, since=0, wait=1)
    s.route("POST /job/answer", job=job, question=9, answer=True)
    s.route("POST /job/steer", job=job, action="note", gesture=1, text="A note", point=[1, 1])
    s.route("POST /job/stop", job=job)
    s.route("GET /job", job=0)
    s.route("POST /jobs", work={"do": "nonsense"})
    s.route("POST /job/steer", job=job, action="nonsense")
    s.route("POST /session", variables={})


def _changes(s):
    change = {"when": "17 4 29 2 *", "values": {"headline": "New"}, "tell": "never", "missed": "skip"}
    s.route("POST /schedule", number=3, change=change | {"paused": True, "approved": True})
    s.route("DELETE /schedule", number=3)
    s.route("DELETE /schedule", number=3)
    s.route("POST /notices/seen", up_to=1)
    s.route("POST /facts", text="my city is Porto")
    s.route("POST /facts", text="my town is Leeds", instead_of="my city")
    s.route("GET /facts")
    s.route("DELETE /facts", subject="my town")
    s.route("POST /settings", name="countdown", value="7")
    s.route("POST /settings", name="countdown", value="soon")
    exported = s.route("GET /task/export", name="post")
    s.route("POST /task/import", content=exported, name="copy", file="post.zip")
    s.route("POST /task/import", content=b"junk")
    s.route("POST /task/rename", name="copy", new_name="other")
    revisions = [
        {"change": "step", "id": 2, "label": "Headline", "note": "Short", "text": "{headline} today", "commits": True},
        {"change": "fix", "slot": "headline"},
        {"change": "open", "words": "Spring sale today"},
        {"change": "move", "id": 2, "by": -1},
        {"change": "delete", "id": 1},
    ]
    for version, revision in enumerate(revisions, 1):
        s.route("POST /task/revise", name="other", version=version, revision=revision)
    s.route("POST /task/revise", name="other", version=1, revision=revisions[0])
    s.route("DELETE /task", name="other")
    s.route("POST /task/revise", name="post", revision={"change": "defaults", "defaults": {"headline": "News"}})
    s.route("POST /task/revise", name="post", revision={"change": "undo"})
    s.route("POST /task/secret", name="post", step=2)
    s.route("GET /secrets")
    s.route("POST /secrets", task="post", secret="headline", text="hush")
    s.route("POST /secrets", task="post", secret="headline", text="")
    s.route("POST /run/give-up", number=1)
    s.route("DELETE /run", number=1)
    s.route("POST /run/keep", number=3, name="count")
    s.route("DELETE /run", number=3)
    s.route("POST /model/test", model={})
    s.route("POST /model/key", key="key", model={})
    s.route("POST /file", content=b"a,b\n1,2\n", name="new.csv")
    s.route("POST /file", content=b"a,b\n3,4\n", name="new.csv")
    s.route("POST /file", content=b"a,b\n3,4\n", name="new.csv", replace="true")
    s.route("GET /file", name="new.csv")
    s.route("GET /file", name="nothing.csv")


def _desktop(s):
    """The assistant's desktop cannot start, as the search path has no programs."""
    s.route("GET /desktop")
    s.route("GET /applications")
    s.route("POST /applications", what="https://example.org/crm", name="CRM")
    s.route("DELETE /applications", name="CRM")
    s.route("POST /desktop/hand-back")
    s.route("GET /desktop/clipboard")
    Path("note.csv").write_text("a\n1\n")
    s.commands("""
        desktop
        desktop catalogue
        desktop add https://example.org/crm --as CRM
        desktop remove CRM
        desktop put note.csv
        desktop get note.csv --as back.csv
        desktop hand-back
        stop
    """)
    s.file("back.csv")
