"""Reads a question about what the assistant has done."""

import datetime
import re
from dataclasses import dataclass

from deskhand.language.parsing import ParsedPhrase, parses
from deskhand.language.tokens import LITERALS, Token, scan
from deskhand.language.value_kinds import is_particular
from deskhand.task.errors import BadInput
from deskhand.task.text import dates
from deskhand.task.text.dates import Period
from deskhand_resources import grammar_words, request_words

_OPENINGS = ("ASK", "WHEN", "WHY", "HOW_MANY", "HOW_OFTEN", "HOW_MUCH", "HOW", "DID", "IS")
_SUM_OF_MANY = re.compile(r" (?:of|for) (?:the |all |my |our )*(?:\w+ )?[a-z]+[^s ]s\b")
_MONTH = re.compile("|".join(month for month in dates.MONTHS if month != "May") + "|(?-i:May)", re.IGNORECASE)
_LAST_DAYS = re.compile(r"the (?:last|past) (\d+|\w+)? ?(day|week|month|year)s?", re.IGNORECASE)
_TODAY = re.compile(r"this (?:morning|afternoon|evening)", re.IGNORECASE)


@dataclass(frozen=True)
class AskedQuestion:
    opening: str  # the type of its first token, such as "WHEN" or "DID"
    figure: str  # such as "HIGHEST" or "CHANGE", or empty
    outcome: str  # "FAILED", "STUCK" or empty
    period: Period | None
    names: tuple[str, ...]  # of records, or other values
    words: tuple[str, ...]  # all others that say what it is about
    is_about_own_work: bool  # it is not a request to look something up
    says_you: bool


def question_in(text: str, today: datetime.date) -> AskedQuestion | None:
    """Return None if the text is no question."""
    lexicon = [*LITERALS, ("DATE", _MONTH), ("DATE", _LAST_DAYS), ("DATE", _TODAY), *grammar_words("questions").items()]
    polite = request_words("words")["polite"].pattern
    lead = rf"^(?:(?:{polite}|and|so|on|at|in|for)[ ,]+)+(?=tell|show|list|remind|wh|how|the .*\?)"
    text = re.sub(lead, "", text.strip(), flags=re.IGNORECASE)
    text = re.sub(r"^number of\b", "How many", text, flags=re.IGNORECASE)
    tokens = [_named(token) for token in scan(text, lexicon) if not token.is_mark]
    if tokens and re.match(r"totals? (?!up\b)", text, re.IGNORECASE):
        tokens[0] = tokens[0].as_a("SUM")
    tokens = [one.as_a("SUM") if one.word == "total" and _SUM_OF_MANY.match(text, one.end) else one for one in tokens]
    # "Any problems?" and "I was away, what did you do?" are questions too, but "Can you pay Ana?" is a request.
    opens = tokens and tokens[0].type in (*_OPENINGS, "HIGHEST", "LOWEST", "SUM", "AVERAGE")
    if tokens and not opens and text.endswith("?") and not re.match(polite, text, re.IGNORECASE):
        if any(token.type in ("FAILED", "HIGHEST", "LOWEST", "CHANGE") or token.word == "did" for token in tokens):
            tokens.insert(0, Token(0, 0, "", "ASK"))
    if (
        not tokens
        or tokens[0].type not in (*_OPENINGS, "HIGHEST", "LOWEST", "SUM", "AVERAGE")
        or (tokens[0].word.startswith(("add", "sum")) and not any(token.type in ("YOU", "IS") for token in tokens))
    ):
        return None
    said = [token for token in tokens if token.type != "IDLE" and not (token.type == "WORD" and token.is_slight)]
    for parse in parses("question", said):
        return _question(parse, text, today)
    return None


def _named(token: Token) -> Token:
    is_a_value = token.type in ("QUOTED", "NUMBER", "PHONE", "TIME")
    is_a_name = token.type == "WORD" and token.start and not token.is_slight and is_particular(token.text)
    return token.as_a("NAME") if is_a_value or is_a_name else token


def _question(parse: ParsedPhrase, text: str, today: datetime.date) -> AskedQuestion:
    asking = [
        one
        for n, one in enumerate(parse.tokens())
        if one.type in _OPENINGS and (not n or one.type not in ("DID", "IS"))
    ]
    opening = next((one.type for one in asking if one.type != "ASK"), "ASK")
    figures = sorted((one.own()[0].type for one in parse.all("figure")), key=lambda kind: kind in ("LATEST", "FIRST"))
    outcome = "".join(one.own()[0].type for one in parse.all("outcome")[:1])
    periods = [_period_of(one, text, today) for one in parse.all("period")]
    says_you = bool(parse.tokens("YOU"))
    is_past = bool(says_you or outcome or parse.tokens("DID", "CHANGE") or re.search(r"\blast time\b", text, re.I))
    # "Give me the report for last week" is a request, but "Give me a summary of last week" is not.
    is_past |= bool(periods) and (bool(figures) or not parse.tokens("WORD", "NAME"))
    is_past |= figures[:1] == ["SUM"] and opening != "HOW"
    is_past |= opening in ("HOW_MANY", "HOW_MUCH") and bool(periods)
    if "CHANGE" in figures and periods and re.search(r"\bthan\b|\bcompared\b", text):
        periods.append(Period(today, today))
    is_asked = opening not in ("DID", "IS") or says_you or text.endswith("?")
    return AskedQuestion(
        "DID" if opening == "IS" else opening,
        "".join(figures[:1]),
        outcome,
        Period(min(one.first for one in periods), max(one.last for one in periods)) if periods else None,
        tuple(token.text for token in parse.tokens("NAME")),
        tuple(token.word for token in parse.own("WORD")),
        is_past and is_asked,
        says_you,
    )


def _period_of(said: ParsedPhrase, text: str, today: datetime.date) -> Period:
    """A weekday, a month or a day without a year is the latest one that is past."""
    token = said.own("DATE")[0]
    if _TODAY.fullmatch(token.text):
        return Period(today, today)
    if found := _LAST_DAYS.fullmatch(token.text):
        start = dates.period_of(f"{found[1] or 1} {found[2]}s ago", today)
        ways = [start and Period(start.first, today)]
    else:
        forms = ("{}", "last {}", f"{{}} {today.year}", f"{{}} {today.year - 1}")
        ways = [dates.period_of(form.format(token.text), today) for form in forms]
    period = next((one for one in ways if one and one.first <= today), None)
    if not period or re.search(r"\b(?:before|after|until) $", text[: token.start], re.IGNORECASE):
        raise BadInput('I cannot make out when you mean. Name a day, a week or a month, such as "last week".')
    return Period(period.first, today) if said.own("SINCE") else period
