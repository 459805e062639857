"""Change the spelling of a text word by word, and keep track of where each word stood."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.characters import lower, straighten, to_code_points
from ..core.text import Original, Text
from ..core.tokens import encode_spans, to_arrow
from ..core.words import find_run_edges, mask_words


def _replace_spans(text: str, edges: np.ndarray, replacements: pa.Array) -> str:
    """Put a replacement for each stretch that starts and ends, in turn, at `edges`."""
    gaps = encode_spans(to_code_points(text), np.concatenate([[0], edges, [len(text)]]))
    order = np.empty(2 * len(replacements) + 1, np.int64)
    order[::2] = gaps.ids
    order[1::2] = len(gaps.vocabulary) + np.arange(len(replacements))
    pieces = pa.concat_arrays([gaps.vocabulary, replacements]).take(order)
    as_one_list = pa.LargeListArray.from_arrays([0, len(pieces)], pieces)
    return pc.binary_join(as_one_list, pa.scalar("", pa.large_string()))[0].as_py()


def _find_phrase(padded: str, phrase: str) -> list[int]:
    """Return where a phrase starts, other than inside a word. The text has a space added at each end."""
    starts = []
    start = padded.find(phrase, 1)
    while start > 0:
        starts_in_word = phrase[0].isalpha() and padded[start - 1].isalpha()
        ends_in_word = phrase[-1].isalpha() and padded[start + len(phrase)].isalpha()
        if not (starts_in_word or ends_in_word):
            starts.append(start - 1)
        start = padded.find(phrase, start + 1)
    return starts


@dataclass(frozen=True, eq=False)
class Respelling:
    """One pass over a text: `respell_word` on each word, apostrophes included; or else `phrases`, in any case."""

    respell_word: Callable[[str], str] | None = None
    phrases: Mapping[str, str] = field(default_factory=dict)
    _respelled: dict[str, str] = field(default_factory=dict)

    def __call__(self, text: str) -> str:
        return _replace_spans(text, *self._find_changes(text))

    def _find_changes(self, text: str) -> tuple[np.ndarray, pa.Array]:
        """Return the edges of the stretches to replace, and their replacements."""
        if self.respell_word is None:
            return self._find_phrases(text)
        edges = find_run_edges(mask_words(to_code_points(f" {text} "), "'")) - 1
        words = encode_spans(to_code_points(text), edges)
        vocabulary = words.vocabulary.to_pylist()
        for word in vocabulary:
            if word not in self._respelled:
                self._respelled[word] = self.respell_word(straighten(word))
        return edges, to_arrow([self._respelled[word] for word in vocabulary]).take(words.ids)

    def _find_phrases(self, text: str) -> tuple[np.ndarray, pa.Array]:
        padded = f" {lower(straighten(text))} "
        found = []
        for phrase, new in self.phrases.items():
            found += [(start, start + len(phrase), new) for start in _find_phrase(padded, lower(phrase))]
        found.sort(
            key=lambda use: (use[0], -use[1], use[2])
        )  # of two that overlap, the first, then the longer
        edges = [0]
        replacements = []
        for start, end, new in found:
            if start >= edges[-1]:
                edges += [start, end]
                replacements.append(new)
        return np.array(edges[1:], dtype=np.int64), to_arrow(replacements)

    def apply(self, text: Text) -> Text:
        """Return the text respelled, with its original, and its tags and divisions at their new places."""
        old_content = text.read()
        edges, replacements = self._find_changes(old_content)
        content = _replace_spans(old_content, edges, replacements)

        shortening = edges[1::2] - edges[::2] - pc.utf8_length(replacements).to_numpy()
        has_new_length = shortening != 0
        shifts = np.cumsum(shortening)[has_new_length]
        places = edges[1::2][has_new_length] - shifts
        original = Original(text, self, places.astype(np.int32), shifts.astype(np.int32))

        annotations = {
            unit: replace(tokens, starts=original.to_new_place(tokens.starts).astype(np.int32))
            for unit, tokens in text.annotations.items()
        }
        source = content if isinstance(text.source, str) else _RespelledFile(text, self, len(content))
        return Text(source, annotations, original=original, divisions=original.move_divisions(text.divisions))


@dataclass(frozen=True)
class _RespelledFile:
    """A text that stays on disk, and is respelled each time that it is read."""

    text: Text
    respelling: Respelling
    size: int

    def __call__(self) -> str:
        return self.respelling(self.text.read())
