"""Names a value after its own label, after the sentence's noun for it, or else after its kind."""

import re
from collections.abc import Sequence

from deskhand.language.spans import Span
from deskhand.language.tokens import Token, is_verb, tokens_of
from deskhand.language.value_kinds import kind_of
from deskhand.task.risk import is_deed
from deskhand.task.text.dates import MONTHS
from deskhand.task.text.template import words_of
from deskhand_resources import grammar_words, request_words, vocabulary

MOST_WORDS = 3
_NAMING = ("called", "named", "titled", "number", "no", "#", ":", "as")
_NO_PART_OF_A_NAME = re.compile(
    r"\(.*?\)|^(?:enter|type|choose|select|describe|add|available|your)\b(?: (?:an?|the|your)\b)?", re.IGNORECASE
)
_TELL_THEMSELVES = ("email", "address", "date", "time", "file")  # such a kind says more than the word beside it


def name_from(label: str) -> str:
    """Return "" for a label that names no value, such as "Search" or a whole question."""
    label = _NO_PART_OF_A_NAME.sub("", label.strip())
    words = [word for word in words_of(label) if not word[0].isdigit()]
    words = words[: words.index("or")] if "or" in words[1:] else words  # "Title or keyword"
    words = (
        words[:-1] if len(words) > 1 and words[-1] in ("entry", "field", "input", "box", "search", "lookup") else words
    )
    if (
        not words
        or max(map(len, words)) < 2
        or words[0] in ("what", "who")
        or vocabulary("searches").fullmatch(words[0])
        or vocabulary("ways_elsewhere").fullmatch(" ".join(words[:2]))
    ):
        return ""
    is_an_order = vocabulary("commands").fullmatch(" ".join(words)) and words != ["file"]
    is_slight = all(vocabulary("asking").fullmatch(word) or vocabulary("fillers").fullmatch(word) for word in words)
    return (
        ""
        if len(words) > MOST_WORDS or is_an_order or (is_slight and words not in (["from"], ["to"]))
        else "_".join(words)
    )


def name_by_kind(value: str) -> str:
    return "amount" if re.fullmatch(r"[-\d,. ]*\d[.,]\d\d", value) else kind_of(value)


def name_in(sentence: str, span: Span) -> str:
    """Return the sentence's own word for the value in this span, or "" if it has none."""
    tokens, kind = tokens_of(sentence), kind_of(sentence[slice(*span)])
    before = [token for token in tokens if token.end <= span.start and token.type != "OWNER"]
    after = [token for token in tokens if token.start >= span.end]
    lead = before[-1].word if before else ""
    if kind in ("date", "time") and sum(kind_of(token.text) == kind for token in tokens) > 1:
        return {"from": f"start_{kind}", "to": f"end_{kind}", "until": f"end_{kind}"}.get(lead, kind)
    if kind in _TELL_THEMSELVES:
        return kind
    if kind == "number" and after and _is_a_noun(after[0], tokens) and not _last_noun(before, tokens):
        return "quantity" if len(after[0].word) <= 2 else after[0].word  # "3 copies"
    if lead in ("titled", "entitled"):
        return "title"
    if sentence[slice(*span)] in MONTHS:
        return "month"
    if len(before) > 1 and before[-1].text.isupper() and before[-1].text.isalpha() and kind in ("number", "code"):
        return lead  # "SKU 20-4471"
    if noun := _last_noun(before[:-1] if lead in _NAMING[:-1] else before, tokens):
        return noun  # "ticket 4411"
    if lead in ("the", "a", "an", "our", "my") and after and _is_a_noun(after[0], tokens):
        return after[0].word  # "the Orchid room"
    own = tokens_of(sentence[slice(*span)])
    if len(own) == 2 and own[0].text.isalpha() and len(own[1].text) < 3 and own[0].text.istitle():
        return own[0].word  # "Lot C"
    if lead in ("in", "near") and kind == "name" and not after:
        return "place"
    if lead == "of" and kind in ("number", "amount"):
        return _last_noun(before[:-1], tokens)  # "a limit of 500"
    if lead == "of" and len(before) > 2 and any(kind_of(token.text) == "number" for token in before[-3:-1]):
        return "item"  # "25 boxes of gloves"
    if lead in ("to", "as") and tokens and vocabulary("replacing").fullmatch(tokens[0].word):
        return object_of(sentence)  # "Change the city of Ana to Porto"
    is_sent = tokens and any(request_words("actions")[deed].fullmatch(tokens[0].word) for deed in ("send", "pay"))
    if kind == "number" and tokens and request_words("actions")["pay"].fullmatch(tokens[0].word) and len(before) == 1:
        return "amount"
    return "recipient" if lead == "to" and kind == "name" and is_sent and tokens[0].word != "move" else ""


