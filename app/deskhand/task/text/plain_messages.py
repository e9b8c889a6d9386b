"""Rewords messages for people who use the window, the page or their mail, and no terminal."""

import re

_JARGON = {
    r"\bslot": "value",
    r"\bRun \d+ ": "That run ",
    r", run \d+(?=:)| \(run \d+\)": "",
    r"\brun \d+\b": "that run",
    r"\bSchedule \d+ ": "Another schedule ",
    r", by (?:its tree|pixels)(?=:)": "",
    r"Loading the model that compares meanings": "One moment. I am working out what you mean",
    r"\bkeyring\b": "password store",
    r"(?: at| and) \(\d+, \d+\)|,(?= at \(\d)": "",
}


def plain(message: str) -> str:
    """Removes a programmer's words, and the advice that is meant for a terminal, as there are buttons for that."""
    message = re.sub(r" In a terminal: deskhand [a-z].*?(?= Or |$)", "", message)
    message = re.sub(r" To (?:leave this row out and )?go on: deskhand [a-z].*$", "", message)
    message = re.sub(r": deskhand [a-z].*$", ".", message)
    message = re.sub(r'(?:^|(?<=\. ))"([A-Z]\w+ .*".*)"(?= cannot be taken back)', r"\1: this", message)
    sentences = re.split(r"(?<=[.?!]) (?=[A-Z`])", message)
    kept = [
        one
        for one in sentences
        if not re.search(r"`deskhand|(?<!\S)--[a-z]|DESKHAND_|^Tell me with|in a terminal", one)
    ]
    message = " ".join(kept) or re.sub(
        r"[,:;]? (?:with |or |give |by |and )*(?:`deskhand[^`]*`|--[a-z][\w-]*)", "", message
    )
    # Quoted words are the user's or the screen's own.
    return "".join(
        part if index % 2 else _without_jargon(part) for index, part in enumerate(re.split(r'("[^"]*")', message))
    )


def without_paths(message: str) -> str:
    """Leaves only the name of each file, as its folders mean nothing on another device."""
    return re.sub(r"(?<![\w:/.~\\-])(?:[A-Z]:\\|/)(?:[^\s/\\\"]+(?: [^\s/\\\".,:]+){0,3}[/\\])+(?=\S)", "", message)


def _without_jargon(text: str) -> str:
    for pattern, plain_words in _JARGON.items():
        text = re.sub(pattern, plain_words, text)
    return text
