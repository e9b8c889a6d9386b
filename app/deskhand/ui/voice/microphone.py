"""Records from the microphone into memory."""

import io
import threading
import wave

from deskhand.task.errors import DeskhandError
from deskhand.ui.language import tr

LONGEST_SECONDS = 59
BLOCKS_A_SECOND = 20


def record(until: threading.Event, opened: threading.Event) -> bytes:
    """Returns a WAV file. It blocks, and the microphone is open only meanwhile."""
    try:
        import sounddevice
    except OSError as error:
        raise DeskhandError(tr("I cannot use a microphone without PortAudio. Run the installer again.")) from error
    blocks: list[bytes] = []
    try:
        # PortAudio lists the devices once, and a microphone may have been plugged in since.
        sounddevice._terminate()
        sounddevice._initialize()
        with sounddevice.RawInputStream(channels=1, dtype="int16") as stream:
            rate = round(stream.samplerate)
            opened.set()
            while not until.is_set() and len(blocks) < LONGEST_SECONDS * BLOCKS_A_SECOND:
                blocks.append(bytes(stream.read(rate // BLOCKS_A_SECOND)[0]))
    except (sounddevice.PortAudioError, ValueError) as error:
        raise DeskhandError(tr("I find no microphone. Plug one in, or allow me to use it.")) from error
    with wave.open(content := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, rate, 0, "NONE", ""))
        sound.writeframes(b"".join(blocks))
    return content.getvalue()
