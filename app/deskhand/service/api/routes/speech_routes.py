"""The routes that turn speech into text. They run nothing: the user sees the text, and then asks for it."""

from typing_extensions import TypedDict

from deskhand.client.transfers import LARGEST_SOUND
from deskhand.service.api.routing import route
from deskhand.service.library.library import Library
from deskhand.service.library.settings import SPEECH_MODEL
from deskhand.service.speech.hearing import Listener
from deskhand.task.errors import BadInput


class SpeechState(TypedDict):
    fetched: float  # the share of the model, from 0 to 1


class HeardText(TypedDict):
    text: str


@route("POST", "/speech/ready")
def get_ready(library: Library, listener: Listener) -> SpeechState:
    """Loads the speech model in the background, and returns the share that is `fetched`."""
    return {"fetched": listener.prepare(SPEECH_MODEL.of(library))}


@route("POST", "/speech", LARGEST_SOUND)
def hear(library: Library, listener: Listener, content: bytes) -> HeardText:
    """Returns the `text` of an uploaded sound."""
    from deskhand.service.speech.spoken_words import as_typed, hints_for

    if not (text := as_typed(listener.hear(SPEECH_MODEL.of(library), content, hints_for(library)))):
        raise BadInput("I heard no words. Speak up, or check that the microphone is not muted.")
    return {"text": text}
