"""The manual's examples for the practice task, run as they are written."""

import subprocess
import sys

from support.doc_examples import blocks_in, commands_in

NAME_FIELD, MAKE_BUTTON = (260, 204), (150, 286)
PAGES = (
    "run-a-task",
    "run-it-for-each-row",
    "check-and-correct-a-task",
    "run-it-on-a-schedule",
    "memory-and-privacy",
    "share-a-task",
    "back-up-and-restore",
)


def test_the_examples_work_on_the_practice_task(served, viewer, tmp_path, monkeypatch):
    served.client.request("POST", "/applications", what="Practice")
    served.open("Practice", "Card maker")
    viewer.settle(1)
    with served.lesson(viewer, "Make a card", "Make a card for Anna"):
        viewer.click(*NAME_FIELD)
        viewer.type("Anna")
        viewer.click(*MAKE_BUTTON)

    monkeypatch.chdir(tmp_path)
    (tmp_path / "cards.csv").write_text(*blocks_in("manual/run-it-for-each-row.md", "csv"))
    for page in PAGES:
        for command in commands_in(f"manual/{page}.md"):
            result = served.deskhand(*command)
            assert result.exit == 0, (command, result)
    subprocess.run([sys.executable, "-c", *blocks_in("service.md", "python")], env=served.deskhand.env, check=True)

    made = [(run["values"]["name"], run["status"]) for run in reversed(served.client.runs())]
    assert made == [(name, "done") for name in ("Grandpa", "Grandma", "Li Wei", "Jon Berg", "Ana Lima")]
    assert {task["task"] for task in served.client.tasks()} == {"Make a card", "Make another card"}
