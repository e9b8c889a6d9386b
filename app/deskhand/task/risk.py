"""Judges from its label whether pressing a control commits. Taught steps and a model's actions both use this."""

import re
import unicodedata
from typing import Literal

from deskhand.task.display.accessible import Role
from deskhand_resources import risk_words, vocabulary

Risk = Literal["harmless", "commits", "unknown"]

# Only this many words of a label are judged. A longer text that is not a button is a title, not a command.
LONGEST_ORDER = 8  # words
# A last word that could also be a noun counts as the verb only in a label of up to this many words.
LONGEST_INVERTED = 4
_PLACES: frozenset[Role] = frozenset(("text", "link", "option", "tab", "cell", "item", "heading"))
_LETTERS = str.maketrans("łøı’", "loi'")


def is_known_harmless(label: str, question: str = "") -> bool:
    """Return whether the label says that its control only looks. No other label is trusted, whatever it is on."""
    return risk_of(label, "button", question) == "harmless"


def risk_of(label: str, role: Role, question: str = "") -> Risk:
    """`question` is the text of the dialog that the control is in.

    A button is "unknown" unless it is known to be harmless. Other words are taken for the name of a place.
    """
    # The "No" of "No, delete it" answers the question, and negates nothing.
    words = plain(re.sub(r"(?i)^\W*(?:no|non|não|nie|nein|nee|nej), ", "", label.replace(" & ", " and ")))
    if role != "button":
        words = " ".join(words.split()[:LONGEST_ORDER])
    if _has("unsaved", words):
        return "commits"
    if _is_negated(words):
        return "unknown"
    if _has("clearing", words) and _has("views", words) and not _has("joining", words):
        return "harmless"
    if _commits(words):
        return "commits"
    if _has("accepting", words) and not risk_words("looking").match(words):
        return "unknown" if vocabulary("nuisances").search(f"{label} {question}") else "commits"
    if risk_words("agreeing").match(words) and question:
        asked = plain(question)
        if _has("deeds", asked) or _has("warnings", asked) or (_has("settling", asked) and _has("settled", asked)):
            return "commits"
    if _has("changing", words):
        return "unknown"
    only_looks = risk_words("looking").match(words) and not _has("joining", words)
    if only_looks or risk_words("looking_alone").fullmatch(words):
        return "harmless"
    if role == "button":  # a key of a keypad is harmless
        return "harmless" if re.fullmatch(r"[\d=*/.%]+", label.strip()) else "unknown"
    names_a_place = role in _PLACES and bool(words) and not risk_words("leading_changes").match(words)
    acts_on_money = role == "option" and " " in words and _has("settled", words)
    return "harmless" if names_a_place and not acts_on_money else "unknown"


def is_deed(word: str) -> bool:
    """Return whether the text is nothing but a verb that commits."""
    return any(risk_words(table).fullmatch(plain(word)) for table in ("deeds", "leading_deeds"))


def orders_a_deed(clause: str) -> bool:
    """Return whether the clause begins with a verb that commits, as "Sign the form" does and "Sign in" does not."""
    return any(risk_words(table).match(plain(clause)) for table in ("deeds", "leading_deeds"))


def _commits(words: str) -> bool:
    if _has("deeds", words):
        return True
    if risk_words("looking").match(words):
        return False
    order = re.sub(r"^(?:yes|ok|confirm|permanently|save and|and) ", "", words)
    last = words.rpartition(" ")[2]
    # German and Dutch put the verb last, where it ends in "en".
    is_inverted = last.endswith("en") and len(words.split()) <= LONGEST_INVERTED and is_deed(last)
    verb = risk_words("settling").search(words)
    settles = verb is not None and _has("settled", words) and (verb.start() < len("yes, ") or verb[0] == last)
    cancels = " " in order and any(map(risk_words("cancelling").fullmatch, (order.split()[0], last)))
    cancels = cancels and not (_has("views", words) or _has("drafts", words))
    return bool(risk_words("leading_deeds").match(order)) or is_inverted or settles or cancels


def _is_negated(words: str) -> bool:
    """Return whether the verb is negated, as in "Don't delete" but not in "Delete and don't ask again".

    Swedish puts its negation, "inte", after the verb.
    """
    negation, deeds = risk_words("negations").search(words), list(risk_words("deeds").finditer(words))
    if not negation or len(deeds) != 1:
        return False
    return negation.start() == 0 or (negation[0] == "inte" and negation.start() == deeds[0].end() + 1)


def _has(table: str, words: str) -> bool:
    return bool(risk_words(table).search(words))


def plain(text: str) -> str:
    """Return the text in lower case, without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_LETTERS))
    return " ".join(re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c))))
