"""What the user tells Deskhand to remember or to forget."""

import re

from deskhand.language.tokens import stems_of
from deskhand.service.library import run_scrubbing
from deskhand.service.library.library import Library
from deskhand.task.errors import BadInput
from deskhand.task.run import Run
from deskhand.task.text.secret_words import tells_a_secret
from deskhand_memory.database import now
from deskhand_memory.memories import Memory

_REMEMBER = re.compile(r"(?:please,? )?(?:remember|keep in mind)(?: that\b|[:,])? (.+)", re.IGNORECASE | re.DOTALL)
_FORGET = re.compile(r"(?:please,? )?forget(?: that| about| where| what| who)? (.+)", re.IGNORECASE | re.DOTALL)
# "My phone number is 555-0199" is a fact as it stands. "My printer is broken, order a new one" is not.
_STATEMENT = re.compile(
    r"(?:[Mm]y|[Oo]ur)(?: [\w'’-]+){1,4} (?:is|are)(?: now)?(?: (?:in|at|on|called|named))? (?![a-z]+(?: |,|$))[^?]+"
)
_UNCLEAR = re.compile(r"^(?:not|no longer|never)\b|\b(?:my|our) .+ (?:is|are) ", re.IGNORECASE)
_FACT = re.compile(
    r"((?:my|our) .{1,60}?)(?: (?:is|are)(?: now)?|\s?[:=]) (?:now )?(?-i:(?:in|at|on|called|named) )?(.+)",
    re.IGNORECASE | re.DOTALL,
)


def told(library: Library, request: str, dry_run: bool) -> Run | None:
    """Handles a request to remember or forget something. Returns None for any other request."""
    if found := _REMEMBER.fullmatch(request := _trimmed(request)):
        return remember(library, found[1], dry_run)
    if _STATEMENT.fullmatch(request):
        return remember(library, request[0].lower() + request[1:], dry_run)
    return _forget(library, found[1], dry_run) if (found := _FORGET.fullmatch(request)) else None


def is_told(request: str) -> bool:
    return any(pattern.fullmatch(_trimmed(request)) for pattern in (_REMEMBER, _FORGET, _STATEMENT))


def _trimmed(request: str) -> str:
    return " ".join(request.split()).removesuffix(".").removesuffix("!")


def remember(library: Library, text: str, dry_run: bool) -> Run:
    if tells_a_secret(text):
        raise BadInput(
            "That looks like a password or a key, and I keep none in my memory. Type it in a lesson, and it goes to"
            " the system keyring."
        )
    fact = _FACT.fullmatch(text)
    if fact and _UNCLEAR.search(fact[2]):
        raise BadInput(f'Tell me one thing at a time, as "Remember that {fact[1]} is ...", or "Forget {fact[1]}".')
    subject, value = (fact[1].casefold(), re.sub(r'^["“](.*)["”]$', r"\1", fact[2])) if fact else (text.casefold(), "")
    values = {subject: value} if fact else {}
    if dry_run:
        return Run("", values, "planned", message=f"I would remember that {text}.")
    replaces = library.facts().get(subject, value) != value
    memory = Memory("fact" if fact else "note", subject, value, text, now())
    library.memories.replace(memory.kind, subject, [memory])
    if replaces:
        library.store.db.wipe()
    use = f' "{subject}" now stands for "{value}".' if fact else ""
    return Run("", values, "done", message=f"I will remember that {text}.{use}")


def _forget(library: Library, text: str, dry_run: bool) -> Run:
    known = library.memories.of_kind("fact") + library.memories.of_kind("note")
    said = re.sub(r" (?:is|are)$", "", text.casefold())
    subjects = {said, f"my {said}", *([fact[1]] if (fact := _FACT.fullmatch(said)) else [])}
    words = stems_of(text) - {"note", "not", "fact"}
    meant = [memory for memory in known if memory.subject in subjects]
    # Forgetting "my office" must not delete "my office phone" when the office itself is already forgotten.
    only_notes = said.startswith(("my ", "our ")) or "note" in said.split()
    notes = [memory for memory in known if memory.kind == "note" or not only_notes]
    meant = meant or [memory for memory in notes if words and words <= stems_of(memory.text)]
    if len(meant) != 1:
        which = f"That can mean: {'; '.join(memory.text for memory in meant[:5])}. Say it in more of its words."
        return Run(
            "", {}, "stuck", message=which if meant else "I know no such thing. `deskhand list facts` shows all."
        )
    memory = meant[0]
    if dry_run:
        return Run("", {}, "planned", message=f"I would forget that {memory.text}.")
    forget(library, memory)
    return Run("", {}, "done", message=f"I have forgotten that {memory.text}.")


def forget(library: Library, memory: Memory) -> None:
    for saved in map(library.saved_run, library.store.runs_holding('"facts":{"') if memory.kind == "fact" else ()):
        if used := [saved.run.values[slot] for slot, subject in saved.run.facts.items() if subject == memory.subject]:
            saved.run.facts = {slot: subject for slot, subject in saved.run.facts.items() if subject != memory.subject}
            run_scrubbing.scrub(library, saved, used, "(forgotten)")
    library.memories.replace(memory.kind, memory.subject)
    library.store.db.wipe()
