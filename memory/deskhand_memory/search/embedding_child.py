"""The embedder's child process. It reads a JSON list of texts from each line, and answers with their vectors.

The model is downloaded if need be, and exported to ONNX once. One that cannot be exported runs on PyTorch.
"""

import base64
import contextlib
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from deskhand_memory.search import exported_model
from deskhand_memory.search.exported_model import ExportedModel

# Without a network the hub's client retries for over a minute, so it is asked one quick question first.
HUB_SECONDS = 8
BATCH = 64


def encoder(name: str, say: Callable[..., None]) -> Callable[[list[str]], Any]:
    os.environ |= {"HF_HUB_DISABLE_TELEMETRY": "1", "TRANSFORMERS_VERBOSITY": "error", "HF_HUB_VERBOSITY": "error"}
    if (folder := exported_model.folder_for(name)).is_dir():
        with contextlib.suppress(Exception):  # a damaged export is made again
            return ExportedModel(folder).encode
    model = load(name, say)
    say(message="Preparing the model, so that it loads quickly from now on.")
    with contextlib.suppress(Exception):  # PyTorch raises all kinds for a model that it cannot export
        exported_model.export(model, folder)
    return lambda texts: model.encode(texts, batch_size=BATCH, normalize_embeddings=True, show_progress_bar=False)


def load(name: str, say: Callable[..., None]) -> Any:
    import huggingface_hub as hub

    if Path(name).is_dir() or isinstance(hub.try_to_load_from_cache(name, "config.json"), str):
        try:
            return _model(name, local=True)
        except (OSError, ValueError):
            if Path(name).is_dir():
                raise
    try:
        hub.get_session().head(
            hub.hf_hub_url(name, "config.json"), timeout=HUB_SECONDS, follow_redirects=True
        ).raise_for_status()
    except Exception as error:
        raise OSError("it is not on this computer, and I could not download it") from error
    say(message=f"Downloading the model {name}. This happens once.")
    return _model(name, local=False)


def _model(name: str, local: bool) -> Any:
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    if local:
        logging.disable_progress_bar()
    return SentenceTransformer(name, device="cpu", local_files_only=local, trust_remote_code=False)


def main(name: str) -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # what libraries print must not pass for a reply

    def say(**reply: str) -> None:
        print(json.dumps(reply), file=replies, flush=True)

    try:
        encode = encoder(name, say)
        for line in sys.stdin:
            vectors = encode(json.loads(line))
            say(vectors=base64.b64encode(vectors.astype("float32").tobytes()).decode())
    except BrokenPipeError:
        pass
    except Exception as error:  # the libraries raise all kinds, and each means "no model"
        say(error=(str(error) or repr(error)).splitlines()[0].rstrip("."))


if __name__ == "__main__":
    main(sys.argv[1])
