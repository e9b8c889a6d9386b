"""Takes the manual's pictures of the page: page_screenshots.py [FOLDER]. With a folder, it saves every view there."""

import sys
import tempfile
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.apps.studio import taught_to_post, teach_count
from support.companion import DESKTOP, PHONE, Device, chromium
from support.service import MORNING

IMAGES = Path(__file__).parent / "images"
IN_THE_MANUAL = ("light-phone-tasks", "dark-phone-question", "dark-phone-waiting")


def photograph(served, browser, folder):
    kinds = {"phone": PHONE | {"device_scale_factor": 1}, "desktop": DESKTOP}
    devices = {
        f"{scheme}-{name}": Device(browser, kind, color_scheme=scheme)
        for scheme in ("dark", "light")
        for name, kind in kinds.items()
    }
    first = devices["dark-phone"]

    def show(view, place=""):
        for device in devices.values() if place else ():
            device.page.goto(f"{served.url}/page/#{place}")
        first.page.wait_for_timeout(2500)
        for name, device in devices.items():
            device.page.screenshot(path=folder / f"{name}-{view}.png")
            if device.is_too_wide():
                print(f"{name}-{view} is too wide")

    show("unpaired", "tasks")
    for device in devices.values():
        device.pair(served)
    show("tasks")
    first.ask("Post Summer fair")
    first.sees("A question")
    show("question", "desktop")
    first.press("Yes")
    first.sees("Done")
    first.press("Take over")
    show("taken-over")
    first.press("Hand back")
    served.set_clock(MORNING + 3600)
    first.sees("I need your OK")
    show("waiting", "run/3")
    for place in ("schedules", "history", "run/1"):
        show(place.replace("/", "-"), place)
    show("tasks-with-help", "tasks")
    for device in devices.values():
        device.page.get_by_role("button", name="Post headline").click()
    show("values")


def main():
    with tempfile.TemporaryDirectory() as scratch, taught_to_post() as (served, studio), chromium() as browser:
        teach_count(served, studio)
        served.client.ask("Check the subscriber count").wait()
        served.client.schedule("post", "every day at 8", {"headline": "Good morning"}, zone="UTC").wait()
        photograph(served, browser, folder := Path(sys.argv[1] if sys.argv[1:] else scratch))
        strip = Image.new("RGBA", (380 * len(IN_THE_MANUAL) - 20, 740))
        for index, name in enumerate(IN_THE_MANUAL):
            strip.paste(Image.open(folder / f"{name}.png"), (380 * index, 0))
        strip.save(IMAGES / "phone.png", optimize=True)


if __name__ == "__main__":
    main()
