"""Records from the microphone until standard input closes. It is a process of its own, as a sound driver may crash.

It prints one line once the microphone is open, and a WAV file at the end.
"""

import io
import os
import sys
import threading
import time
import wave

LONGEST_SECONDS = 59
LATENCY = 0.4  # seconds; with a small buffer, a busy computer loses syllables


def _record() -> None:
    import sounddevice

    blocks: list[bytes] = []
    (waiting := threading.Thread(target=sys.stdin.read, daemon=True)).start()
    stream = sounddevice.RawInputStream(
        channels=1, dtype="int16", latency=LATENCY, callback=lambda block, *_: blocks.append(bytes(block))
    )
    stream.start()
    sys.stdout.buffer.write(b"open\n")
    sys.stdout.buffer.flush()
    waiting.join(LONGEST_SECONDS)
    time.sleep(LATENCY)
    with wave.open(content := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, round(stream.samplerate), 0, "NONE", ""))
        sound.writeframes(b"".join(blocks))
    sys.stdout.buffer.write(content.getvalue())
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    _record()
    os._exit(0)  # some drivers hang when they are closed in good order
