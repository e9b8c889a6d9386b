"""Files that ship with Deskhand."""

import functools
import re
import tomllib
from importlib import resources


@functools.cache
def vocabulary(name: str) -> re.Pattern[str]:
    """Matches any entry of a list in `vocabulary.toml`, as whole words in any letter case."""
    lists = tomllib.loads(resources.files(__name__).joinpath("vocabulary.toml").read_text("utf-8"))
    entries = (re.escape(entry).replace("'", "['’]").replace(r"\ ", r"\s*") for entry in lists[name])
    return re.compile(rf"(?<!\w)(?:{'|'.join(entries)})(?!\w)", re.IGNORECASE)
