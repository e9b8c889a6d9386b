"""Carries the English rules of `task/risk.py` over to other languages, and writes `risk_weights.tsv`.

A translation of a label that commits commits too. So the rules mark the English labels of many applications, and a
logistic regression learns those marks from the translations. None of the applications in `tests/labels` is among them.
Run it on Debian after `installers/test.sh`: .venv/bin/python tools/train_risk.py FOLDER_FOR_DOWNLOADS
"""

import contextlib
import gettext
import math
import re
import subprocess
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from deskhand.task import risk
from deskhand_resources import path_of, risk_words

DEBIAN = """wordpress-l10n sympa python3-django-postorius kmymoney-common skrooge-common homebank-data kmail korganizer
nautilus-data gnome-software-common claws-mail-i18n pidgin-data phpmyadmin grisbi-common dolphin digikam-data gajim
gnome-control-center-data caja-common ldap-account-manager seahorse epiphany-browser-data"""
PYPI = """ckan django-allauth django-cms django-shop horizon mayan-edms mezzanine misago plone.app.locales pretalx shuup
weblate"""
LANGUAGES = "bg ca cs da de el es et fi fr hr hu it lt lv nb nl pl pt ro ru sk sl sr sv tr uk"
LONGEST_LABEL = 5  # words
# At the start of a label, these are nouns as often as verbs.
AMBIGUOUS = re.compile(
    r"(?:post|book|transfer|purchase|refund|trash|bin|share|empty|drop|issue|charge|sign|register)\b"
)
STRICTNESS, LEAST_WEIGHT = 1.5, 0.15


def download(folder: Path) -> None:
    subprocess.run(["apt-get", "download", *DEBIAN.split()], cwd=folder, check=True)
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", "--ignore-requires-python"]
    subprocess.run([*pip, *PYPI.split()], cwd=folder, check=True)
    for package in folder.glob("*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, package.with_suffix("")], check=True)
    for package in folder.glob("*.whl"):
        with zipfile.ZipFile(package) as wheel:
            wheel.extractall(package.with_suffix(""), [name for name in wheel.namelist() if name.endswith(".mo")])


def translations(folder: Path) -> Iterator[tuple[str, str]]:
    for file in sorted(folder.rglob("*.mo")):
        code = file.parents[1].name if file.parent.name == "LC_MESSAGES" else file.stem.rpartition("-")[2]
        if code.partition("_")[0] in LANGUAGES.split():
            messages = {}
            with file.open("rb") as catalogue, contextlib.suppress(OSError, ValueError):  # a few are damaged
                messages = gettext.GNUTranslations(catalogue)._catalog
            for english, translated in messages.items():
                if isinstance(english, str):
                    yield tuple(re.sub(r"[_&]", "", text) for text in (english.rpartition("\x04")[2], translated))


def commits(english: str) -> bool | None:
    """None for what is no label, or may be read in two ways."""
    words = risk.plain(english)
    if not 0 < len(words.split()) <= LONGEST_LABEL or re.search(r"[%{<?!:]|\w\.$", english):
        return None
    if risk.by_rules(english, "button") != "commits":
        return False
    verbs = ("deeds", "leading_deeds", "settling", "cancelling", "accepting")
    order = re.sub(r"^(?:yes|permanently|save and) ", "", words)
    is_order = any(risk_words(table).match(order) for table in verbs) and not re.search(r"\w\wed$", words)
    is_plain = not AMBIGUOUS.match(words) or bool(re.match(r"\w+ (?:the |this |trash|payment|order)", words))
    return True if is_order and is_plain else None


def main(folder: Path) -> None:
    if not folder.exists():
        folder.mkdir()
        download(folder)
    pairs = [(english, text) for english, text in translations(folder) if text != english]
    marks = {english: commits(english) for english in {english for english, _ in pairs}}
    counts = Counter((risk.plain(text), marks[english]) for english, text in pairs if marks[english] is not None)
    examples = sorted(counts)
    vectoriser = DictVectorizer()
    table = vectoriser.fit_transform(dict.fromkeys(risk.features(words), 1) for words, _ in examples)
    table.indices, table.indptr = table.indices.astype("int32"), table.indptr.astype("int32")
    model = LogisticRegression(C=STRICTNESS, l1_ratio=1, solver="liblinear", class_weight={True: 2}, random_state=0)
    model.fit(table, [mark for _, mark in examples], [1 + math.log(counts[one]) for one in examples])
    weights = {"": model.intercept_[0]} | dict(zip(vectoriser.feature_names_, model.coef_[0], strict=True))
    lines = [f"{name}\t{weight:.1f}\n" for name, weight in weights.items() if abs(weight) >= LEAST_WEIGHT]
    path_of("risk_weights.tsv").write_text("".join(lines), encoding="utf-8")
    print(f"{len(examples)} labels, of which {sum(mark for _, mark in examples)} commit; {len(lines)} weights")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
