"""Spells out the actions of one turn, which may be several, and may be repeated for rows."""

from msgspec.structs import replace

from deskhand.agent.reply import Deed, Mistake, Reply

THE_ROW = "same"
_IN_A_BATCH = ("click", "type", "press", "read", "wait")


def deeds_of(reply: Reply) -> list[Deed]:
    if any(one.action == "press" and (one.row or (one is reply and reply.rows)) for one in (reply, *reply.then)):
        raise Mistake("A key goes to whatever is selected, and not to a row. Click in the row first.")
    if not reply.rows:
        return [reply, *reply.then]
    # The user approves a batch by its words, so these must say what is pressed.
    if any(one.action not in _IN_A_BATCH or one.item or one.x >= 0 or one.cell for one in (reply, *reply.then)):
        raise Mistake('With "rows", only click, type, press, read and wait, and point by "label".')
    if len(set(reply.rows)) < len(reply.rows) or any(one.row not in ("", THE_ROW) for one in reply.then):
        raise Mistake(f'Name each row once. A later action is in the same row if its "row" is "{THE_ROW}".')
    return [
        replace(one, row=row) if one is reply or one.row else one for row in reply.rows for one in (reply, *reply.then)
    ]


def in_words(deed: Deed) -> str:
    """Describe an action without the number of its item, which means something else in each turn."""
    what = " into ".join(f'"{text}"' for text in (deed.text * (deed.action != "read"), deed.label) if text)
    return " ".join(
        filter(None, [deed.action.capitalize(), deed.keys, what, f'in the row of "{deed.row}"' * bool(deed.row)])
    )
