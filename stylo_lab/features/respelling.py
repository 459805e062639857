"""Change the spelling of a text word by word, and keep track of where each word stood."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.text import Original, Text, Tokens, strings
from ..core.words import code_points, in_word, lower, runs, straighten


@dataclass(frozen=True, eq=False)
class Respelling:
    """`word` respells one word, apostrophes included. `phrases` maps what is not one word, in any case."""

    word: Callable[[str], str] | None = None
    phrases: Mapping[str, str] = field(default_factory=dict)
    _seen: dict[str, str] = field(default_factory=dict)

    def __call__(self, text: str) -> str:
        return self.aligned(text)[0]

    def _word(self, word: str) -> str:
        if word not in self._seen:
            self._seen[word] = word if self.word is None else self.word(straighten(word))
        return self._seen[word]

    def _phrases_in(self, text: str) -> tuple[np.ndarray, pa.Array]:
        plain, found = f" {lower(straighten(text))} ", []
        for phrase, new in self.phrases.items():
            sought, at = lower(phrase), 0
            while (at := plain.find(sought, at + 1)) > 0:
                ends = ((sought[0], plain[at - 1]), (sought[-1], plain[at + len(sought)]))
                if not any(inner.isalpha() and outer.isalpha() for inner, outer in ends):
                    found.append((at - 1, -len(sought), new))
        edges, replacements = [0], []
        for start, minus_length, new in sorted(found):  # of two that overlap, the first and then the longer
            if start >= edges[-1]:
                edges += [start, start - minus_length]
                replacements.append(new)
        return np.array(edges[1:], dtype=np.int64), strings(replacements)

    def aligned(self, text: str) -> tuple[str, np.ndarray, np.ndarray]:
        """The new text; and places in it, with how far the old text is ahead from each of them on."""
        if self.word is None:
            edges, new = self._phrases_in(text)
        else:
            edges = runs(in_word(code_points(f" {text} "), "'")) - 1
            words = Tokens.at(text, edges)
            new = strings(map(self._word, words.vocabulary.to_pylist())).take(words.ids)
        gaps = Tokens.at(text, np.concatenate([[0], edges, [len(text)]]))
        order = np.empty(2 * len(new) + 1, np.int64)
        order[::2], order[1::2] = gaps.ids, len(gaps.vocabulary) + np.arange(len(new))
        pieces = pa.concat_arrays([gaps.vocabulary, new]).take(order)
        whole = pc.binary_join(
            pa.LargeListArray.from_arrays([0, len(pieces)], pieces), pa.scalar("", pa.large_string())
        )
        shorter = edges[1::2] - edges[::2] - pc.utf8_length(new).to_numpy()
        shifts = np.cumsum(shorter)[shorter != 0]
        return (
            whole[0].as_py(),
            (edges[1::2][shorter != 0] - shifts).astype(np.int32),
            shifts.astype(np.int32),
        )

    def of(self, text: Text) -> Text:
        content, places, shifts = self.aligned(text.read())
        original = Original(text, self, places, shifts)
        annotations = {
            unit: replace(tokens, starts=original.new_place(tokens.starts).astype(np.int32))
            for unit, tokens in text.annotations.items()
        }
        source = content if isinstance(text.source, str) else _FromDisk(text, self, len(content))
        return Text(source, annotations, original=original, divisions=tuple(original.forward(text.divisions)))


@dataclass(frozen=True)
class _FromDisk:
    text: Text
    respelling: Respelling
    size: int

    def __call__(self) -> str:
        return self.respelling(self.text.read())
