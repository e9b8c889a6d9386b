"""Times of day, as people say them."""

import re

from deskhand.task.errors import BadInput

Time = tuple[int, int]

TIME = re.compile(
    r"noon|midday|midnight|12 (?:noon|midnight)|\d{1,2}(?:(?:[:.h]\d\d)?(?: ?o'clock)? ?[ap]m|[:.h]\d\d| ?o'clock)"
)
_PARTS = re.compile(r"(?:(?:a )?(half|quarter) (past|to) )?(\d+)(?:[:.h](\d+))?(?: ?o'clock)?(?: ?([ap])m)?")


def times_of(said: list[str], part_of_day: str = "") -> list[Time]:
    """Parses a list of times.

    Times are said in their order. So a final "pm" covers both in "2 and 4pm", and "9 and 5" ends in the afternoon.
    """
    times = [_time_of(text, part_of_day) for text in said]
    for index in reversed(range(len(said) - 1)) if said[-1].endswith("pm") and not part_of_day else ():
        later = _time_of(said[index], "afternoon")
        if re.search("^0|[ap]m|noon|mid", said[index]) or later >= times[index + 1]:
            break
        times[index] = later
    for index in range(1, len(said)) if not part_of_day else ():
        if (
            times[index] <= times[index - 1]
            and times[index][0] < 12
            and not re.search("^0|[ap]m|noon|mid", said[index])
        ):
            times[index] = _time_of(said[index], "afternoon")
    return times


def _time_of(text: str, part_of_day: str = "") -> Time:
    """Parses one time. Without am, pm or a part of the day, it uses the 24-hour clock."""
    if not (found := _PARTS.fullmatch(text)):
        return (0 if "midnight" in text else 12), 0
    share, side, hour, minute, half = found[1], found[2], int(found[3]), int(found[4] or 0), found[5]
    if hour > 23 or minute > 59 or (half and not 1 <= hour <= 12) or (share and found[4]):
        raise BadInput(f'"{text}" is no time of day. Write it like 9:30 or 7pm.')
    if not half and part_of_day and hour <= 12:
        small_hours = (part_of_day == "night" and hour % 12 < 6) or (part_of_day, hour) == ("evening", 12)
        half = "a" if small_hours or (part_of_day == "morning" and (hour, side) != (12, "to")) else "p"
    hour = hour % 12 + 12 * (half == "p") if half else hour
    minute += {"half": 30, "quarter": 15}.get(share, 0) * (-1 if side == "to" else 1)
    return divmod((60 * hour + minute) % 1440, 60)


def spoken(time: Time) -> str:
    """Formats a time with am or pm, so that the user notices a 5 that was meant for the afternoon."""
    hour, minute = time
    return {(0, 0): "midnight", (12, 0): "noon"}.get(time, f"{hour % 12 or 12}:{minute:02} {'ap'[hour // 12]}m")


def listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
