"""Where a word stands in the texts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow.compute as pc
import regex

from ..core.checks import whole_number
from ..core.corpus import Corpus, require_corpus
from ..core.counts import Counts
from ..core.recording import recorded
from ..core.text import Text, words_of
from ..core.words import WORD, clean, lower, straighten
from ..features.tokens import ANNOTATIONS, Splitting


class _Search:
    """The tokens say where the phrase's first word stands, and only there is the text itself looked at."""

    def __init__(self, phrase: str, ignore_case: bool) -> None:
        self.phrase = " ".join(straighten(clean(phrase)).split())
        self.first_word, self.ignore_case = WORD.search(self.phrase), ignore_case
        spelled = r"\s+".join(map(regex.escape, self.phrase.split()))
        self.pattern = regex.compile(
            rf"(?<![\p{{L}}\p{{M}}]){spelled}(?![\p{{L}}\p{{M}}])", regex.I * ignore_case
        )
        self._vocabulary: tuple[object, np.ndarray] = (None, np.zeros(0, bool))

    def starts(self, text: Text) -> Sequence[int] | np.ndarray:
        if self.first_word is None or self.first_word.start():  # it opens with a number or a mark
            return [match.start() for match in self.pattern.finditer(straighten(text.read()))]
        (words,) = words_of([text])
        if self._vocabulary[0] is not words.vocabulary:  # short texts share one
            alike = pc.match_like(words.vocabulary, self.first_word[0], ignore_case=self.ignore_case)
            self._vocabulary = (words.vocabulary, alike.to_numpy(zero_copy_only=False))
        starts = words.starts[self._vocabulary[1].take(words.ids)]
        if self.first_word[0] == self.phrase or not len(starts):
            return starts
        plain = straighten(text.read())
        return [start for start in starts.tolist() if self.pattern.match(plain, start)]

    def spans(self, text: Text, starts: Sequence[int] | np.ndarray) -> list[tuple[int, int]]:
        plain = straighten(text.read()) if len(starts) else ""
        return [(self.pattern.match(plain, start) or WORD.match(plain, start)).span() for start in starts]


class _Counted:
    """Finds a feature just as it was counted: across punctuation, within words, or among the tags."""

    def __init__(self, feature: str, counts: Counts) -> None:
        settings = counts.settings
        if "unit" not in settings or "tokenizer" in settings:
            raise ValueError("like= takes a table from sl.count, made without a tokenizer of your own.")
        joiners = "'" * bool(settings.get("contractions")) + "-" * bool(settings.get("hyphens"))
        self.splitting = Splitting(settings["unit"], False, joiners)
        self.spell = (lambda token: lower(straighten(token))) if settings["lowercase"] else straighten
        plain = self.spell(clean(feature).replace("␣", " "))
        self.wanted = list(plain) if self.splitting.by_character else plain.split()
        self._starts = self._ends = np.zeros(0, int)

    def starts(self, text: Text) -> np.ndarray:
        (tokens,) = self.splitting.split([text])
        spelled = np.array([self.spell(token) for token in tokens.vocabulary.to_pylist()], dtype=object)
        first = np.arange(max(len(tokens) - len(self.wanted) + 1, 0))
        for shift, token in enumerate(self.wanted):
            first = first[(spelled == token)[tokens.ids[first + shift]]]
        self._ends = tokens.starts[first + len(self.wanted) - 1]
        self._starts = tokens.starts[first]
        return self._starts

    def spans(self, text: Text, starts: Sequence[int] | np.ndarray) -> list[tuple[int, int]]:
        lasts = self._ends[self._starts.searchsorted(starts)].tolist()
        if self.splitting.unit in ANNOTATIONS:
            return [
                (start, (WORD.match(text.read(), last) or regex.match(".?", text.read(), pos=last)).end())
                for start, last in zip(starts, lasts)
            ]
        return [(start, last + len(self.wanted[-1])) for start, last in zip(starts, lasts)]


def _respelled(phrase: str, like: Text) -> str:
    """In a normalized corpus, the old spelling and the new find the same lines."""
    return phrase if like.original is None else like.original.respell(_respelled(phrase, like.original.text))


def _as_printed(text: Text, spans: np.ndarray) -> tuple[str, np.ndarray]:
    if text.original is None:
        return text.read(), spans
    return _as_printed(text.original.text, text.original.place(spans))


@recorded
def concordance(
    corpus: Corpus,
    word: str,
    *,
    width: int = 45,
    limit: int | None = 200,
    page: int = 1,
    ignore_case: bool = True,
    like: Counts | None = None,
) -> pd.DataFrame:
    """List the uses of a word or phrase, each in its context. A normalized corpus shows its original spelling.

    Parameters
    ----------
    corpus : Corpus
        The texts to search.
    word : str
        A word or phrase. It is plain text, not a pattern, and matches whole words only.
    width : int
        How many characters to show on each side.
    limit : int or None
        The most lines to list; None lists all.
    page : int
        With 2, the lines after the first `limit`, and so on.
    like : Counts, optional
        Find `word` exactly as this table counted it: in its letter case, and as an n-gram of its unit.
    ignore_case : bool
        Whether "The" matches "the".

    Returns
    -------
    DataFrame
        The `text`, and what stands `left` and `right` of the `word`. `attrs["total"]` counts all uses.

    References
    ----------
    Key word in context, after Luhn (1960).

    Examples
    --------
    >>> sl.concordance(sl.Corpus({"sea": "The wind and the sea"}), "wind").iloc[0].tolist()
    ['sea', 'The', 'wind', 'and the sea']
    """
    require_corpus(corpus, "A concordance")
    width = whole_number("width", width)
    if not (word if like is not None and like.settings.get("unit") == "char" else word.strip()):
        raise ValueError("Type a word to look for.")
    first = next(iter(corpus.texts.records.values()))
    search = _Search(_respelled(clean(word), first), ignore_case) if like is None else _Counted(word, like)
    skipped, total = (whole_number("page", page) - 1) * (limit or 0), 0
    rows: list[tuple[str, ...]] = []
    for name, text in corpus.texts.held("Searching"):
        starts = search.starts(text)
        shown = starts[max(skipped - total, 0) :][: None if limit is None else limit - len(rows)]
        total += len(starts)
        spans = np.array(search.spans(text, shown), dtype=int)
        content, spans = _as_printed(text, spans)
        for start, end in spans.tolist():
            parts = (content[max(0, start - width) : start], content[start:end], content[end : end + width])
            rows.append((name, *(" ".join(part.split()) for part in parts)))
    table = pd.DataFrame(rows, range(skipped, skipped + len(rows)), ["text", "left", "word", "right"])
    table.attrs["total"] = total
    return table
