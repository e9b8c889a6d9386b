"""Says in plain words where the values of a file stand."""

from deskhand.task.model.papers import Paper, PaperField


def describe_paper(paper: Paper, needed: list[str]) -> list[str]:
    """Describe the newest layout."""
    layout = paper.layouts[-1]
    found = [f"{{{one.name}}} is {_place_of(one)}" for one in layout.fields if one.name in needed]
    table = layout.table
    return (
        found + [f'{{{one.name}}} is in the column "{table.headings[one.index]}"' for one in table.columns]
        if table
        else found
    )


def _place_of(field: PaperField) -> str:
    spot = field.spots[0]
    if spot.way == "itself":
        return f'"{spot.label}", which the file must have'
    if spot.way == "placed":
        return f'the {field.kind} in the place where "{field.example}" stood'
    if spot.way == "alone":
        return f"the {field.kind} that stands by itself"
    which = "" if spot.which == "only" else f"the {spot.which} "
    return f'the {field.kind} {"under" if spot.way == "under" else "after"} {which}"{spot.label}"'
