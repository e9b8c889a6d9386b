"""A synthetic voice, and a virtual microphone for it to speak into."""

import subprocess

from support.display import wait_for


def spoken(text, file):
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "145", "-w", file, text], check=True)
    return file


def until_heard(speak, wanted):
    """A busy machine's sound server drops syllables, so this says it up to three times, as a person would."""
    heard = []
    while len(heard) < 3 and not (heard and heard[-1].endswith(wanted)):
        heard.append(speak())
    return heard[-1]


class VirtualMicrophone:
    """A PulseAudio server of its own, whose only source hears what is played."""

    def __init__(self, screen, folder):
        socket, self._folder = folder / "pulse", folder
        (settings := folder / "alsa.conf").write_text("pcm.!default { type pulse }\nctl.!default { type pulse }\n")
        self.env = {"PULSE_SERVER": f"unix:{socket}", "ALSA_CONFIG_PATH": str(settings)}
        modules = "module-null-sink norewinds=1", f"module-native-protocol-unix socket={socket} auth-anonymous=1"
        options = "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--log-level=0"
        screen.start(
            "pulseaudio", *options, *(f"--load={one}" for one in modules), PULSE_RUNTIME_PATH=str(folder / "run")
        )
        wait_for(socket.exists, "the sound server")

    def _call(self, *command):
        return subprocess.check_output([command[0], f"--server={self.env['PULSE_SERVER']}", *command[1:]], text=True)

    def say(self, text):
        self._call("paplay", spoken(text, self._folder / "said.wav"))

    @property
    def is_open(self):
        return bool(self._call("pactl", "list", "short", "source-outputs").strip())