def object_of(sentence: str) -> str:
    """Return the noun that the sentence's verb is about, as "balance" in "Look up the balance of Ana"."""
    tokens = tokens_of(sentence)
    start = next(
        (n for n, token in enumerate(tokens) if _is_a_noun(token, tokens) and not _goes_with_the_verb(n, tokens)), None
    )
    if start is None:
        return ""
    nouns = [tokens[start]]
    nouns += [
        one for one in tokens[start + 1 : start + 2] if _is_a_noun(one, tokens) and not nouns[0].word.endswith("s")
    ]
    return "_".join(word for noun in nouns for word in words_of(noun.word))


def what_is_read(sentence: str) -> str:
    """Return the noun for what the sentence asks to be read, as "total" in "Save it and tell me the total"."""
    verbs = [found.start() for found in request_words("actions")["read"].finditer(sentence) if found[0].islower()]
    return object_of(sentence[verbs[0] :]) if verbs else object_of(sentence)


def _goes_with_the_verb(index: int, tokens: Sequence[Token]) -> bool:
    lead = tokens[index - 1].word if index else ""
    return lead == "who" or (
        is_verb(tokens[index].word) and (index < 2 or lead in ("and", "then", ",", "please", "to"))
    )


def _last_noun(before: Sequence[Token], tokens: Sequence[Token]) -> str:
    is_noun = before and _is_a_noun(before[-1], tokens) and not _goes_with_the_verb(len(before) - 1, tokens)
    return "_".join(words_of(before[-1].word)) if is_noun else ""


def _is_a_noun(token: Token, tokens: Sequence[Token]) -> bool:
    word = token.word
    is_an_order = is_deed(word) or any(
        vocabulary(name).fullmatch(word) for name in ("commands", "quantifiers", "qualifiers")
    )
    is_common = token.text.islower() and bool(re.fullmatch(r"[^\W\d]+(?:-[^\W\d]+)*", word)) and not token.quoted
    is_an_order |= any(past.fullmatch(word) for past in grammar_words("past_tenses").values()) and word[-1] != "s"
    follows_article = token is not tokens[0] and tokens[tokens.index(token) - 1].word in ("the", "a", "an")
    return is_common and token is not tokens[0] and not token.is_slight and (not is_an_order or follows_article)


def title_from(parts: Sequence[str], names: Sequence[str]) -> str:
    """Make a task's name of the words before its first value. `parts` stand around the values with these names."""
    if len(parts) > 1 and not any(map(is_verb, parts[0].split())):  # as in "In Outlook, send..."
        start = next((n for n, part in enumerate(parts) if any(map(is_verb, words_of(part)))), 0)
        parts, names = parts[start:], names[start:]
    words: list[str] = []
    for number, part in enumerate(parts):
        lead, comma, rest = part.partition(", ")
        is_only_a_lead = comma and not words and not is_verb("".join(lead.split()[:1]))
        words += re.findall(
            r"[^\W_]+(?:['’-](?!s\b)[^\W_]+)*", re.sub(r"^['’]s\b", "", rest if is_only_a_lead else part)
        )
        if len([word for word in words if not vocabulary("fillers").fullmatch(word)]) < 2:
            words += "".join(names[number : number + 1]).rstrip("_0123456789").split("_")
        if len(words) > 1:
            break
    while words and (not words[-1] or vocabulary("fillers").fullmatch(words[-1])):
        words.pop()
    return " ".join(words)
