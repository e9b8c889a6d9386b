"""The rule for replies: keys may be added, but none may go or change its type or its value."""

# These hold English that may be reworded, or a value that differs from one call or machine to the next.
WORDED = {"message", "description", "why", "evidence", "help", "change", "problem", "steps"}
VOLATILE = {"saved", "created", "started", "time", "due", "next", "seconds", "job", "pid", "token", "url", "state"}
PATHS = {"folder", "path", "results", "token_file", "shared", "xauthority"}
BY_TYPE = WORDED | VOLATILE | PATHS
# These hold lists of English, of which not even the length is promised.
WORDED_LISTS = {"ways", "interruptions", "looked", "errors"}
# These hold English too, but whether they are empty has a meaning.
EMPTY_OR_NOT = {"paused", "remark"}
# The keys of these are the user's slots and readings, so one more of them is a change.
CLOSED = {"values", "outputs", "defaults", "examples", "shapes", "offers"}
# A list under this key is a set of names, which may grow.
AT_LEAST = "at_least"

TEXT, NUMBER, SOME_TEXT, TEXTS = "<text>", "<number>", "<some text>", "<list of texts>"


def masked(value, key=""):
    """A reply as it is recorded, with a placeholder for each value of which only the type is promised."""
    if key in CLOSED and isinstance(value, dict):
        return value
    if isinstance(value, dict):
        return {name: masked(member, name) for name, member in value.items()}
    if isinstance(value, list):
        return TEXTS if key in WORDED_LISTS and _fits(TEXTS, value) else [masked(item, key) for item in value]
    if isinstance(value, str):
        if key in EMPTY_OR_NOT:
            return value and SOME_TEXT
        # The version of a task is a number, and that of the program is text. A file's address holds a path.
        return TEXT if key in BY_TYPE or key == "version" or value.startswith("file://") else value
    return NUMBER if key in VOLATILE and _fits(NUMBER, value) else value


def _fits(placeholder, value):
    if placeholder == NUMBER:
        return type(value) in (int, float)
    if placeholder == TEXTS:
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    return isinstance(value, str) and (placeholder == TEXT or value != "")


def breaches(recorded, now, where="reply", key=""):
    """Yields a sentence for each way in which a reply breaks the promise of the recorded one."""
    if recorded in (TEXT, NUMBER, SOME_TEXT, TEXTS):
        if not _fits(recorded, now):
            yield f"{where} was {recorded}, and is {now!r}."
    elif type(recorded) is not type(now):
        yield f"{where} was {recorded!r}, and is of another type: {now!r}."
    elif isinstance(recorded, dict):
        for name in recorded:
            if name in now:
                yield from breaches(recorded[name], now[name], f"{where}.{name}", name)
            else:
                yield f"{where}.{name} is gone."
        if key in CLOSED and (added := sorted(set(now) - set(recorded))):
            yield f"{where} has gained {added}."
    elif key == AT_LEAST:
        yield from (f"{where} has lost {name!r}." for name in recorded if name not in now)
    elif isinstance(recorded, list):
        now = _without_additions(recorded, now)
        if len(recorded) != len(now):
            yield f"{where} had {len(recorded)} items, and has {len(now)}: {now!r}."
        else:
            for index, (old, new) in enumerate(zip(recorded, now, strict=True)):
                yield from breaches(old, new, f"{where}[{index}]")
    elif recorded != now:
        yield f"{where} was {recorded!r}, and is {now!r}."


def _without_additions(recorded, now):
    """Later versions may add events, settings, checks and applications. A command's last line stays the last."""
    for key in ("event", "setting", "check", "application"):
        known = {item.get(key) for item in recorded if isinstance(item, dict)}
        kept = now[-1:] if key == "event" else []
        rest = now[: len(now) - len(kept)]
        now = [item for item in rest if not (isinstance(item, dict) and key in item) or item[key] in known] + kept
    return now
