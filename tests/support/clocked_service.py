"""The service with a clock that the test sets: `python clocked_service.py FOLDER FILE`."""

import json
import sys
from pathlib import Path

from deskhand.service.api.server import serve
from deskhand.service.library.library import Library

library = Library(Path(sys.argv[1]), lambda: float(Path(sys.argv[2]).read_text()))
serve(library, "127.0.0.1", 0, lambda event: print(json.dumps(event), flush=True))
