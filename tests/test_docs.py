"""The docs agree with the product."""

import datetime
import re
import runpy

import pytest

from deskhand.cli.arguments import build_parser
from deskhand.service.triggers.schedule_parser import recurrence_of
from deskhand.task.text.dates import period_of
from support.doc_examples import PAGES, ROOT, commands_in, examples_under, text_of
from support.service import MORNING

MANUAL = [page for page in PAGES if page.parent.name == "manual"]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_each_link_leads_somewhere():
    def leads_somewhere(page, path, anchor):
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors_of(target))

    links = [(page, *link) for page in PAGES for link in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page))]
    assert [link for link in links if not leads_somewhere(*link)] == []


def test_the_generated_tables_are_up_to_date():
    renewed = runpy.run_path(str(ROOT / "tools/reference.py"))["renewed"]
    assert [page.name for page in PAGES if renewed(text_of(page)) != text_of(page)] == []


def test_the_command_line_takes_each_example():
    commands = [command for page in PAGES for command in commands_in(page)]
    assert len(commands) > 50
    for command in commands:
        assert build_parser().parse_args(command).command


def test_each_button_that_the_manual_names_exists():
    sources = [*(ROOT / "app").rglob("*.py"), *(ROOT / "resources").rglob("*.js")]
    shown = "\n".join(file.read_text("utf-8") for file in sources)
    bold = {words for page in MANUAL for words in re.findall(r"\*\*(.+?)\*\*", text_of(page))}
    labels = [words for words in bold if not words.endswith(".") and len(words) > 1]
    assert [label for label in labels if f'"{label}"' not in shown] == []


@pytest.mark.parametrize("phrase", examples_under("manual/run-it-on-a-schedule.md", "## Say when", '"'))
def test_each_example_of_a_schedule_has_a_next_time(phrase):
    assert MORNING < recurrence_of(phrase, MORNING, "UTC").next_after(MORNING) < float("inf")


def test_each_example_of_a_date_is_one():
    dates = re.findall("`(.+?)`", re.search(r"^\| A date .*", text_of("manual/run-a-task.md"), re.MULTILINE)[0])
    assert dates
    assert [date for date in dates if not period_of(date, datetime.date(2026, 3, 2))] == []
