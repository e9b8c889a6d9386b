"""Compares requests by their verbs, because embeddings put "cancel the room" next to "book the room"."""

import re

from deskhand.language.tokens import is_verb, without_courtesy
from deskhand_resources import request_words

# A request with one of these actions anywhere in it never means a task that lacks the action.
_UNDOING = {"remove", "refund", "off", "reject", "leave", "less"}
_OPPOSITES = [{"make", "change"}, {"import", "export"}, {"open", "close"}, {"on", "off"}, {"more", "less"}]
_ARTICLE = re.compile(r"\b(?:the|an?|my|our|his|her|their)\s+$", re.IGNORECASE)
_UN = re.compile(r"^(?:un|de|dis)(?=\w{3})", re.IGNORECASE)


def actions_in(text: str) -> list[set[str]]:
    """Returns each verb's possible actions, in order. A phrase such as "sign up" or "sign out" wins over "sign"."""
    longest: dict[int, tuple[int, set[str]]] = {}
    for action, pattern in request_words("actions").items():
        for found in pattern.finditer(text):
            if action not in _UNDOING and _ARTICLE.search(text[: found.start()]):  # "my order" is a noun
                continue
            words, actions = longest.get(found.start(), (0, set()))
            count = min(len(found[0].split()), 2)
            if count >= words:
                longest[found.start()] = count, (actions if count == words else set()) | {action}
    return [actions for _, (_, actions) in sorted(longest.items())]


def does_the_same(request: str, taught: str) -> bool | None:
    """Whether two sentences, with their values removed, do the same thing. Returns None if the verbs do not tell."""
    negation = request_words("words")["negations"]
    if bool(negation.search(request)) != bool(negation.search(taught)):
        return False
    ours, theirs = (set(re.findall(r"\w+", text.casefold())) for text in (request, taught))
    for first, second in ((ours - theirs, theirs - ours), (theirs - ours, ours - theirs)):
        if any(_UN.sub("", word) in second for word in first):
            return False
    # Words like "invoice" or "order" are nouns where the task has them after its first word.
    nouns = set(re.findall(r"\w+", taught.casefold())[1:]) if " and " not in taught else set()
    verbs = [
        word
        for index, word in enumerate(request.split())
        if not (word.casefold().strip(",.?") in nouns and is_verb(word) and (index or _is_statement(request)))
    ]
    asked, known = actions_in(" ".join(verbs)), actions_in(taught)
    everything = {action for actions in known for action in actions}
    if any(actions <= _UNDOING and not actions & everything for actions in asked):
        return False
    if not asked or not known:
        return None
    if known[0] <= _UNDOING:
        return any(actions & known[0] for actions in asked)
    # The first of the task's verbs is its purpose; further ones are often nouns, like "order" or "report".
    if asked[0] & known[0] or (asked[0] & everything and len(known) > 1 and " and " in taught):
        return True
    # A verb such as "get" or "put" says little by itself, so it rules out only what it is the opposite of.
    looks, only_looks = "read" in asked[0], asked[0] == {"read"}
    if not looks if known[0] == {"read"} else only_looks and "read" not in known[0]:
        return False
    # "Add the tag" has the verb of "Tag the bookmark" as its noun.
    if without_courtesy(taught, "polite").split()[0].casefold() in ours:
        return None
    # In "Ana has arrived, add her as a visitor" the verb comes late, and the things say what is meant.
    is_an_order = bool(actions_in(" ".join(without_courtesy(request, "polite").split()[:1])))
    is_vague = len(asked[0]) > 1 or asked[0] == {"change"}
    opposed = all({ours, theirs} in _OPPOSITES for ours in asked[0] for theirs in known[0])
    return False if is_an_order and (opposed or not is_vague) else None


def _is_statement(request: str) -> bool:
    """Whether it is like "Invoice 12 has been paid", whose first word is no verb."""
    return any(
        request_words("words")["after_subject"].fullmatch(word) for word in request.split()[1:3] if word != "and"
    )
