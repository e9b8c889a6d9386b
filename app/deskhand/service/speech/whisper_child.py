"""The process that holds Whisper: `python -m deskhand.service.speech.whisper_child MODEL`.

Each line that comes in is a JSON object with a sound and its hints. A line that goes out has progress or a reply.
"""

import base64
import io
import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from tqdm import tqdm

from deskhand.service.speech.hearing import folder_for

LONGEST_SECONDS, RATE = 60, 16_000
MOST_TOKENS, MOST_REPETITION = 160, 2.0  # for each 30 seconds; the second is how well the text can be compressed
_ORIGINAL = "model.safetensors"


def _send(**reply: object) -> None:
    print(json.dumps(reply), file=sys.__stdout__, flush=True)


class _Progress(tqdm):  # type: ignore[type-arg]
    def __init__(self, *arguments: Any, total: int | None = None, **_: Any) -> None:
        super().__init__(total=total, file=io.StringIO())

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        _send(share=0.9 * self.n / (self.total or 1))  # the rest is the conversion


def _prepared(model: str, folder: Path) -> str:
    """Returns a folder with the model in CTranslate2's format. One in the original format is converted once."""
    if (Path(model) / "model.bin").exists():
        return model
    if not folder.exists():
        _send(share=0)
        folder.parent.mkdir(parents=True, exist_ok=True)
        from huggingface_hub import hf_hub_download

        draft = folder.with_suffix(f".{os.getpid()}")
        if "faster-whisper" in model:
            from faster_whisper import download_model

            download_model(model, str(draft))
        else:
            from ctranslate2.converters import TransformersConverter

            if not Path(model).is_dir():
                hf_hub_download(model, _ORIGINAL, tqdm_class=_Progress)
            converter = TransformersConverter(model, copy_files=["tokenizer.json", "preprocessor_config.json"])
            converter.convert(str(draft), quantization="int8", force=True)
        shutil.move(draft, folder)
    return str(folder)


def _heard(whisper: Any, sound: bytes, hints: str) -> dict[str, str]:
    from faster_whisper import decode_audio
    from faster_whisper.vad import get_speech_timestamps

    try:
        samples = decode_audio(io.BytesIO(sound), RATE)
    except Exception:  # the decoder has an error for each way in which a file can be wrong
        return {"refusal": "That is no sound that I can play. Give a WAV, MP3, Ogg or M4A file."}
    if len(samples) > LONGEST_SECONDS * RATE:
        return {"refusal": f"That is longer than {LONGEST_SECONDS} seconds. Say it more briefly."}
    if not get_speech_timestamps(samples):  # given silence, Whisper would say the hints back
        return {"text": ""}
    for prompt in (hints, None):  # unclear speech can make it say a hint over and over
        options = {"beam_size": 3, "temperature": 0, "max_new_tokens": MOST_TOKENS, "initial_prompt": prompt}
        parts = list(whisper.transcribe(np.pad(samples, RATE // 4), "en", **options)[0])
        if all(part.compression_ratio < MOST_REPETITION for part in parts):
            return {"text": " ".join(part.text.strip() for part in parts)}
    return {"text": ""}


def main(model: str) -> None:
    sys.stdout = sys.stderr
    try:
        from faster_whisper import WhisperModel

        threads = psutil.cpu_count(logical=False) or 2
        whisper = WhisperModel(
            _prepared(model, folder_for(model)), "cpu", compute_type="int8", cpu_threads=min(threads, 4)
        )
    except Exception as error:  # the hub, the converter and the loader each have their own
        why = str(error).partition("\n")[0][:150]
        _send(error=f"I could not get the speech model {model} ({why}). Check your connection, and try again.")
        return
    _send(share=1)
    for line in sys.stdin:
        asked = json.loads(line)
        _send(**_heard(whisper, base64.b64decode(asked["sound"]), asked["hints"]))


if __name__ == "__main__":
    main(*sys.argv[1:])
