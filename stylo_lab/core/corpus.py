"""A corpus: named texts and their metadata."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from .checks import listing
from .metadata import complete, positions
from .words import clean

Source = str | Callable[[], str]
Tags = Sequence[tuple[int, str]]  # (where the token starts in the text, its part of speech)


class Texts(Mapping[str, str]):
    """Name -> text. The texts of a large corpus stay on disk and are read when asked for."""

    def __init__(self, sources: Mapping[str, Source]) -> None:
        self.sources = dict(sources)

    def __getitem__(self, name: str) -> str:
        source = self.sources[name]
        return source if isinstance(source, str) else source()

    def __contains__(self, name: object) -> bool:
        return name in self.sources

    def __iter__(self) -> Iterator[str]:
        return iter(self.sources)

    def __len__(self) -> int:
        return len(self.sources)

    def __repr__(self) -> str:
        return f"<Texts: {listing(self, 5)}>"

    def only(self, names: Sequence[str]) -> "Texts":
        return Texts({name: self.sources[name] for name in names})


class Corpus:
    """Texts by name (`.texts`) with a table about them (`.meta`). No stage alters a corpus.

    `meta` is indexed by text name. Without an `author` column, the author is what precedes the
    first underscore of the name. `notes` holds (text, remark) pairs from reading, for `check_corpus`.
    """

    def __init__(
        self,
        texts: Mapping[str, str],
        meta: pd.DataFrame | None = None,
        *,
        tags: Mapping[str, Tags] | None = None,
        notes: Sequence[tuple[str, str]] = (),
    ) -> None:
        if not isinstance(texts, Mapping) or not texts:
            raise ValueError('A corpus needs texts by name, such as {"austen_emma": "Emma Woodhouse, ..."}.')
        if not isinstance(texts, Texts):
            bad = [
                name for name, text in texts.items() if not (isinstance(name, str) and isinstance(text, str))
            ]
            if bad:
                raise ValueError(f"Names and texts must be strings; these are not: {listing(bad)}.")
            texts = Texts({name: clean(text) for name, text in texts.items()})
        if meta is not None and not meta.index.isin(list(texts)).any():
            raise ValueError(f"meta must be indexed by text name, such as {next(iter(texts))!r}.")
        self.texts: Texts = texts
        self.meta = complete(texts, meta)
        self.tags = dict(tags or {})
        self.notes = tuple(notes)

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        return f"<Corpus: {len(self):,} texts, {self.meta['author'].nunique():,} authors>"

    def subset(self, texts: Any) -> "Corpus":
        """The texts named, or those that meet a condition such as `corpus.meta.year > 1900`."""
        names = list(self.meta.index[positions(self.meta, texts)])
        tags = {name: self.tags[name] for name in names if name in self.tags}
        notes = [note for note in self.notes if note[0] in names or note[0] not in self.texts]
        return Corpus(self.texts.only(names), self.meta, tags=tags, notes=notes)


def require_corpus(value: Any, purpose: str) -> Corpus:
    if not isinstance(value, Corpus):
        raise TypeError(
            f"{purpose} needs running text, as sl.read_corpus returns it, not {type(value).__name__}."
        )
    return value
