"""Where a word stands in the texts."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc
import regex

from ..core.characters import clean, lower, straighten
from ..core.checks import check_whole_number
from ..core.corpus import Corpus, require_corpus
from ..core.counts import Counts
from ..core.recording import describe, recorded
from ..core.text import Text, locate_words
from ..core.tokens import Span, Tokens
from ..core.words import UNSPACED_SIGN, WORD
from ..features.splitting import ANNOTATIONS, CHARACTER_UNITS, locate_units

_SPACED_LETTER = rf"(?!{UNSPACED_SIGN})[\p{{L}}\p{{M}}]"


class _PhraseSearch:
    """Finds what the user typed. The tokens say where its first word stands, and only there is the text read."""

    def __init__(self, phrase: str, ignore_case: bool) -> None:
        self.phrase = " ".join(straighten(clean(phrase)).split())
        opens_with_word = regex.match(_SPACED_LETTER, self.phrase) is not None
        self.first_word = WORD.match(self.phrase) if opens_with_word else None
        self.ignore_case = ignore_case
        words = r"\s+".join(map(regex.escape, self.phrase.split()))
        # In a script without spaces, a line may end anywhere.
        words = regex.sub(f"(?<={UNSPACED_SIGN})(?={UNSPACED_SIGN})", r"\\s*", words)
        # Only a letter must stand at the edge of a word: "!" and "qu'" are found wherever they are.
        before = f"(?<!{_SPACED_LETTER})" if opens_with_word else ""
        after = f"(?!{_SPACED_LETTER})" if regex.match(_SPACED_LETTER, self.phrase[-1:]) else ""
        flags = regex.IGNORECASE if ignore_case else 0
        self.pattern = regex.compile(before + words + after, flags)
        self._vocabulary = None
        self._is_first_word = np.zeros(0, bool)

    def find_starts(self, text: Text) -> np.ndarray:
        if self.first_word is None:  # it opens with a number or a mark, or its script has no spaces
            return np.array([match.start() for match in self.pattern.finditer(straighten(text.read()))], int)
        words = locate_words(text)
        if words.vocabulary is not self._vocabulary:  # short texts share one
            self._vocabulary = words.vocabulary
            matches = pc.match_like(words.vocabulary, self.first_word[0], ignore_case=self.ignore_case)
            self._is_first_word = matches.to_numpy(zero_copy_only=False)
        starts = words.starts[self._is_first_word.take(words.ids)]
        if self.first_word[0] == self.phrase or not len(starts):
            return starts
        content = straighten(text.read())
        return np.array([start for start in starts.tolist() if self.pattern.match(content, start)], int)

    def find_spans(self, text: Text, starts: np.ndarray) -> list[Span]:
        content = straighten(text.read())
        return [(self.pattern.match(content, start) or WORD.match(content, start)).span() for start in starts]


class _FeatureSearch:
    """Finds a feature just as it was counted: across punctuation, within words, or among the tags."""

    def __init__(self, feature: str, counts: Counts) -> None:
        if counts.counting is None or counts.counting.tokenizer:
            raise ValueError("like= takes a table from sl.count, made without a tokenizer of your own.")
        self.counting = counts.counting
        feature = self._respell(clean(feature).replace("␣", " "))
        self.wanted = list(feature) if self.counting.unit in CHARACTER_UNITS else feature.split()

    def _respell(self, token: str) -> str:
        return lower(straighten(token)) if self.counting.lowercase else straighten(token)

    def can_be_counted(self) -> bool:
        if self.counting.unit != "word":
            return True
        return all(
            locate_words(Text(token), self.counting.joiners).spell() == [token] for token in self.wanted
        )

    def _locate_tokens(self, text: Text) -> Tokens:
        if self.counting.unit in ANNOTATIONS:
            return text.annotations[self.counting.unit]
        if self.counting.unit == "word":
            return locate_words(text, self.counting.joiners)
        return locate_units(text, self.counting.unit)

    def find_starts(self, text: Text) -> np.ndarray:
        tokens = self._locate_tokens(text)
        vocabulary = np.array([self._respell(token) for token in tokens.vocabulary.to_pylist()], dtype=object)
        firsts = np.arange(max(len(tokens) - len(self.wanted) + 1, 0))
        for shift, token in enumerate(self.wanted):
            firsts = firsts[(vocabulary == token)[tokens.ids[firsts + shift]]]
        return tokens.starts[firsts]

    def find_spans(self, text: Text, starts: np.ndarray) -> list[Span]:
        all_starts = self._locate_tokens(text).starts
        last_starts = all_starts[all_starts.searchsorted(starts) + len(self.wanted) - 1].tolist()
        if self.counting.unit in ANNOTATIONS:  # a tag stands for a word or for a mark
            content = text.read()
            words = [WORD.match(content, start) for start in last_starts]
            ends = [word.end() if word else start + 1 for word, start in zip(words, last_starts)]
        else:
            ends = [start + len(self.wanted[-1]) for start in last_starts]
        return list(zip(starts.tolist(), ends))


def _respell_like(phrase: str, text: Text) -> str:
    """In a normalized corpus, the old spelling and the new find the same lines."""
    if text.original is None:
        return phrase
    return text.original.respell(_respell_like(phrase, text.original.text))


def _quote_in_context(text: Text, spans: list[Span], width: int) -> list[list[str]]:
    """Return the left context, the words and the right context of each span, as they were printed."""
    content, places = text.find_as_printed(np.array(spans))
    lines = []
    for start, end in places.tolist():
        parts = (content[max(0, start - width) : start], content[start:end], content[end : end + width])
        lines.append([" ".join(part.split()) for part in parts])
    return lines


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
    per_text: bool = False,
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
        Find `word` exactly as this table counted it: in its letter case, and as an n-gram of its unit. What it
        cannot have counted, such as "don't" in a table without contractions, is found as typed.
    per_text : bool
        Apply `limit` and `page` to each text, so that the first does not take all the lines.
    ignore_case : bool
        Whether "The" matches "the".

    Returns
    -------
    DataFrame
        The `text`, and what stands `left` and `right` of the `word`. `attrs["total"]` counts all uses, and
        with `per_text`, `attrs["uses"]` those in each text.

    References
    ----------
    Key word in context, after Luhn (1960).

    Examples
    --------
    >>> sl.concordance(sl.Corpus({"sea": "The wind and the sea"}), "wind").iloc[0].tolist()
    ['sea', 'The', 'wind', 'and the sea']
    """
    require_corpus(corpus, "A concordance")
    width = check_whole_number("width", width)
    counts_spaces = like is not None and like.counting is not None and like.counting.unit == "char"
    if not (word if counts_spaces else word.strip()):
        raise ValueError("Type a word to look for.")
    search: _PhraseSearch | _FeatureSearch
    if like is not None and _FeatureSearch(word, like).can_be_counted():
        search = _FeatureSearch(word, like)
    else:
        any_text = next(iter(corpus.texts.records.values()))
        search = _PhraseSearch(_respell_like(clean(word), any_text), ignore_case)

    n_skipped = (check_whole_number("page", page) - 1) * (limit or 0)
    uses: dict[str, int] = {}
    n_found = 0
    rows: list[list[str]] = []
    for name, text in corpus.texts.load_in_turn("Searching"):
        starts = search.find_starts(text)
        shown = starts[n_skipped if per_text else max(n_skipped - n_found, 0) :]
        if limit is not None:
            shown = shown[: limit if per_text else limit - len(rows)]
        if len(shown):
            rows += [[name, *line] for line in _quote_in_context(text, search.find_spans(text, shown), width)]
        uses[name] = len(starts)
        n_found += len(starts)

    in_any_case = ", in any letter case" if ignore_case and isinstance(search, _PhraseSearch) else ""
    describe(f"We listed the uses of “{word}”{in_any_case}.", quotes=True)
    table = pd.DataFrame(rows, range(n_skipped, n_skipped + len(rows)), ["text", "left", "word", "right"])
    table.attrs["total"] = n_found
    if per_text:
        table.attrs["uses"] = uses
    return table
