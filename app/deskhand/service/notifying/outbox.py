"""Decides when each notice goes out: at once, after a pause that keeps a flood away, or again after a failure."""

import msgspec

# After each notice with one title the pause before the next one doubles, and a quiet time sets it back.
FIRST_PAUSE, LONGEST_PAUSE, QUIET_SECONDS = 120, 3600, 7200
MOST_AN_HOUR = 20
FIRST_RETRY, GIVE_UP_SECONDS = 30, 86_400
HOUR = 3600


class Letter(msgspec.Struct):
    title: str  # a letter stands in for earlier ones with the same title
    place: str  # on the page
    details: str
    run: int
    written: float
    due: float
    channels: list[str]  # those that have not had it yet
    others: int = 0  # how many earlier letters it stands for
    tries: int = 0


class Outbox(msgspec.Struct):
    letters: list[Letter] = []
    pauses: dict[str, tuple[float, float]] = {}  # for each title: when the last one went, and the pause after it
    sent: list[float] = []

    def add(self, letter: Letter) -> None:
        if earlier := next((one for one in self.letters if one.title == letter.title), None):
            self.letters.remove(earlier)
            letter.others = earlier.others + 1
        if letter.title in self.pauses:
            letter.due = max(letter.due, sum(self.pauses[letter.title]))
        self.letters.append(letter)

    def withdraw(self, title: str) -> None:
        """The matter is settled, so the next letter with this title is news again."""
        self.letters = [letter for letter in self.letters if letter.title != title]
        self.pauses.pop(title, None)

    def next_due(self, now: float) -> Letter | None:
        """A time further ahead than any pause comes from a clock that has since been set back."""
        self.sent = [moment for moment in self.sent if 0 <= now - moment < HOUR]
        due = (letter for letter in self.letters if not 0 < letter.due - now <= LONGEST_PAUSE)
        return next(due, None) if len(self.sent) < MOST_AN_HOUR else None

    def settle(self, letter: Letter, failed: list[str], now: float) -> bool:
        """Records an attempt, and returns whether the letter will be tried again."""
        if len(failed) < len(letter.channels):
            self.sent.append(now)
            self.pauses = {key: one for key, one in self.pauses.items() if 0 <= now - one[0] < QUIET_SECONDS}
            pause = min(2 * self.pauses.get(letter.title, (0, FIRST_PAUSE / 2))[1], LONGEST_PAUSE)
            self.pauses[letter.title] = now, pause
        letter.channels, letter.due = failed, now + min(FIRST_RETRY * 2**letter.tries, LONGEST_PAUSE)
        letter.tries += 1
        if not (is_kept := bool(failed) and now - letter.written < GIVE_UP_SECONDS):
            self.letters = [one for one in self.letters if one is not letter]
        return is_kept
