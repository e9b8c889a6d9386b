"""`deskhand doctor --self-test`, on whichever system the tests run."""

import getpass
import json
import os
import subprocess
import sys

import pytest

from deskhand.bench.self_test import impersonal


@pytest.mark.slow
def test_the_built_in_tasks_are_taught_and_replayed_and_the_report_names_nobody(tmp_path):
    command = [sys.executable, "-P", "-m", "deskhand", "--home", tmp_path, "doctor", "--self-test", "--json"]
    variables = os.environ | {"PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring"}
    done = subprocess.run(command, env=variables, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert "exported" in done.stdout, done.stdout + done.stderr
    text = (tmp_path / "self-test.json").read_text("utf-8")
    tasks = json.loads(text)["tasks"]
    assert {(task["sense"], task["outcome"]) for task in tasks} == {("auto", "right"), ("pixels", "right")}, text
    assert all(task["had_tree"] for task in tasks if task["application"] != "a sample window")
    assert tmp_path.name not in text and getpass.getuser() not in text


def test_a_message_loses_what_it_quotes_from_the_screen():
    assert impersonal('It stayed covered by "Mail from "Ida" at 5".') == 'It stayed covered by "…".'
