"""The cards of a task's page for its sentence, its values, its open questions and its versions."""

from collections.abc import Callable
from functools import partial

from deskhand.ui import words
from deskhand.ui.editor.task_editor import TaskEditor
from deskhand.ui.kit.buttons import Button, Entry, Toggle, icon_button, pop_up
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.rows_and_columns import Item, Scroller, column, row
from deskhand.ui.kit.surfaces import Glass, boxed
from deskhand.ui.kit.texts import Text, hint
from deskhand.ui.language import tr
from deskhand.ui.words import Data

VERSIONS_ON_THE_PAGE, MOST_VERSIONS = 3, 200
WIDEST_ANSWERS = 60  # characters that fit in one row


def sentence_card(editor: TaskEditor) -> Glass:
    def edit() -> None:
        advice = tr("Keep the example values in it. I will still understand the old words.")
        said = words.filled(editor.task, editor.task["examples"], keep_unknown=True)
        editor.ask_for_text(tr("How you ask for it"), advice, said, lambda text: {"change": "sentence", "text": text})

    pencil = icon_button(tr("Change the sentence"), "pencil", edit)
    return boxed(
        row(editor.chipped(editor.task["sentence"], "heading", 8), pencil),
        hint(tr("Its name: {name}", name=editor.name), 2),
        gap=4,
    )


def loose_card(editor: TaskEditor, text: str) -> Glass:
    return boxed(
        Toggle(f"“{text}”", False, lambda _: editor.revise(change="open", words=text)),
        hint(tr("These words stay the same. Turn this on to let them change.")),
        gap=2,
    )


def value_card(editor: TaskEditor, slot: str) -> Glass:
    task, title = editor.task, words.capital(words.named(slot))
    if slot not in task["examples"]:
        return boxed(Text(title, lines=1), hint(tr("A secret. Change it in Settings.")), gap=2)
    default, example = task["defaults"].get(slot), task["examples"][slot]
    said = hint(
        tr("Unless you say otherwise: {default}", default=default)
        if default
        else tr("You showed me: {example}", example=example),
        2,
    )
    facts = (fact["subject"] for fact in editor.workspace.facts if fact["kind"] == "fact")
    usual = dict.fromkeys(filter(None, [example, task["offers"].get(slot), *facts]))
    use = partial(editor.revise, change="defaults")
    entries: list[Entry] = [(tr("Rename…"), partial(editor.rename_value, slot)), None]
    entries += [(tr("If I say nothing, use {text}", text=text), partial(use, defaults={slot: text})) for text in usual]
    more: Button = icon_button(tr("More about this value"), "ellipsis", lambda: pop_up(more, entries), size=26)
    more.setAccessibleName(tr("More about {name}", name=words.named(slot)))
    return boxed(Toggle(title, True, lambda _: editor.revise(change="fix", slot=slot)), row(said, more), gap=2)


def question_card(editor: TaskEditor, question: Data, show_step: Callable[[int], object]) -> Glass:
    number = question["step"]
    answers = [Button(one["label"], partial(editor.revise, **one["revision"]), size=32) for one in question["answers"]]
    if question["blocks"] and number:
        answers.append(
            Button(tr("Work it out…"), partial(editor.ask_for_source, editor.task["steps"][number - 1]), size=32)
        )
    look_at = (
        [Button(tr("See step {step}", step=number), partial(show_step, number), kind="bare", size=32)] if number else []
    )
    is_wide = sum(len(answer.text()) for answer in answers) > WIDEST_ANSWERS
    lines = (
        [*(row(answer, None) for answer in answers), row(None, *look_at)]
        if is_wide
        else [row(*answers, None, *look_at)]
    )
    card = boxed(editor.chipped(question["question"], "strong", 4), *lines)
    card.line = "warn"
    return card


def versions_card(editor: TaskEditor) -> Glass:
    history = editor.task["history"][::-1]
    undo = partial(editor.revise, change="undo")
    buttons = row(
        Button(tr("Undo the last change"), undo, "undo-2"),
        Button(tr("All versions"), partial(_all_versions, editor), "history"),
        None,
    )
    return boxed(*(hint(_version(one), 1) for one in history[:VERSIONS_ON_THE_PAGE]), buttons, gap=6)


def _version(version: Data) -> str:
    return f"{version['version']}. {words.capital(words.plain(version['change']))} · {words.moment(version['saved'])}"


def _all_versions(editor: TaskEditor) -> None:
    dialog, listing = Dialog(editor.host, tr("All versions"), 620), Scroller(tr("Versions"), gap=6)
    present, *earlier = editor.task["history"][::-1][:MOST_VERSIONS]

    def line(version: Data) -> Item:
        back = partial(editor.revise, dialog, change="version", version=version["version"])
        return row(
            Text(_version(version), lines=2),
            Button(tr("Go back to version {version}", version=version["version"]), back, size=32),
        )

    listing.show_items(
        [
            column(Text(_version(present), "strong", lines=2), hint(tr("This is how it is now.")), gap=0),
            *map(line, earlier),
        ]
    )
    listing.setFixedHeight(300)
    dialog.open(
        listing,
        hint(tr("Going back loses nothing: the present version stays in this list."), 2),
        buttons=[Button(tr("Done"), dialog.close)],
    )
