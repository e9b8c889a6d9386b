"""Sends questions to the chosen model, with a limited number of retries. Stop works in the middle of a request."""

import asyncio
import concurrent.futures
import re
import socket
import threading
import time
import urllib.request
from collections.abc import Awaitable, Callable
from dataclasses import replace
from urllib.parse import urlsplit

from deskhand.agent import reply
from deskhand.agent.models.exchanges import Answer, Question, Refusal, Trouble
from deskhand.agent.models.folder_model import FolderModel
from deskhand.agent.models.model_choice import ModelChoice
from deskhand.task.errors import DeskhandError, Stopped
from deskhand.task.events import Watcher

TRIES = 3
FIRST_REST = 1.0
TELL_EVERY = 10  # seconds, during a wait
# These limits are in tokens, and include those that a reasoning model spends on thinking. The second is for one more
# try after an answer was cut off.
ANSWER_TOKENS = (4096, 16_384)
# How servers say that a model takes no pictures at all. A picture that is too large or damaged is another matter.
_PICTURES, _UNSUPPORTED = r"(?:image|vision|multi-?modal)", r"(?:(?:not|n't|only|un) ?support|not (?:a|accept)\b)"
_NO_VISION = re.compile(
    rf"{_UNSUPPORTED}.{{0,40}}{_PICTURES}|{_PICTURES}.{{0,40}}{_UNSUPPORTED}|mmproj|text-only"
    r"|(?:support|required for) image input|unknown variant .image_url",
    re.IGNORECASE,
)
_ABOUT_ONE_PICTURE = re.compile(
    r"format|size|large|exceed|dimension|pixels|mime|media.type|decod|corrupt", re.IGNORECASE
)
KNOCK_SECONDS = 3.0
LONGEST_WAIT = 600.0  # in seconds, where no run sets a limit
# These estimates are used when a server reports no token counts.
CHARACTERS_A_TOKEN, TOKENS_A_PICTURE = 3, 1500
_MESSAGES: dict[Trouble, str] = {
    "down": "The model's server at {host} does not answer. Start it, or check its address.",
    "slow": "The model at {host} did not answer in time. Choose a faster one, or raise the setting model-timeout.",
    "busy": "The model at {host} is busy or over its rate limit{said}. Try again later.",
    "broken": "What {host} sends is no model's answer{said}. Check its address.",
    "cut_off": "The model's answer was cut off at its limit of length. Choose another model, or give it more context.",
    "declined": "The model at {host} declined to answer, under its rules on content. Teach me the task instead.",
    "unloaded": "The trained model did not run. It may be damaged, or too large for this computer's memory.",
    "key": "{host} did not accept the key{said}. Give it in Settings. In a terminal: deskhand model --key",
    "rejected": "{host} refused the request{said}. Check the model's name, and your account there.",
}


class ModelError(DeskhandError):
    """The model cannot be asked."""


class Model:
    def __init__(self, choice: ModelChoice, stop: threading.Event, watcher: Watcher = lambda event: None) -> None:
        self.choice, self._stop, self._tell = choice, stop, watcher
        self.tokens = 0
        self._takes_schema, self._most_tokens = True, ANSWER_TOKENS[0]
        self._own: FolderModel | None = None

    def knock(self) -> None:
        """Check that the server accepts connections, to fail fast before the slow libraries are loaded."""
        parts = urlsplit(self.choice.url)
        if self.choice.provider == "folder":
            if not self.choice.weights.is_dir():
                raise ModelError(f"{self.choice.url} holds no model that deskhand train has finished. Choose another.")
        elif self.choice.is_local or not urllib.request.getproxies():
            try:
                port = parts.port or (443 if parts.scheme == "https" else 80)
                socket.create_connection((parts.hostname, port), KNOCK_SECONDS).close()
            except (OSError, UnicodeError) as error:
                raise self._error(Refusal("down")) from error

    def ask(self, question: Question, seconds_left: Callable[[], float] = lambda: LONGEST_WAIT) -> str:
        tries = 0
        while True:
            question = question if self.choice.sees else replace(question, picture=b"")
            try:
                answer = self._once(question, min(self.choice.seconds, seconds_left()))
            except Refusal as refusal:
                if self._does_without(refusal, question):
                    continue
                rest = max(refusal.rest, FIRST_REST * 2**tries)
                tries += not refusal.rest  # a server that names its wait is obeyed for as long as the run has time
                if tries == TRIES or refusal.trouble not in ("slow", "busy", "broken") or rest >= seconds_left():
                    raise self._error(refusal) from refusal
                self._rest(rest, "The model is busy" if refusal.trouble == "busy" else "The model did not answer")
            else:
                characters = len(question.instructions) + len(question.text) + len(answer.text)
                self.tokens += answer.tokens or (
                    characters // CHARACTERS_A_TOKEN + TOKENS_A_PICTURE * bool(question.picture)
                )
                if answer.finish == "content_filter":
                    raise self._error(Refusal("declined"))
                if answer.finish != "length":
                    return answer.text
                if self._most_tokens == ANSWER_TOKENS[-1]:
                    raise self._error(Refusal("cut_off"))
                self._most_tokens = ANSWER_TOKENS[-1]

    def _rest(self, seconds: float, why: str) -> None:
        while seconds > 0:
            self._tell({"event": "waiting", "message": f"{why}. I ask again in {seconds:.0f} s."})
            self._heed(min(seconds, TELL_EVERY))
            seconds -= TELL_EVERY

    def _does_without(self, refusal: Refusal, question: Question) -> bool:
        """Drop the picture or the schema if the server refused it, and return whether to try again."""
        if refusal.trouble not in ("rejected", "busy"):
            return False
        if question.picture and _NO_VISION.search(refusal.said) and not _ABOUT_ONE_PICTURE.search(refusal.said):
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
            task = asyncio.ensure_future(self._request(question, seconds))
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

    def _request(self, question: Question, seconds: float) -> Awaitable[Answer]:
        if self.choice.provider == "folder":
            if not (self._own and self._own.is_running):
                self._own = FolderModel(self.choice.weights)
            return self._own.request(question)
        from deskhand.agent.models import providers

        shape = reply.schema() if self._takes_schema else None
        return providers.request(self.choice, question, shape, seconds, self._most_tokens)

    def _heed(self, seconds: float) -> None:
        if self._stop.wait(seconds):
            raise Stopped("You stopped the run.")

    def _error(self, refusal: Refusal) -> ModelError:
        said = refusal.said.replace(self.choice.key, "•••") if self.choice.key else refusal.said
        said = " ".join("".join(c if c.isprintable() else " " for c in said[:200]).split())
        message = _MESSAGES[refusal.trouble].format(host=self.choice.host, said=f" ({said})" * bool(said))
        return ModelError(message + f" It asks for a wait of {refusal.rest:.0f} s." * bool(refusal.rest))
