"""Hard spreadsheets: what a reading or a refusal costs beside an ordinary file, and how well encodings are told.

.venv/bin/python benchmarks/sheets.py [sizes|encodings ...]

`encodings` needs the package Faker, for its lists of names.
"""

import contextlib
import io
import re
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

import openpyxl

from deskhand.papers.sheets.rows import rows_in
from deskhand.service.batches.sheet_questions import SheetQuestions
from deskhand.task.errors import Stuck

LOCALES = {
    "cp1252": "de_DE fr_FR es_ES pt_BR sv_SE da_DK it_IT nl_NL no_NO fi_FI",
    "cp1250": "pl_PL cs_CZ hu_HU hr_HR sl_SI sk_SK",
    "cp1257": "lt_LT lv_LV et_EE",
    "mac_roman": "de_DE fr_FR es_ES",
    "cp1251": "ru_RU uk_UA",
    "cp1253": "el_GR",
    "cp1254": "tr_TR",
    "shift_jis": "ja_JP",
    "gbk": "zh_CN",
    "cp949": "ko_KR",
}
READ_ONE = """
import re, sys, time
from pathlib import Path
from deskhand.service.batches.sheet_questions import SheetQuestions
from deskhand.papers.sheets.rows import rows_in
from deskhand.task.errors import BadInput
started = time.perf_counter()
try:
    said = f"{len(rows_in(Path(sys.argv[1]), ['name'], (), SheetQuestions({}, [], None)).rows)} rows"
except BadInput:
    said = "refused"
peak = re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1]
print(time.perf_counter() - started, int(peak) >> 10, said)
"""


def workbook(rows):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for number in range(rows + 1):
        sheet.append([f"Person {number}", "Porto", number] if number else ["name", "city", "amount"])
    book.save(content := io.BytesIO())
    return content.getvalue()


def with_merged_columns(content):
    merges = "".join(f'<mergeCell ref="{column}1:{column}1048576"/>' for column in "EFGHIJ").encode()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(changed := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(b"</sheetData>", b"\\g<0><mergeCells>%s</mergeCells>" % merges, old.read(name)))
    return changed.getvalue()


def sizes():
    files = {
        "ordinary.xlsx": workbook(100),
        "six merged columns.xlsx": with_merged_columns(workbook(100)),
        "10,000 rows.xlsx": workbook(10_000),
        "100,000 rows.xlsx": workbook(100_000),
        "a header of 9 MB.csv": b"name," + b"column," * 1_300_000 + b"\nAna\n",
        "a header of 9 MB with accents.csv": "name,".encode("cp1252")
        + "größe,".encode("cp1252") * 1_500_000
        + b"\nAna\n",
    }
    with tempfile.TemporaryDirectory() as folder:
        first = None
        for name, content in files.items():
            (file := Path(folder, name)).write_bytes(content)
            printed = subprocess.run([sys.executable, "-c", READ_ONE, file], capture_output=True, text=True, check=True)
            seconds, megabytes, said = printed.stdout.split(maxsplit=2)
            first = first or float(seconds)
            print(f"{name}: {said.strip()} in {float(seconds):.2f} s ({float(seconds) / first:.1f}x), {megabytes} MB")


def name_lists():
    from faker import Faker

    for encoding, locales in LOCALES.items():
        for locale in locales.split():
            (names := Faker(locale)).seed_instance(2027)
            for count in (1, 2, 3, 5, 10, 30) * 4:
                yield encoding, [names.name() for _ in range(count)]


def encodings():
    outcomes = Counter()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "people.csv")
        for encoding, names in name_lists():
            text = "name,amount\r\n" + "".join(f'"{name}",12\r\n' for name in names)
            with contextlib.suppress(UnicodeEncodeError):
                if not text.isascii() and file.write_bytes(text.encode(encoding)):
                    outcomes[outcome_of(file, names)] += 1
    print(dict(outcomes))


def outcome_of(file, names):
    try:
        read = [row.values["name"] for row in rows_in(file, ["name"], (), SheetQuestions({}, [], None)).rows]
    except Stuck:
        return "asked"
    return "right" if read == names else f"misread, of {len(names)} names"


if __name__ == "__main__":
    for part in sys.argv[1:] or ["sizes", "encodings"]:
        {"sizes": sizes, "encodings": encodings}[part]()
