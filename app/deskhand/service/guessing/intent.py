"""Embeddings put "cancel the room" next to "book the room". What a request does is told by its verbs."""

import re

from deskhand_resources import request_words

# A request with one of these never means a task without it, wherever in the sentence it stands.
_UNDOING = {"remove", "off", "reject", "leave", "less"}


def actions_in(text: str) -> list[set[str]]:
    """What each verb may do, in the order of the verbs. "Sign up" and "sign out" go before "sign"."""
    longest: dict[int, tuple[int, set[str]]] = {}
    for action, pattern in request_words("actions").items():
        for found in pattern.finditer(text):
            words, actions = longest.get(found.start(), (0, set()))
            count = min(len(found[0].split()), 2)
            if count >= words:
                longest[found.start()] = count, (actions if count == words else set()) | {action}
    return [actions for _, (_, actions) in sorted(longest.items())]


def is_verb(word: str) -> bool:
    return any(pattern.fullmatch(word) for pattern in request_words("actions").values())


def does_the_same(request: str, taught: str) -> bool | None:
    """Both come without their values. None where their verbs do not tell."""
    negation = request_words("words")["negations"]
    if bool(negation.search(request)) != bool(negation.search(taught)):
        return False
    ours, theirs = (set(re.findall(r"\w+", text.casefold())) for text in (request, taught))
    for first, second in ((ours - theirs, theirs), (theirs - ours, ours)):
        if any(re.sub(r"^(?:un|de|dis)(?=\w{3})", "", word) in second - ours.intersection(theirs) for word in first):
            return False
    asked, known = actions_in(request), actions_in(taught)
    everything = {action for actions in known for action in actions}
    if any(actions <= _UNDOING and not actions & everything for actions in asked):
        return False
    if not asked or not known:
        return None
    if known[0] <= _UNDOING:
        return any(actions & known[0] for actions in asked)
    # The first of the task's verbs is its purpose; further ones are often nouns, like "order" or "report".
    return bool(asked[0] & known[0]) or (bool(asked[0] & everything) and len(known) > 1 and " and " in taught)
