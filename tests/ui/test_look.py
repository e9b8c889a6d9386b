import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.ui import prefs, words
from deskhand.ui.cursor import CURSOR_BLUE, WHITE
from deskhand.ui.kit.buttons import KINDS
from deskhand.ui.kit.surfaces import SHEEN
from deskhand.ui.look import Look
from deskhand_resources import themes


def over(below, *colours):
    for colour in colours:
        *rgb, alpha = colour if isinstance(colour, tuple) else colour.getRgbF()
        below = below * (1 - alpha) + np.array(rgb) * alpha
    return below


def contrast(ink, ground):
    def luminance(rgb):
        return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722] + 0.05

    ratio = luminance(over(0, ink)) / luminance(ground)
    return np.maximum(ratio, 1 / ratio).min()


@pytest.mark.parametrize(("theme", "teaching"), [*itertools.product(themes(), (False, True))])
def test_text_has_a_contrast_of_4_5_everywhere_on_the_glass(theme, teaching):
    look = Look(theme)
    colour, image = look.colour, look.backdrop(teaching)
    backdrop = np.array(image.constBits()).reshape(-1, 4)[:, 2::-1] / 255
    panes = backdrop.reshape(200, 320, 3)[16:, 8:-8].reshape(-1, 3)  # under the bar, within the margins
    for layers in ((), (colour("card"),), (colour("card"), colour("hover"))):  # the bar's buttons
        assert contrast(colour("text"), over(backdrop, *layers)) >= 4.5
    for ground in (over(panes, colour("glass"), (1, 1, 1, SHEEN)), over(panes, colour("solid"), (1, 1, 1, SHEEN))):
        for layers in ((), (colour("card"),), (colour("card"), colour("hover")), (colour("card"), colour("well"))):
            for ink in ("text", "muted", "good", "warn"):
                assert contrast(colour(ink), over(ground, *layers)) >= 4.5, (ink, len(layers))
    for fill, ink in (KINDS[kind] for kind in ("accent", "danger", "teach")):
        assert contrast(colour(ink), over(0, colour(fill))) >= 4.5
    assert contrast(WHITE, over(0, CURSOR_BLUE)) >= 4.5


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ('There is no task "x". `deskhand list` shows those that there are.', 'There is no task "x".'),
        (
            "It cannot be taken back, so I need your OK: deskhand continue --run 3 --yes",
            "It cannot be taken back, so I need your OK.",
        ),
        ("I did nothing. Approve it with --yes.", "I did nothing."),
    ],
)
def test_advice_for_a_terminal_is_left_out(message, shown):
    assert words.plain(message) == shown


@given(content=st.binary(max_size=40) | st.sampled_from([b'{"text_size": 900}', b'{"prompt_hotkey": "a"}', b"[]"]))
def test_damaged_preferences_are_put_aside_and_named(tmp_path_factory, content):
    (folder := tmp_path_factory.mktemp("prefs")).joinpath(prefs.FILE).write_bytes(content)
    loaded, problem = prefs.load(folder)
    assert loaded == prefs.Prefs()
    assert content.strip() == b"{}" or (
        "damaged" in problem and (folder / "window.json.damaged").read_bytes() == content
    )
