"""Tells from words alone whether a text is a secret: by what it is called, or by how it is built."""

import difflib
import re

from deskhand_resources import vocabulary

# A shorter secret could occur in other text by chance.
SHORTEST_SECRET = 4
LONGEST_LABEL = 10  # words
LONGEST_WORD = 17  # letters; a longer one is taken for a code
# A text that was read from pixels still tells a secret if this share of the secret's characters is right.
MISREAD = 0.75
_KEY = re.compile(
    r"(?<![\w/])(?:gh[pousr]_|github_pat_|glpat-|[sr]k[-_](?:live|test|proj|ant)?|xox[abprs]-|hf_|npm_|AKIA|AIza)"
    r"[\w.-]*\d[\w.-]*(?<=[\w.-]{10})|\beyJ\w+\.\w+\.|-----BEGIN|otpauth://|://[^/\s:@]+:[^/\s@]+@|\b(?:pwd|password|token|secret|key)=\S"
)
_WORD_AND_DIGITS = re.compile(r"[a-z]{3}[-_.]?\d|\d[a-z]{3}")
_CODE = re.compile(rf"(?:\d[ -]?){{3}}|{_WORD_AND_DIGITS.pattern}|\w+(?:-\w+){{2}}")
_WHERE_IT_IS = re.compile(r"(?:kept|stored|written|saved) (?:at|in|on|under|with) ")
_STATEMENT = re.compile(r"(.*?)(?: (?:is|are|was|uses|opens with|unlocks with) |\s?[:=] )(.*)", re.DOTALL)


def names_a_secret(label: str) -> bool:
    """Return whether a field with this label takes a secret. "Password hint" and "Token name" do not."""
    label = re.sub(r"\(.*?\)|[_*]|(?<=[a-z])(?=[A-Z][a-z]|\d)", " ", label)
    spellings = (label, label.replace("-", " "))
    is_named = any(_names(kind, one) for kind in ("secret_things", "secret_codes") for one in spellings)
    return (is_named and len(label.split()) <= LONGEST_LABEL) or label.strip(" :").casefold() == "secret"


def _names(kind: str, words: str) -> bool:
    """Return whether a word for a secret means the secret itself, as it does not in "hint for my password"."""
    about = vocabulary("about_secrets")
    for found in vocabulary(kind).finditer(words):
        before, after = words[: found.start()], words[found.end() :].lstrip(" -")
        subject = re.fullmatch(r"(.*?) (?:for|of|de|du|da|del|della) (?:\w+ ){0,2}", before)
        if not (about.match(after) or (subject and about.search(subject[1])) or _has("seeking_secrets", before)):
            return True
    return False


def tells_a_secret(statement: str) -> bool:
    """Return whether a statement such as "my wifi password is …" gives a secret away."""
    words = statement.replace("_", " ")
    subject, value = found.groups() if (found := _STATEMENT.fullmatch(words)) else (words, words)
    if _KEY.search(statement) or any(map(_is_built_like_a_password, value.split())):
        return True
    has_code = bool(_CODE.search(words) or re.search(rf"(?<!\S)[A-Za-z]{{{LONGEST_WORD + 1}}}", value))
    if _has("secret_things", words):
        is_about_it = not _names("secret_things", words) or _WHERE_IT_IS.match(value)
        return has_code or not is_about_it
    is_a_pass = bool(re.search(r"\b(?:pass|key|code)$", subject) and _WORD_AND_DIGITS.search(value))
    return is_a_pass or (has_code and (_has("secret_codes", words) or _has("giving_access", words)))


def _has(name: str, words: str) -> bool:
    return bool(vocabulary(name).search(words))


def _is_built_like_a_password(word: str) -> bool:
    """Reference numbers have capitals and digits. Small letters among digits and capitals or signs are rare in them."""
    word = word.strip("\"'“”.,;()")
    if len(word) < 8 or re.search(r"[/\\]|@.*\.|\.[a-z]{2,4}$", word) or not re.search(r"\d", word):
        return False
    has_sign = bool(re.search(r"[!#$%&*?@^]", word)) and bool(re.search("[a-z]", word))
    return has_sign or len(re.findall(r"[a-z][A-Z\d]|\d[a-z]", word)) >= 4


def shows_secret(text: str, secret: str) -> bool:
    """Return whether a text from the screen has the secret in it, perhaps with a misread letter or two."""
    text, secret = text.casefold(), secret.casefold()
    if len(secret) < SHORTEST_SECRET or secret in text:
        return len(secret) >= SHORTEST_SECRET
    words = (word for word in text.split() if len(secret) >= 2 * SHORTEST_SECRET and abs(len(word) - len(secret)) <= 2)
    return any(difflib.SequenceMatcher(None, word, secret).ratio() >= MISREAD for word in words)
