"""The results as a table for the terminal, as JSON, and as a page with plots."""

import io
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import msgspec
from matplotlib.figure import Figure

from deskhand.bench.measurements import PICTURE, REPLAY, Results, pointing_figures, task_figures
from deskhand.task.errors import BadInput
from deskhand.task.tree import free_name
from deskhand_resources import path_of

PAGE, DATA = "report.html", "results.json"
_COLUMNS = {
    "targets": ("Targets", "d"),
    "tries": ("Tries", "d"),
    "hits": ("Hits", ".1%"),
    "within_10_px": ("Within 10 px", ".1%"),
    "mean_error": ("Error, px", ".1f"),
    "off_centre": ("Off centre, px", ".1f"),
    "wrong": ("Wrong", "d"),
    "median_ms": ("Median, ms", ".0f"),
    "trials": ("Trials", "d"),
    "success": ("Success", ".0%"),
    "actions": ("Actions", ".1f"),
    "tokens": ("Tokens", ",.0f"),
    "seconds": ("Seconds", ".1f"),
}
_COLOURS = {REPLAY: "#2a6fdb", PICTURE: "#9aa0a6"}
Figures = dict[tuple[str, str], dict[str, Any]]  # by group and method


class ReportTable(NamedTuple):
    title: str
    figures: Figures
    plotted: str = ""

    @property
    def rows(self) -> list[list[str]]:
        names = list(next(iter(self.figures.values())))
        return [["", "", *(_COLUMNS[name][0] for name in names)]] + [
            [*key, *("–" if found[name] is None else format(found[name], _COLUMNS[name][1]) for name in names)]
            for key, found in self.figures.items()
        ]


def free_folder(wanted: Path | None) -> Path:
    """Choose the report's folder and check it now, because the measuring takes minutes."""
    folder = wanted or Path(free_name("deskhand-bench", (path.name for path in Path().iterdir())))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if (folder / PAGE).exists() or (folder / DATA).exists():
            raise BadInput(f"{folder} holds a report already. Name another folder with --out.")
        folder.rmdir() if not any(folder.iterdir()) and not wanted else None
    except OSError as error:
        raise BadInput(f"I cannot write to {folder}: {error.strerror}. Name another folder with --out.") from error
    return folder


def _grouped(rows: list[Any], by: str, figures: Callable[[list[Any]], dict[str, Any]]) -> Figures:
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, by) if by else "All", row.method].append(row)
    order = list(dict.fromkeys(group for group, _ in groups))
    return {key: figures(groups[key]) for key in sorted(groups, key=lambda key: order.index(key[0]))}


def _tables(results: Results) -> list[ReportTable]:
    tables = [
        ReportTable("Pointing", _grouped(results.pointing, "", pointing_figures)),
        ReportTable("Pointing, by change", _grouped(results.pointing, "look", pointing_figures), "hits"),
        ReportTable("Pointing, by application", _grouped(results.pointing, "program", pointing_figures), "hits"),
        ReportTable("Whole tasks", _grouped(results.tasks, "", task_figures)),
        ReportTable("Each task", _grouped(results.tasks, "task", task_figures), "seconds"),
    ]
    return [table for table in tables if table.figures]


def summary(results: Results) -> dict[str, Any]:
    parts = (("pointing", results.pointing, pointing_figures), ("tasks", results.tasks, task_figures))
    return {
        name: {method: found for (_, method), found in _grouped(rows, "", sums).items()} for name, rows, sums in parts
    }


def has_wrong(results: Results) -> bool:
    return any(one.outcome == "wrong" and one.method == REPLAY for one in results.tries)


def as_text(results: Results) -> list[str]:
    lines = []
    for table in _tables(results):
        widths = [max(map(len, column)) for column in zip(*table.rows, strict=True)]
        lines += ["", table.title]
        for row in table.rows:
            cells = (cell.ljust(widths[n]) if n < 2 else cell.rjust(widths[n]) for n, cell in enumerate(row))
            lines.append("  ".join(cells))
    return lines + [f"Left out: {why}" for why in results.left_out]


def write(folder: Path, results: Results) -> None:
    misses = [one for one in results.tries if one.outcome != "right" and one.method != PICTURE]
    pages = jinja2.Environment(autoescape=True, loader=jinja2.FileSystemLoader(path_of("bench")))
    tables = [(table, _plot(table) if table.plotted else "") for table in _tables(results)]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / DATA).write_bytes(msgspec.json.encode({"summary": summary(results)} | msgspec.to_builtins(results)))
        (folder / PAGE).write_text(
            pages.get_template(PAGE).render(results=results, tables=tables, misses=misses), "utf-8"
        )
    except OSError as error:
        raise BadInput(f"I cannot write to {folder}: {error.strerror}. Name another folder with --out.") from error


def _plot(table: ReportTable) -> str:
    groups, methods = (list(dict.fromkeys(key[side] for key in table.figures)) for side in (0, 1))
    title, form = _COLUMNS[table.plotted]
    axes = (figure := Figure((8, 0.7 + 0.24 * len(groups) * (len(methods) + 0.6)), layout="constrained")).subplots()
    for number, method in enumerate(methods):
        found = {
            n: table.figures[group, method][table.plotted]
            for n, group in enumerate(groups)
            if (group, method) in table.figures
        }
        height = 0.8 / len(methods)
        places = [n - 0.4 + (number + 0.5) * height for n in found]
        bars = axes.barh(
            places, list(found.values()), 0.9 * height, color=_COLOURS.get(method, "#e8871e"), label=_plain(method)
        )
        axes.bar_label(bars, [format(value, form) for value in found.values()], padding=3, fontsize=8)
    axes.set(yticks=range(len(groups)), yticklabels=[*map(_plain, groups)], xticks=[], title=title, xmargin=0.08)
    axes.invert_yaxis()
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(picture := io.StringIO(), format="svg", metadata={"Creator": None, "Date": None})
    return picture.getvalue()


def _plain(name: str) -> str:
    return name.replace("$", r"\$")  # otherwise matplotlib would read it as a formula
