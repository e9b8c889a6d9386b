"""GNOME's compositor without a monitor, with PipeWire and the real portals, on a session bus of its own."""

import os
import subprocess
import tempfile
import threading

from jeepney import DBusAddress, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from deskhand.desktop.atspi.bus import Bus, attribute, method
from deskhand.desktop.atspi.reader import REGISTRY
from support.display import end, wait_for

PROGRAMS = (
    "/usr/bin/mutter",
    "/usr/bin/wireplumber",
    "/usr/libexec/xdg-desktop-portal-gnome",
    "/usr/bin/gst-launch-1.0",
)
LEFT_SHIFT = 42


class Compositor:
    def __init__(self, home):
        self.home, self.processes, self._runtime = home, [], tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.env = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", "GSETTINGS_BACKEND": "memory"}
        self.env |= {
            "XDG_RUNTIME_DIR": self._runtime.name,
            "XDG_CURRENT_DESKTOP": "GNOME",
            "ACCESSIBILITY_ENABLED": "1",
        }
        self.env |= {"XDG_SESSION_TYPE": "wayland", "WAYLAND_DISPLAY": "wayland-0", "GSK_RENDERER": "cairo"}
        bus = self.start("dbus-daemon", "--session", "--print-address", stdout=subprocess.PIPE)
        self.env["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
        self._serve("org.a11y.Bus", "/usr/libexec/at-spi-bus-launcher", "--launch-immediately", "--a11y=1")
        self.start("pipewire")
        wait_for(lambda: os.path.exists(f"{self._runtime.name}/pipewire-0"), "PipeWire")  # noqa: PTH110
        self.start("wireplumber")
        headless = "--headless", "--wayland", "--no-x11", "--virtual-monitor", "1280x800"
        self._serve("org.gnome.Mutter.RemoteDesktop", "mutter", *headless)
        self._plug_in_a_keyboard()
        self._serve("org.freedesktop.impl.portal.desktop.gnome", "/usr/libexec/xdg-desktop-portal-gnome")
        self._serve("org.freedesktop.portal.Desktop", "/usr/libexec/xdg-desktop-portal")

    def start(self, *command, stdout=subprocess.DEVNULL):
        quiet = {"stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, env=self.env, stdout=stdout, text=True, start_new_session=True, **quiet)
        self.processes.append(process)
        return process

    def _ask_bus(self, *words):
        command = ["dbus-send", "--session", "--print-reply=literal", *words]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout.strip()

    def _serve(self, name, *command):
        self.start(*command)
        question = "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.NameHasOwner", f"string:{name}"
        wait_for(lambda: "true" in self._ask_bus(*question), name)

    def _plug_in_a_keyboard(self):
        """Without one, no window ever has the focus."""

        def call(path, interface, *what):
            address = DBusAddress(path, name, interface)
            return unwrap_msg(self._bus.send_and_get_reply(new_method_call(address, *what)))

        self._bus, name = open_dbus_connection(self.env["DBUS_SESSION_BUS_ADDRESS"]), "org.gnome.Mutter.RemoteDesktop"
        [session] = call("/org/gnome/Mutter/RemoteDesktop", name, "CreateSession")
        call(session, f"{name}.Session", "Start")
        for down in (True, False):
            call(session, f"{name}.Session", "NotifyKeyboardKeycode", "ub", (LEFT_SHIFT, down))
        call(session, f"{name}.Session", "NotifyPointerMotionRelative", "dd", (1, 1))

    def answer_portal(self, *labels):
        """Works these controls of the portal's question when it comes, as a screen reader would."""

        def answer():
            bus = Bus(self._ask_bus("--dest=org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress"))
            for label in labels:
                control = wait_for(lambda label=label: _find(bus, label), label)
                bus.ask([method(control, "Action", "DoAction", "i", 0)])
                threading.Event().wait(2)  # a switch changes only once it has slid over
            bus.close()

        threading.Thread(target=answer, daemon=True).start()

    def close(self):
        self._bus.close()
        for process in reversed(self.processes):
            end(process)
        self._runtime.cleanup()


def _find(bus, label):
    applications = map(tuple, bus.ask([method(REGISTRY, "Accessible", "GetChildren")])[0])
    waiting = [one for one in applications if "portal" in (bus.ask([attribute(one, "Accessible", "Name")])[0] or "")]
    while waiting:
        part = waiting.pop()
        asked = attribute(part, "Accessible", "Name"), method(part, "Accessible", "GetRoleName")
        name, role, actions, children = bus.ask(
            [*asked, attribute(part, "Action", "NActions"), method(part, "Accessible", "GetChildren")]
        )
        if actions and role != "label" and (name or "").endswith(label):
            return part
        waiting += map(tuple, children or ())
    return None
