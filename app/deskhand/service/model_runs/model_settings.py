"""Looks up the model that the user chose, with its key and its limits."""

import dataclasses
import os
import re
import threading
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING

from deskhand.agent.models.model_choice import ModelChoice, chosen
from deskhand.client.local import MODEL_VARIABLES
from deskhand.service.library import settings
from deskhand.service.library.library import Library
from deskhand.task.errors import BadInput, DeskhandError
from deskhand.task.reply_models import ModelTest

if TYPE_CHECKING:
    from deskhand.agent.limits import Limits
    from deskhand.agent.models.language_model import Model
    from deskhand.service.context import JobContext

# Keys are kept under this name, which no task can have, and under their server's host, so no other server gets them.
KEYS = "\tmodel"
HOW_TO_CHOOSE = "Choose one in Settings. In a terminal: deskhand settings model NAME"
TEST_SECONDS = 90


def choice_for(library: Library, variables: Mapping[str, str]) -> ModelChoice | None:
    """Returns the chosen model without its key, which is slow to fetch. `variables` are the client's environment."""
    name, url = (
        (variables.get(variable) or os.environ.get(variable) or setting.of(library)).strip()
        for variable, setting in zip(MODEL_VARIABLES, (settings.MODEL, settings.MODEL_URL), strict=False)
    )
    url = "" if url == "none" else url
    if name == "none":
        # A one-model server, such as llama.cpp, accepts any name. So an address in a variable is enough, but one that
        # was left in the settings is not.
        by_variable = [variables.get(variable) or os.environ.get(variable) for variable in MODEL_VARIABLES]
        if by_variable[0] or not (url and by_variable[1]):
            return None
        name = "default"
    choice = chosen(name, url, settings.MODEL_COORDINATES.of(library), settings.MODEL_PICTURES.of(library) == "yes")
    return dataclasses.replace(choice, seconds=int(settings.MODEL_TIMEOUT.of(library)))


def needed(library: Library, variables: Mapping[str, str]) -> ModelChoice:
    if choice := choice_for(library, variables):
        return choice
    raise BadInput(f"That needs a model. {HOW_TO_CHOOSE}")


def keep_key(library: Library, variables: Mapping[str, str], key: str) -> None:
    """Stores the model's key in the keyring. An empty key deletes it."""
    host = needed(library, variables).host
    if not key:
        library.secrets.delete(KEYS, host)
    elif not library.secrets.put(KEYS, host, _checked(key)):
        raise DeskhandError(f"No keyring took the key. Unlock your keyring, or put the key in {MODEL_VARIABLES[2]}.")


def _checked(key: str) -> str:
    if not re.fullmatch(r"[!-~]{0,4000}", key := key.strip()):
        raise BadInput("The model's key has a space or a character that no key has. Copy it again.")
    return key


def _with_key(library: Library, choice: ModelChoice, variables: Mapping[str, str]) -> ModelChoice:
    if choice.provider == "folder":
        return choice
    # The key in the service's environment must not go to a model or server that the client chose.
    own = "" if any(map(variables.get, MODEL_VARIABLES[:2])) else os.environ.get(MODEL_VARIABLES[2])
    key = variables.get(MODEL_VARIABLES[2]) or own or library.secrets.stored(KEYS, choice.host) or ""
    if not key and choice.provider != "compatible" and not choice.is_local:
        raise DeskhandError(f"{choice.host} needs a key. Give it in Settings. In a terminal: deskhand model --key")
    return dataclasses.replace(choice, key=_checked(key))


def model_for(library: Library, context: "JobContext") -> "Model":
    """Connects to the chosen model. Raises ModelError if its server is down."""
    from deskhand.agent.models.language_model import Model

    model = Model(_with_key(library, needed(library, context.model), context.model), context.stop, context.watcher)
    model.knock()
    return model


def announce(choice: ModelChoice, context: "JobContext") -> None:
    what = "Screenshots and the screen's text" if choice.sees else "The screen's words"
    where = "on this computer" if choice.is_local else f"at {choice.host}"
    context.watcher(
        {
            "event": "sending",
            "message": f"{what} go to {choice.name} {where}.",
            "host": choice.host,
            "leaves": not choice.is_local,
            "pictures": choice.sees,
        }
    )


def limits(library: Library) -> "Limits":
    from deskhand.agent.limits import Limits

    return Limits(
        *(int(one.of(library)) for one in (settings.MODEL_STEPS, settings.MODEL_SECONDS, settings.MODEL_TOKENS))
    )


def test(library: Library, variables: Mapping[str, str]) -> ModelTest:
    """Sends the model one real request, with a drawn picture and none of the user's data."""
    import cv2
    import numpy as np

    from deskhand.agent import prompt, reply
    from deskhand.agent.models.exchanges import Question
    from deskhand.agent.models.language_model import Model

    model = Model(_with_key(library, needed(library, variables), variables), threading.Event())
    model.knock()
    picture = cv2.putText(np.full((112, 224, 3), 255, np.uint8), "Hello", (60, 66), 0, 1.2, (0, 0, 0), 2)
    text = "# Request\nThis is a test of the connection. Finish at once, with the word in the picture as your text."
    started, png = time.monotonic(), cv2.imencode(".png", picture)[1].tobytes()
    answer = model.ask(Question(prompt.INSTRUCTIONS, text, png), lambda: started + TEST_SECONDS - time.monotonic())
    choice, seconds = model.choice, round(time.monotonic() - started, 1)
    try:
        reply.parse(answer)
    except reply.Mistake as mistake:
        raise DeskhandError(f"{choice.name} answers, but not as I need. {mistake} Choose another model.") from mistake
    takes = "pictures" if choice.sees else "text only"
    message = f"{choice.name} at {choice.host} answered in {seconds} s, and takes {takes}."
    return {
        "model": choice.name,
        "pictures": choice.sees,
        "seconds": seconds,
        "message": message,
        "provider": choice.provider,
        "url": choice.url,
        "coordinates": choice.coordinates,
    }
