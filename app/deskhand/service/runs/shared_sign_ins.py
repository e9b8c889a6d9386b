"""Gives a run the sign-ins that other tasks were taught, and their secrets and codes once they are asked for."""

import binascii
import re
import time
from collections.abc import Sequence

from deskhand.service.context import JobContext
from deskhand.service.inputs import mailbox
from deskhand.service.library.library import Library
from deskhand.task import tree
from deskhand.task.errors import BadInput, Stuck
from deskhand.task.model.steps import Step
from deskhand.task.model.tasks import Slot, Task
from deskhand.task.text import template
from deskhand_memory.secrets import variable_for

_BY_MAIL = re.compile(r"(?:e-?)?mail from @?(\S+\.\S+)", re.IGNORECASE)
CLOCK_SKEW = 5  # seconds by which the mail server's clock may be behind
_CODE = re.compile(r"[\d ]{6,9}")


class SignIns:
    def __init__(self, library: Library, task: Task, context: JobContext) -> None:
        self._library, self._task, self._context = library, task, context
        self._owners = {slot.name: (task.name, slot) for slot in task.slots if slot.secret}
        self._began, self._mails_used = time.time() - CLOCK_SKEW, set[str]()

    def of_other_tasks(self) -> list[Sequence[Step]]:
        """Returns other tasks' sign-ins, with their secrets renamed. One whose site is unknown is not shared."""
        stages: list[Sequence[Step]] = []
        for other in (saved.task for saved in self._library.tasks()[0]):
            if other.name == self._task.name or other.imported or self._task.imported:
                continue
            names = {}
            for slot in (slot for slot in other.slots if slot.secret):
                names[slot.name] = tree.free_name(slot.name, {*self._owners, *tree.names_in(self._task)})
                self._owners[names[slot.name]] = other.name, slot
            for stage in tree.sign_ins_of(other):
                if stage[0].place.site:
                    stages.append(tree.renamed(_with_defaults(tuple(stage), other), names))
        return stages

    def secret(self, name: str) -> str:
        (task, slot), context = self._owners[name], self._context
        # Secrets from the environment are only for the requested task, so that they reach only its sites.
        is_own = task == self._task.name
        kept = (
            context.secrets.get(variable_for(slot.name)) or self._library.secrets.get(task, slot.name)
            if is_own
            else None
        )
        kept = kept or self._library.secrets.stored(task, slot.name)
        if kept and slot.shape == "code":
            return self._code_from(kept)
        if secret := kept or (context.ask_secret and context.ask_secret(slot.name)):
            return self._from_answer(task, slot, secret)
        raise Stuck(f"To sign in I need the {slot.name}. Sign in yourself, or put it in {variable_for(slot.name)}.")

    def _code_from(self, key: str) -> str:
        if not (found := _BY_MAIL.fullmatch(key.strip())):
            return code_from(key)
        return mailbox.code_from(self._library, found[1].casefold(), self._began, self._mails_used, self._context.stop)

    def _from_answer(self, task: str, slot: Slot, answer: str) -> str:
        """Turns the user's answer into text to type. If they gave a TOTP key instead of a code, the key is stored."""
        if slot.shape != "code":
            return answer
        code = self._code_from(answer)
        if not _CODE.fullmatch(answer) and not self._library.secrets.put(task, slot.name, answer):
            self._context.tell("warning", "No keyring took the key for the codes, so the next run will ask again.")
        return code


def code_from(key: str) -> str:
    """Returns the current one-time code. `key` is a TOTP key, its otpauth:// address, or just a code."""
    import pyotp

    if _CODE.fullmatch(key):
        return key.replace(" ", "")
    try:
        maker = pyotp.parse_uri(key) if key.startswith("otpauth://") else pyotp.TOTP(key.replace(" ", ""))
        if isinstance(maker, pyotp.TOTP):
            return maker.now()
    except (ValueError, binascii.Error):
        pass
    raise BadInput("That is neither a code nor a key for time-based codes. Copy the key from the site's set-up page.")


def _with_defaults(stage: tuple[Step, ...], task: Task) -> tuple[Step, ...]:
    """Fills in the other task's slots with their defaults or examples, because this run has no values for them."""
    values = {slot.name: slot.default or slot.example for slot in task.slots if not slot.secret}

    def put_in(text: str) -> str:
        parts = (p.filled(values) if not isinstance(p, str) and p.name in values else p for p in template.parts(text))
        return "".join(template.escape(part) if isinstance(part, str) else str(part) for part in parts)

    return tree.with_templates(stage, put_in)
