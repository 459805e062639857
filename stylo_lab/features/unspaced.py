"""Notice scripts that put no spaces between words, where a run of letters is a whole clause."""

import warnings

import numpy as np
import pandas as pd
import pyarrow.compute as pc
import regex

from ..core.checks import listing
from ..core.ngrams import Ngrams
from ..core.tally import Tally
from ..core.words import IDEOGRAPHS, UNSPACED_ALPHABETS

# The mean run length that segmented text stays under: words are about 2 ideographs or 5 Thai letters long.
_LONGEST_MEAN = {regex.compile(f"[{IDEOGRAPHS}]"): 3.0, regex.compile(f"[{UNSPACED_ALPHABETS}]"): 9.0}
_QUOTATION_SHARE = 0.05


def has_unspaced_script(ngrams: Ngrams) -> bool:
    return bool(
        pc.any(pc.match_substring_regex(ngrams.symbols, f"[{IDEOGRAPHS}{UNSPACED_ALPHABETS}]")).as_py()
    )


def refuse_unspaced(words: Tally, names: pd.Index) -> None:
    features = words.ngrams.spelled
    for script, longest_mean in _LONGEST_MEAN.items():
        in_script = np.array([len(script.findall(word)) for word in features], dtype=float)
        letters = words.matrix @ in_script
        runs = words.matrix @ (in_script > 0).astype(float)
        all_letters = words.matrix @ np.array([len(word) for word in features], dtype=float)
        unspaced = letters > longest_mean * runs
        serious = unspaced & (letters > _QUOTATION_SHARE * all_letters)
        if unspaced.any():
            message = (
                f"{listing(names[serious if serious.any() else unspaced])}: Chinese, Japanese, Thai "
                "or a similar script without spaces between words, so a whole clause would count as one word. "
                'Count characters with unit="char", or pass a word segmenter as tokenizer=.'
            )
            if serious.any():
                raise ValueError(message)
            warnings.warn(f"Short passages in {message}", stacklevel=4)
