"""The benchmark's results, and the summary figures that are computed from them."""

import statistics
from typing import Any, Literal

from msgspec import Struct

REPLAY, PICTURE = "Deskhand", "PyAutoGUI locate"
NEAR = 10  # pixels
Outcome = Literal["right", "stopped", "wrong"]


class Pointing(Struct):
    """The result of one method looking for one target in one appearance of its window."""

    method: str
    program: str
    target: str
    look: str
    outcome: Outcome
    error: float | None  # pixels from where the taught click should land now
    off_centre: float | None  # pixels from the middle of the true box
    seconds: float


class Trial(Struct):
    method: str
    task: str
    look: str
    request: str
    outcome: Outcome
    actions: int
    tokens: int
    seconds: float
    message: str


class Results(Struct):
    machine: str
    pointing: list[Pointing] = []
    tasks: list[Trial] = []
    left_out: list[str] = []
    stopped: bool = False

    @property
    def tries(self) -> list[Pointing | Trial]:
        return [*self.pointing, *self.tasks]


def pointing_figures(tries: list[Pointing]) -> dict[str, Any]:
    """Summarise the tries. Errors are averaged over all clicks, wrong ones included.

    A try that stopped has no click, and counts as a miss in the hit rates.
    """
    clicks = [one for one in tries if one.error is not None]
    return {
        "targets": len({(one.program, one.target) for one in tries}),
        "tries": len(tries),
        "hits": sum(one.outcome == "right" for one in tries) / len(tries),
        "within_10_px": sum((one.error or 0) <= NEAR for one in clicks) / len(tries),
        "mean_error": statistics.mean(one.error or 0 for one in clicks) if clicks else None,
        "off_centre": statistics.mean(one.off_centre or 0 for one in clicks) if clicks else None,
        "wrong": sum(one.outcome == "wrong" for one in tries),
        "median_ms": 1000 * statistics.median(one.seconds for one in tries),
    }


def task_figures(trials: list[Trial]) -> dict[str, Any]:
    means = {name: statistics.mean(getattr(one, name) for one in trials) for name in ("actions", "tokens", "seconds")}
    right, wrong = (sum(one.outcome == outcome for one in trials) for outcome in ("right", "wrong"))
    return {"trials": len(trials), "success": right / len(trials), "wrong": wrong} | means
