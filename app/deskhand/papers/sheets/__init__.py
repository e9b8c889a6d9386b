"""Reads spreadsheets as people really save them, and writes the sheet of results."""

import os

# defusedxml's parser takes twice as long, and Python's own has refused XML bombs since Expat 2.4.
os.environ.setdefault("OPENPYXL_DEFUSEDXML", "False")
