"""Gives each application something to show. All names and orders are made up."""

import base64
import contextlib
import json
import os
import secrets
import shlex
import shutil
import sqlite3
import sys
import tarfile
import urllib.request
from dataclasses import dataclass, field
from pathlib import Path

from installing import run

from deskhand.bench.staging import AS_TAUGHT, Appearance
from deskhand_resources import path_of

_FIRST = ("Ada", "Bruno", "Carla", "Dmitri", "Elena", "Farid", "Greta", "Hugo", "Ines", "Jonas", "Keiko", "Liam")
_LAST = ("Moreau", "Keller", "Rossi", "Volkov", "Santos", "Haddad", "Lind", "Baker", "Duarte", "Weber", "Mori", "Walsh")
PEOPLE = [f"{first} {last}" for first, last in zip(_FIRST, _LAST, strict=True)]
TROUBLES = ("Late delivery", "Wrong size", "Change of address", "Missing invoice", "Damaged parcel", "Refund request")
ORDERS = [
    (4100 + 7 * n, name, ("Lamp", "Desk", "Chair", "Shelf", "Rug")[n % 5], 19.5 + 13 * n, ("open", "paid")[n % 3 > 0])
    for n, name in enumerate(PEOPLE)
]
LONG_AGO = 1_700_000_000  # the files' time, so that each look shows the same dates


@dataclass
class Scratch:
    folder: Path
    home: Path
    installed: Path
    port: int
    look: Appearance = AS_TAUGHT
    token: str = field(default_factory=lambda: secrets.token_hex(12))

    def words(self, command: str) -> list[str]:
        places = {name: shlex.quote(str(getattr(self, name))) for name in ("folder", "installed", "port", "token")}
        nobody = "setpriv --reuid=nobody --regid=nogroup --clear-groups env USER=nobody"
        places["unprivileged"] = f"{nobody} HOME={places['folder']}" if os.geteuid() == 0 else ""
        places["python"] = shlex.quote(sys.executable)
        return shlex.split(command.format(**places))

    def write(self, path: str | Path, text: str) -> None:
        (file := self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        os.utime(file, (LONG_AGO, LONG_AGO))

    def ask(self, path: str, body: object = None, user: str = "") -> None:
        """Sends a request to the application's server, and posts if there is a body."""
        headers = {"Content-Type": "application/json"}
        if user:
            headers["Authorization"] = "Basic " + base64.b64encode(f"{user}:{self.token}".encode()).decode()
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}{path}", data, headers)
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=20).close()


def documents(scratch: Scratch) -> None:
    for number, topic in enumerate(("budget", "churn", "costs", "leads", "rent", "sales", "stock", "tax", "travel")):
        scratch.write(f"documents/{topic}-{2021 + number % 4}.{('csv', 'txt', 'md')[number % 3]}", topic * 97 * number)


def gtk2_documents(scratch: Scratch) -> None:
    """GTK 2 takes its theme and its size from a file, and not from the environment."""
    documents(scratch)
    theme, points = "Adwaita" + "-dark" * scratch.look.dark, 10 * scratch.look.scale
    settings = f'gtk-theme-name="{theme}"\ngtk-icon-theme-name="Adwaita"\ngtk-font-name="Sans {points}"\n'
    scratch.write(scratch.home / ".gtkrc-2.0", settings)


def archive(scratch: Scratch) -> None:
    documents(scratch)
    with tarfile.open(scratch.folder / "documents.tar", "w") as tar:
        for file in sorted((scratch.folder / "documents").iterdir()):
            tar.add(file, file.name)


def database(scratch: Scratch) -> None:
    (file := scratch.folder / "shop.db").unlink(missing_ok=True)
    with contextlib.closing(sqlite3.connect(file)) as db, db:
        db.execute("create table orders (number integer primary key, customer text, item text, total real, state text)")
        db.executemany("insert into orders values (?, ?, ?, ?, ?)", ORDERS)


def source(scratch: Scratch) -> None:
    verbs = ("add", "cancel", "find", "pay", "refund", "ship")
    scratch.write(
        "orders.py", "\n\n".join(f'def {verb}_order(number):\n    return "{verb}", number\n' for verb in verbs)
    )


def qt_files(scratch: Scratch) -> None:
    for name in ("form.ui", "words.ts"):
        shutil.copy(path_of("bench") / name, scratch.folder)


def no_animations(scratch: Scratch) -> None:
    scratch.write(scratch.home / ".config/gtk-3.0/settings.ini", "[Settings]\ngtk-enable-animations=false\n")


