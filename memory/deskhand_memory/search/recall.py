"""Searches the memories by meaning and by words, and merges the rankings."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple, get_args

from deskhand_memory.database import Connection
from deskhand_memory.memories import Kind, Memories, Memory
from deskhand_memory.search.embedder import Embedder
from deskhand_memory.search.vectors import VectorIndex

CANDIDATES = 60
# With all-MiniLM-L6-v2, "food intolerance" has a cosine of 0.24 with a note on an allergy, and 0.02 with others.
RELATED = 0.2
# This is the constant of reciprocal rank fusion. The smaller it is, the more a first place counts.
RANK_DAMPING = 10


class Recalled(NamedTuple):
    memory: Memory
    cosine: float  # 0 if it was found by its words alone


class Recall:
    def __init__(self, db: Connection, embedder: Embedder, progress: Callable[[int, int], None]) -> None:
        self._memories, self._embedder = Memories(db), embedder
        self.index = VectorIndex(db, embedder, progress)

    def search(
        self, text: str, words: Iterable[str], kinds: Collection[Kind] = get_args(Kind), by_meaning: bool = True
    ) -> list[Recalled]:
        """Return the matching memories, the best first and one for each series. `by_meaning` may raise NoModel."""
        rankings = self._memories.by_words(words, kinds, CANDIDATES)
        cosines: dict[str, float] = {}
        if by_meaning:
            rankings.append([])
            for meaning, cosine in self.index.nearest(self._embedder.embed([text])[0], CANDIDATES):
                if cosine >= RELATED and (memory := self._memories.newest_meaning(meaning)) and memory.kind in kinds:
                    rankings[-1].append(memory)
                    cosines[memory.meaning] = cosine
        # A memory found only by its words may have just missed the nearest neighbours, so it starts at their lowest
        # cosine.
        farthest = min(cosines.values(), default=0.0)
        scores: dict[str, float] = defaultdict(lambda: farthest, cosines)
        chosen: dict[str, Memory] = {}
        for ranking in rankings:
            for memory in ranking:
                chosen.setdefault(memory.meaning, memory)
            for rank, shared in enumerate(dict.fromkeys(memory.meaning for memory in ranking)):
                scores[shared] += 0.25 * RANK_DAMPING / (RANK_DAMPING + rank)
        return [Recalled(chosen[key], cosines.get(key, 0)) for key in sorted(scores, key=lambda key: -scores[key])]
