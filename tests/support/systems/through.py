"""Passes a stored tree through the back end of Windows or macOS, with a stand-in for the system."""

import dataclasses
import functools

from msgspec.structs import replace

from deskhand.desktop.portable.space import Space
from deskhand.desktop.portable.tree_reader import TreeReader
from deskhand.task.display.frame import Window
from support.systems import ax, uia

SYSTEMS = {"windows": uia, "macos": ax}
SPACE = Space((0, 0), 1)


@functools.lru_cache(64)
def tree_through(system, tree):
    if not tree:
        return ()
    stand_in = SYSTEMS[system]
    reader = TreeReader(stand_in.calls_on(stand_in.element_of(tree)))
    read = reader.read(Window(1, "app", tree[0].name, "main", tree[0].box), SPACE).tree
    # The stored handles are kept, as a frame also names the part that was pointed at.
    handles = {str(hash(ax.AxElement("", handle=part.handle))): part.handle for part in tree}
    return tuple(replace(part, handle=handles.get(part.handle, part.handle)) for part in read)


def moment_through(system, moment):
    def converted(frame):
        return dataclasses.replace(frame, trees={one: tree_through(system, tree) for one, tree in frame.trees.items()})

    return dataclasses.replace(moment, views=tuple(map(converted, moment.views)))
