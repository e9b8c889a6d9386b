"""Sends questions to the chosen model, with a limited number of retries. Stop works in the middle of a request."""

import asyncio
import concurrent.futures
import re
import socket
import threading
import time
import urllib.request
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urlsplit

from deskhand.agent import reply
from deskhand.agent.models.exchanges import Answer, Question, Refusal, Trouble
from deskhand.agent.models.model_choice import ModelChoice
from deskhand.task.errors import DeskhandError, Stopped
from deskhand.task.events import Watcher

TRIES = 3
FIRST_REST, LONGEST_REST = 1.0, 30.0
# A small model on a laptop's processor takes a minute or two for one picture.
REQUEST_SECONDS = 180.0
KNOCK_SECONDS = 3.0
# These estimates are used when a server reports no token counts.
CHARACTERS_A_TOKEN, TOKENS_A_PICTURE = 3, 1500
_MESSAGES: dict[Trouble, str] = {
    "down": "The model's server at {host} does not answer. Start it, or check its address.",
    "slow": "The model at {host} did not answer in time. Try again, or choose a faster one.",
    "busy": "The model at {host} is busy or over its rate limit{said}. Try again later.",
    "broken": "What {host} sends is no model's answer{said}. Check its address.",
    "key": "{host} did not accept the key{said}. Give it in Settings. In a terminal: deskhand model --key",
    "rejected": "{host} refused the request{said}. Check the model's name, and your account there.",
}


class ModelError(DeskhandError):
    """The model cannot be asked."""


class Model:
    def __init__(self, choice: ModelChoice, stop: threading.Event, watcher: Watcher = lambda event: None) -> None:
        self.choice, self._stop, self._tell = choice, stop, watcher
        self.tokens = 0
        self._takes_schema = True

    def knock(self) -> None:
        """Check that the server accepts connections, to fail fast before the slow libraries are loaded."""
        parts = urlsplit(self.choice.url)
        if self.choice.is_local or not urllib.request.getproxies():
            try:
                port = parts.port or (443 if parts.scheme == "https" else 80)
                socket.create_connection((parts.hostname, port), KNOCK_SECONDS).close()
            except (OSError, UnicodeError) as error:
                raise self._error(Refusal("down")) from error

    def ask(self, question: Question, seconds_left: Callable[[], float] = lambda: REQUEST_SECONDS) -> str:
        tries = 0
        while True:
            question = question if self.choice.sees else replace(question, picture=b"")
            try:
                answer = self._once(question, min(REQUEST_SECONDS, seconds_left()))
            except Refusal as refusal:
                if self._does_without(refusal, question):
                    continue
                rest = max(refusal.rest, FIRST_REST * 2**tries)
                tries += 1
                passes = refusal.trouble in ("slow", "busy", "broken") and rest < min(LONGEST_REST, seconds_left())
                if tries == TRIES or not passes:
                    raise self._error(refusal) from refusal
                self._tell({"event": "waiting", "message": f"The model did not answer. I ask again in {rest:.0f} s."})
                self._heed(rest)
            else:
                characters = len(question.instructions) + len(question.text) + len(answer.text)
                self.tokens += answer.tokens or (
                    characters // CHARACTERS_A_TOKEN + TOKENS_A_PICTURE * bool(question.picture)
                )
                return answer.text

    def _does_without(self, refusal: Refusal, question: Question) -> bool:
        """Drop the picture or the schema if the server refused it, and return whether to try again."""
        if refusal.trouble not in ("rejected", "busy"):
            return False
        if question.picture and re.search(r"image|vision|multimodal|mmproj", refusal.said, re.IGNORECASE):
            self.choice = replace(self.choice, sees=False)
            self._tell({"event": "warning", "message": "This model takes no pictures, so it goes by text alone."})
            return True
        if self._takes_schema and re.search(r"schema|_format|grammar|structured", refusal.said, re.IGNORECASE):
            self._takes_schema = False
            return True
        return False

    def _once(self, question: Question, seconds: float) -> Answer:
        """Make one request on a separate thread, so that not even importing the libraries can delay Stop."""
        deadline, given_up = time.monotonic() + seconds, threading.Event()
        result: concurrent.futures.Future[Answer] = concurrent.futures.Future()

        async def request() -> Answer:
            from deskhand.agent.models import providers

            shape = reply.schema() if self._takes_schema else None
            task = asyncio.ensure_future(providers.request(self.choice, question, shape, seconds))
            while not task.done():
                task.cancel() if given_up.is_set() else None  # this disconnects, so the server stops too
                await asyncio.wait([task], timeout=0.05)
            return task.result()

        def work() -> None:
            try:
                result.set_result(asyncio.run(request()))
            except BaseException as error:
                result.set_exception(error)

        threading.Thread(target=work, name="model", daemon=True).start()
        try:
            while not concurrent.futures.wait([result], 0.05).done:
                self._heed(0)
                if time.monotonic() > deadline:
                    raise Refusal("slow")
            return result.result()
        finally:
            given_up.set()

    def _heed(self, seconds: float) -> None:
        if self._stop.wait(seconds):
            raise Stopped("You stopped the run.")

    def _error(self, refusal: Refusal) -> ModelError:
        said = refusal.said.replace(self.choice.key, "•••") if self.choice.key else refusal.said
        said = " ".join("".join(c if c.isprintable() else " " for c in said[:200]).split())
        return ModelError(_MESSAGES[refusal.trouble].format(host=self.choice.host, said=f" ({said})" * bool(said)))
