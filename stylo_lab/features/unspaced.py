"""Notice scripts that put no spaces between words, where a run of letters is a whole clause."""

import warnings

import numpy as np
import pandas as pd
import pyarrow.compute as pc
import regex

from ..core.checks import Refusal
from ..core.ngrams import Ngrams
from ..core.tally import Tally
from ..core.tokens import get_bytes
from ..core.wording import quote_names
from ..core.words import IDEOGRAPHS, UNSPACED_ALPHABETS

# The mean run length that segmented text stays under: words are about 2 ideographs or 5 Thai letters long.
_LONGEST_MEAN = {f"[{IDEOGRAPHS}]": 3.0, f"[{UNSPACED_ALPHABETS}]": 9.0}
_QUOTATION_SHARE = 0.05
_LOWEST_LEAD_BYTE = 0xE0  # of any such letter in UTF-8


def has_unspaced_script(ngrams: Ngrams) -> bool:
    data, _ = get_bytes(ngrams.symbols)
    if data.max(initial=0) < _LOWEST_LEAD_BYTE:
        return False
    matches = pc.match_substring_regex(ngrams.symbols, f"[{IDEOGRAPHS}{UNSPACED_ALPHABETS}]")
    return bool(pc.any(matches).as_py())


def refuse_unspaced(words: Tally, names: pd.Index) -> None:
    """Refuse texts that are written without spaces, and warn of those that quote such writing."""
    features = words.ngrams.strings
    all_letters = words.matrix @ np.array([len(word) for word in features], dtype=float)
    for script, longest_mean in _LONGEST_MEAN.items():
        find_letters = regex.compile(script).findall
        letters_in_word = np.array([len(find_letters(word)) for word in features], dtype=float)
        letters = words.matrix @ letters_in_word
        runs = words.matrix @ (letters_in_word > 0).astype(float)
        is_unspaced = letters > longest_mean * runs
        is_serious = is_unspaced & (letters > _QUOTATION_SHARE * all_letters)
        problem = (
            "Chinese, Japanese, Thai or a similar script without spaces between words, so a whole clause would "
            "count as one word."
        )
        cure = 'Count characters with unit="char", or pass a word segmenter as tokenizer=.'
        if is_serious.any():
            raise Refusal(f"{quote_names(names[is_serious])}: {problem}", cure, "unit")
        if is_unspaced.any():
            warnings.warn(
                f"Short passages in {quote_names(names[is_unspaced])}: {problem} {cure}", stacklevel=4
            )
