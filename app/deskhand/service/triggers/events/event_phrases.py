"""Parses a phrase such as "when a spreadsheet arrives in FOLDER" into the event that a schedule waits for."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Literal

from msgspec import Struct

from deskhand.task.errors import BadInput
from deskhand.task.text.file_endings import PAPER_ENDINGS

SHEETS = (".csv", ".tsv", ".xlsx")  # stored with a schedule to mean any spreadsheet, so it must stay as it is
_KINDS = {
    "spreadsheet": SHEETS,
    "sheet": SHEETS,
    "workbook": (".xlsx",),
    "excel": (".xlsx",),
    "file": (),
    "document": (),
}
_KINDS |= dict.fromkeys(("picture", "photo", "image"), (".jpg", ".jpeg", ".png", ".gif", ".webp", ".heic"))
_WHEN = r"(?:when|whenever|each time|every time|if)"
_FOLDER = re.compile(
    rf"{_WHEN} (?:an?|any) (?:new )?\.?(?P<kind>\w+)(?: file)? (?:arrives|appears|lands|comes|is (?:added"
    rf"|saved|put|dropped))"
    r" (?:in|into|to|at) (?:the folder )?(?P<folder>.+)",
    re.IGNORECASE | re.DOTALL,
)
_ARRIVES = r"(?: (?:arrives|comes(?: in)?|is received))?"
_MAIL = re.compile(
    rf"{_WHEN} (?:i (?:get|receive) )?(?:an?|any) (?:new )?(?:e-?)?mail{_ARRIVES}(?: from (?P<sender>.+?))?{_ARRIVES}"
    rf"(?: with an? \.?(?P<kind>\w+)(?: file| attached| attachment)?)?(?: from (?P<later>.+?))?{_ARRIVES}",
    re.IGNORECASE,
)
_SENDER = re.compile(r"(?:[\w.+-]+@|@)?[\w-]+(?:\.[\w-]+)+", re.ASCII)
_AFTER = re.compile(
    rf"(?:after|once|{_WHEN}) (?:the task )?(?P<task>.+?)(?P<end> (?:is done|is finished|has run|has"
    rf" finished|finishes|ends|runs))?",
    re.I,
)
_WEBHOOK = re.compile(
    rf"(?:(?:{_WHEN}|on|by|from) )?(?:(?:an?|the|its|my) )?(?:incoming )?webhook(?: (?:is called|arrives"
    rf"|calls?|comes))?",
    re.I,
)


class TriggerEvent(Struct, frozen=True, omit_defaults=True):
    kind: Literal["folder", "after", "webhook", "mail"]
    folder: str = ""
    endings: tuple[str, ...] = ()  # only files with one of these endings count; all do if there is none
    task: str = ""
    last_run: int = 0  # runs of that task up to this number came before the trigger
    token_digest: str = ""
    sender: str = ""  # of a mail: an address or a domain, or empty for anyone
    since: float = 0  # mails from before this time are no events

    @property
    def words(self) -> str:
        if self.kind in ("after", "webhook"):
            return f'after "{self.task}"' if self.task else "when its webhook is called"
        what = next((name for name, endings in _KINDS.items() if endings == self.endings), "")
        what = what or (f"{self.endings[0]} file" if len(self.endings) == 1 else "file")
        if self.kind == "mail":
            whose = f" from {self.sender}" * bool(self.sender)
            return f"when a mail{whose}{f' with a {what}' * bool(self.endings)} arrives"
        return f"when a {what} arrives in {self.folder}"


def event_of(phrase: str, tasks: Collection[str], base: str) -> TriggerEvent | None:
    """Returns None if the phrase names no event. A relative folder is looked for in `base`."""
    if _WEBHOOK.fullmatch(phrase := phrase.strip()):
        return TriggerEvent("webhook")
    if found := _MAIL.fullmatch(phrase):
        sender, kind = (found["sender"] or found["later"] or "").strip("<>\"'"), (found["kind"] or "").lower()
        if sender and not _SENDER.fullmatch(sender):
            raise BadInput(
                f'Anyone can call themselves "{sender[:100]}". Name an address, or a domain such as example.org.'
            )
        endings = (
            (*PAPER_ENDINGS, *SHEETS) if kind in ("attachment", "file", "document") else _KINDS.get(kind, (f".{kind}",))
        )
        return TriggerEvent("mail", endings=endings if kind else (), sender=sender.casefold().removeprefix("@"))
    if found := _FOLDER.fullmatch(phrase):
        kind = found["kind"].lower()
        return TriggerEvent("folder", str(_folder(found["folder"], base)), _KINDS.get(kind, (f".{kind}",)))
    if found := _AFTER.fullmatch(phrase):
        names = {name.casefold(): name for name in tasks}
        said = (text.strip("\"'“”").casefold() for text in (found["task"] + (found["end"] or ""), found["task"]))
        if name := next(filter(None, map(names.get, said)), None):
            return TriggerEvent("after", task=name)
        if found["end"] or (phrase.lower().startswith("after") and not re.search(r"\d", phrase)):
            raise BadInput(
                f'There is no task "{found["task"]}" to wait for. `deskhand list` shows those that there are.'
            )
    return None


def _folder(text: str, base: str) -> Path:
    text = text.strip("\"'“”")
    try:
        paths = [Path(root) / Path(text).expanduser() for root in (base or Path.home(), Path.home())]
        if folder := next((path for path in paths if path.is_dir()), None):
            return folder.resolve()
    except (OSError, RuntimeError, ValueError) as error:
        raise BadInput(f'I cannot look into "{text[:200]}". Give the full path of a folder.') from error
    raise BadInput(f"There is no folder {paths[0]}. Make it first, or give its full path.")
