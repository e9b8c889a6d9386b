"""Steers a run through the loops, conditions and called tasks of its task."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Protocol

from deskhand.replay.jobs import branching
from deskhand.replay.jobs.row_loop import LoopHost, LoopOptions, RowLoop
from deskhand.replay.start import Starts
from deskhand.task.errors import Stuck
from deskhand.task.model.tasks import Do, Each, If, Maybe, Part
from deskhand.task.plan import Guide, Visit, key_of
from deskhand.task.run import Path
from deskhand.task.wording import describe_block


class GuideHost(LoopHost, Protocol):
    starts: Starts
    first: int  # the index in the plan of the first step that is still to be done

    def target_shows(self, optional: list[Visit]) -> bool: ...


class RunGuide(Guide):
    def __init__(self, host: GuideHost, options: LoopOptions, earlier: Callable[[], Mapping[str, str]]) -> None:
        self._host, self._options, self._earlier = host, options, earlier
        self.loops: list[RowLoop] = []  # those that the run is in, the innermost last
        self._known: dict[Path, RowLoop] = {}

    def is_called_for(self, optional: Maybe, visits: list[Visit]) -> bool:
        if self._host.plan.index[visits[0].path] < self._host.first:  # it was decided before the run stopped
            return True
        if optional.first_row:
            return not self.loops or self.loops[-1].is_at_first_row
        return self._host.target_shows(visits)

    def branches(self, block: If, path: Path) -> Iterable[tuple[Part, ...]]:
        host, run, key = self._host, self._host.run, key_of(path)
        if not block.conditions:
            return [block.steps]
        if key not in run.branches:
            if host.first > host.plan.spans[path].start:  # the run left this row before it came to the condition
                return ()
            host.move_to(host.plan.spans[path].start)
            with host.traced(describe_block(block, host.values), path) as trace:
                holds, trace.evidence = branching.decide(block, host.hands, self._earlier)
                fact = trace.evidence[:1].upper() + trace.evidence[1:]
                if block.untaught == ("steps" if holds else "otherwise"):
                    raise Stuck(
                        f"{fact}, and no lesson has shown me what to do then. Teach the task again in this case."
                    )
            run.branches[key] = holds
            is_idle = not (block.steps if holds else block.otherwise) and bool(block.steps or block.otherwise)
            run.notes += [] if self.loops else [f"{fact}{', so I did nothing' * is_idle}."]
        return [block.steps if run.branches[key] else block.otherwise]

    def rounds(self, block: Each | Do, path: Path) -> Iterator[None]:
        host, span = self._host, self._host.plan.spans[path]
        if isinstance(block, Do):
            if is_fresh := host.first <= span.start and not host.run.is_at_a_step:
                host.starts.begin_task(block.starts, span)
            yield
            if is_fresh:
                host.starts.close()
            return
        if path not in self._known:
            self._known[path] = RowLoop(block, path, span, host.plan.steps[span.start : span.stop], host, self._options)
        loop = self._known[path]
        if loop.state is None and host.first >= span.stop:
            return
        self.loops.append(loop)
        try:
            loop.restore()
            yield from loop.rounds()
        finally:
            self.loops.pop()
