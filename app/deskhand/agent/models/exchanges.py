"""What is sent to a language model, and what comes back: an answer or a refusal."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Trouble = Literal["down", "slow", "busy", "broken", "key", "rejected", "cut_off", "declined", "unloaded"]


@dataclass(frozen=True)
class Question:
    instructions: str
    text: str
    picture: bytes = b""  # a PNG


class Answer(NamedTuple):
    text: str
    tokens: int
    finish: str = ""  # why the model stopped, such as "length" or "content_filter"


class Refusal(Exception):
    def __init__(self, trouble: Trouble, said: str = "", rest: float = 0) -> None:
        self.trouble, self.said, self.rest = trouble, said, rest
