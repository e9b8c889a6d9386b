"""A list as nothing but its texts, for reading filters without a screen."""

from dataclasses import dataclass

from deskhand.task.model.locators import Column
from deskhand.teaching.jobs.filter_inference import Evidence, FilterReader
from deskhand.values import row_filters


@dataclass
class PlainRow:
    texts: dict
    is_a_card = False

    @property
    def words(self):
        return [text for text in self.texts.values() if text]

    def text(self, column):
        return self.texts.get(column.label, "")


class PlainList:
    def __init__(self, headings, rows, title=""):
        self.title, self.rows = title, [PlainRow(dict(zip(headings, row, strict=True))) for row in rows]
        self.columns = [Column(name, name, label=name, example=self.rows[0].texts[name]) for name in headings]

    def filter_of(self, sentence, taken, pressed=()):
        """The teacher took the rows with these indexes, and passed over the others above them."""
        left = [row for index, row in enumerate(self.rows[: max(taken, default=0)]) if index not in taken]
        done = [self.rows[n] for n in taken]
        reader = FilterReader(sentence, Evidence(done, left, self.rows, self.columns, self.title, " ".join(pressed)))
        return reader.read(reader.restriction(sentence.spans_of()))

    def passing(self, conditions, values):
        tested = [row_filters.tested_in(conditions, row, values) for row in self.rows]
        return [index for index, passes in enumerate(row_filters.passing(conditions, tested, values)) if passes]
