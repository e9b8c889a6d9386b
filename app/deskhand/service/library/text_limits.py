"""Refuses text from users that is too long, or that holds control characters."""

import re

from deskhand.task.errors import BadInput

LONGEST_REQUEST = 4000
LONGEST_VALUE = 10_000


def check_request(sentence: str) -> None:
    if not sentence.strip():
        raise BadInput('The sentence is empty. Say what the task does, such as "Change the city of Ana Lima to Porto".')
    if len(sentence) > LONGEST_REQUEST:
        raise BadInput(f"The sentence has more than {LONGEST_REQUEST} characters. Give long text with `run --set`.")
    check_text(sentence, "The sentence")


def check_text(text: str, what: str) -> None:
    if len(text) > LONGEST_VALUE:
        raise BadInput(f"{what} has more than {LONGEST_VALUE} characters. Shorten it.")
    if re.search(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]", text):
        raise BadInput(f"{what} holds a control character or is not valid text. Type it again.")
