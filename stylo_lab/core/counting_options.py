"""How a table was counted. Tables can be compared only if they agree in all of it."""

from dataclasses import dataclass
from typing import Any

_UNIT_NAMES = {"char": "character", "pos": "tag"}


@dataclass(frozen=True)
class CountingOptions:
    """The options of `sl.count`. Of a user's own tokenizer, only the name is kept."""

    unit: str = "word"
    n: int | list[int] = 1
    lowercase: bool = False
    contractions: bool = False
    hyphens: bool = False
    tokenizer: str | None = None

    @property
    def joiners(self) -> str:
        """The characters other than letters that a word may hold."""
        joiners = ""
        if self.contractions:
            joiners += "'"
        if self.hyphens:
            joiners += "-"
        return joiners

    @property
    def kind(self) -> str:
        """The features in plain words, such as "words" or "letter 2-grams"."""
        unit = _UNIT_NAMES.get(self.unit, self.unit)
        if self.n == 1:
            return f"{unit}s"
        sizes = self.n if isinstance(self.n, list) else [self.n]
        return f"{unit} {','.join(map(str, sizes))}-grams"

    @property
    def facts(self) -> dict[str, Any]:
        """The options for a history, without those that are switched off."""
        switched_on = {name: value for name, value in vars(self).items() if value}
        return switched_on | {"lowercase": self.lowercase}