def libreoffice(scratch: Scratch) -> None:
    """Without these settings, a tip of the day opens over the sheet."""
    settings = {"Office.Common/Misc": ("ShowTipOfTheDay", "false"), "Setup/Product": ("ooSetupLastVersion", "99.9")}
    items = "".join(
        f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, (name, value) in settings.items()
    )
    file = scratch.home / ".config/libreoffice/4/user/registrymodifications.xcu"
    scratch.write(file, f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>')


def django(scratch: Scratch) -> None:
    shutil.copy(Path(__file__).with_name("django_site.py"), scratch.folder)
    scratch.write("people.txt", "\n".join(PEOPLE))


def jupyter(scratch: Scratch) -> None:
    documents(scratch)
    folder = scratch.home / ".jupyter/lab/user-settings/@jupyterlab/apputils-extension"
    scratch.write(folder / "notification.jupyterlab-settings", '{"fetchNews": "false", "checkForUpdates": false}')
    scratch.write(folder / "themes.jupyterlab-settings", '{"adaptive-theme": true}')


def gitea(scratch: Scratch) -> None:
    """Gitea does not run as root, so root gives the folder and a copy of the program to another user."""
    shutil.copy(scratch.installed / "bin/gitea", scratch.folder)
    server = f"HTTP_ADDR=127.0.0.1\nHTTP_PORT={scratch.port}\nROOT_URL=http://127.0.0.1:{scratch.port}/\n"
    others = "[database]\nDB_TYPE=sqlite3\n[security]\nINSTALL_LOCK=true\n[cron.update_checker]\nENABLED=false\n"
    scratch.write("app.ini", f"[server]\n{server}DISABLE_SSH=true\nOFFLINE_MODE=true\n{others}")
    if os.geteuid() == 0:
        scratch.folder.parent.chmod(0o711)
        run("chown", "-R", "nobody", scratch.folder)
    user = "--username office --password {token} --email office@example.org --must-change-password=false"
    for words in ("migrate", f"admin user create {user}"):
        run(*scratch.words("{unprivileged} {folder}/gitea --work-path {folder} --config {folder}/app.ini " + words))


def gitea_issues(scratch: Scratch) -> None:
    repository = "/api/v1/repos/office/website"
    scratch.ask("/api/v1/user/repos", {"name": "website"}, "office")
    for name, colour in (("bug", "#ee0701"), ("billing", "#84b6eb"), ("question", "#fbca04")):
        scratch.ask(f"{repository}/labels", {"name": name, "color": colour}, "office")
    for number, name in enumerate(PEOPLE[:9]):
        issue = {"title": f"{TROUBLES[number % 6]} for {name}", "labels": [1 + number % 3]}
        scratch.ask(f"{repository}/issues", issue, "office")


def mails(scratch: Scratch) -> None:
    for index, (number, name, item, *_) in enumerate(ORDERS):
        sender = {"Name": name, "Email": f"{name.split()[0].lower()}@example.org"}
        words = {"Subject": TROUBLES[index % 6], "Text": f"Please look into order {number}, the {item.lower()}."}
        scratch.ask("/api/v1/send", {"From": sender, "To": [{"Email": "help@example.org"}], **words})


def handbook(scratch: Scratch) -> None:
    scratch.write(
        "mkdocs.yml", "site_name: Office handbook\ntheme: {name: mkdocs, highlightjs: false, color_mode: auto}"
    )
    rows = "\n".join(f"{n} | {name} | {item} | [Details](returns.md)" for n, name, item, *_ in ORDERS[:6])
    table = f"Number | Customer | Item | More\n-|-|-|-\n{rows}"
    troubles = "\n".join(f"- [{trouble}](returns.md)" for trouble in TROUBLES)
    scratch.write("docs/index.md", f"# Orders\n\n## Open orders\n\n{table}\n\n## Complaints\n\n{troubles}\n")
    for page in ("returns", "shipping", "invoices"):
        scratch.write(f"docs/{page}.md", f"# {page.title()}\n")


def swagger(scratch: Scratch) -> None:
    for name in ("swagger-ui.css", "swagger-ui-bundle.js"):
        shutil.copy(scratch.installed / "node_modules/swagger-ui-dist" / name, scratch.folder)
    verbs = {"get": "List the", "post": "Add to the", "delete": "Remove all"}
    paths = {
        f"/{things}": {verb: {"tags": [things], "summary": f"{words} {things}"} for verb, words in verbs.items()}
        for things in ("orders", "customers", "invoices")
    }
    spec = {"openapi": "3.0.0", "info": {"title": "Shop", "version": "1.2"}, "paths": paths}
    options = json.dumps({"dom_id": "#ui", "spec": spec, "filter": True, "validatorUrl": None})
    head = '<!doctype html><meta charset="utf-8"><title>Shop API</title><link rel="stylesheet" href="swagger-ui.css">'
    body = f'<div id="ui"></div><script src="swagger-ui-bundle.js"></script><script>SwaggerUIBundle({options})</script>'
    scratch.write("index.html", head + body)
