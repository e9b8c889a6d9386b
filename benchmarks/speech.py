"""How many spoken requests give the right task and values at the first try, and how long hearing takes.

    .venv/bin/python benchmarks/speech.py [PIPER]

The voices are synthetic: two of eSpeak NG, and three of Piper if you name its program. Every other request has noise,
at 10 dB under the speech. Half of the names have been in earlier runs, and are hints; the others are new.
"""

import io
import itertools
import statistics
import subprocess
import sys
import tempfile
import time
import wave
from contextlib import closing
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

from deskhand.service.context import JobContext
from deskhand.service.jobs.dispatch import carry_out
from deskhand.service.jobs.job_requests import AskRequest
from deskhand.service.library.library import Library, as_json
from deskhand.service.library.settings import SPEECH_MODEL
from deskhand.service.speech.hearing import Listener
from deskhand.service.speech.spoken_words import as_typed, hints_for
from deskhand.task.errors import DeskhandError
from deskhand.task.run import Run

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.fakes.steps import task, typing

# Each task has its lesson's values, and five requests. A value is written "as spoken=as typed" where those differ.
TASKS = {
    "Change the city of {who} to {city}": [
        "Ana Lima|Porto", "Jon Berg|Graz", "Priya Nair|Leeds", "Tom Baker|Dublin", "Ana Lima|Madrid",
        "Sarah Collins|Oslo",
    ],
    "Check the balance of {who}": ["Wei Sato", "Priya Nair", "Michael Turner", "Jon Berg", "Emma Wilson", "Wei Sato"],
    "Add {count} boxes of {item} to the order": [
        "3|staples", "twelve=12|envelopes", "forty five=45|paper clips", "two=2|pencils", "one hundred=100|labels",
        "seven=7|staples",
    ],
    "Book a room for {who} on {day}": [
        "Ana Lima|4 March", "Marta Lind|the ninth of June=9 June", "David Clark|the twenty first of May=21 May",
        "Jon Berg|the third of April=3 April", "Laura Green|the fifteenth of October=15 October",
        "Wei Sato|the first of July=1 July",
    ],
    "Set the price of {item} to {price}": [
        "coffee|4.20", "green tea|three point seven five=3.75", "sugar|eighteen=18",
        "olive oil|twelve point nine five=12.95", "honey|sixty=60", "coffee|five point two five=5.25",
    ],
    "Send a reminder to {who}": [
        "Marta Lind", "Peter Hughes", "Priya Nair", "Karen White", "Marta Lind", "Robert King",
    ],
    "Close ticket {number}": [
        "4471", "five hundred and twelve=512", "eighty eight=88", "two thousand and six=2006", "nineteen=19",
        "seven hundred=700",
    ],
    "Put {item} on the shopping list": ["tea", "brown bread", "orange juice", "washing powder", "bananas", "cat food"],
}  # fmt: skip
KNOWN = ["Jon Berg", "Priya Nair", "Wei Sato", "Marta Lind", "Ana Lima", "Graz", "Leeds", "envelopes", "green tea"]
PIPER_VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")


def voices(piper):
    """Each is a command that takes its text on standard input, and lacks only the name of its file."""
    found = [["espeak-ng", "-v", name, "-s", "150", "--stdin", "-w"] for name in ("en-us", "en-gb+f3")]
    for name in PIPER_VOICES if piper else ():
        path = "/".join(["en", *name.split("-"), f"{name}.onnx"])
        hf_hub_download("rhasspy/piper-voices", f"{path}.json")
        found.append([piper, "--model", hf_hub_download("rhasspy/piper-voices", path), "--output_file"])
    return found


def sound_of(text, voice, file, noise):
    subprocess.run([*voice, file], input=text.encode(), check=True, capture_output=True)
    with wave.open(str(file)) as clean:
        shape, samples = clean.getparams(), np.frombuffer(clean.readframes(-1), np.int16).astype(float)
    samples += noise.normal(0, samples.std() / 10**0.5, len(samples)) if noise else 0
    with wave.open(content := io.BytesIO(), "wb") as noisy:
        noisy.setparams(shape)
        noisy.writeframes(samples.clip(-32768, 32767).astype(np.int16).tobytes())
    return content.getvalue()


def values_in(line, sentence, side):
    names = [part.partition("}")[0] for part in sentence.split("{")[1:]]
    return {name: value.split("=")[side] for name, value in zip(names, line.split("|"), strict=True)}


def planned(library, text):
    try:
        result = carry_out(library, AskRequest(text, dry_run=True), JobContext())
    except DeskhandError:
        return None
    return result["task"], {name: value.casefold() for name, value in result["values"].items()}


def main(folder, listener, piper=""):
    library, model, right = Library(folder), SPEECH_MODEL.default, []
    for number, (sentence, (lesson, *_)) in enumerate(TASKS.items()):
        values = values_in(lesson, sentence, -1)
        library.save(task(sentence, *(typing(f"{{{name}}}") for name in values), **values | {"name": f"task {number}"}))
    for value in KNOWN:
        library.store.begin_run("task 1", 1, "", as_json(Run("task 1", {"who": value}, "done")), "done")
    requests = [
        (f"task {n}", sentence, line) for n, (sentence, lines) in enumerate(TASKS.items()) for line in lines[1:]
    ]
    speakers, noises = itertools.cycle(voices(piper)), itertools.cycle([None, np.random.default_rng(1)])
    for (name, sentence, line), voice, noise in zip(requests, speakers, noises, strict=False):
        said = sentence.format(**values_in(line, sentence, 0))
        heard = as_typed(listener.hear(model, sound_of(said, voice, folder / "said.wav", noise), hints_for(library)))
        wanted = name, {slot: value.casefold() for slot, value in values_in(line, sentence, -1).items()}
        right.append(planned(library, heard) == wanted)
        if not right[-1]:
            print(f'{Path(voice[2]).stem}{", with noise" * bool(noise)}: "{said}" was heard as "{heard}"')
    print(f"{sum(right)} of {len(right)} right; without noise {sum(right[::2])}, and with it {sum(right[1::2])}")
    long = "Change the city of Sarah Collins to Dublin, and then check the balance of Michael Turner"
    sound, times = sound_of(long, voices("")[0], folder / "long.wav", None), []
    for _ in range(5):
        began = time.perf_counter()
        listener.hear(model, sound, hints_for(library))
        times.append(time.perf_counter() - began)
    print(f"{len(sound) / 2 / 22050:.1f} s of speech take {statistics.median(times):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, closing(Listener()) as whisper:
        main(Path(scratch), whisper, *sys.argv[1:])
