"""Cosine Delta on the 54 single-author plays, as printed and normalized: the ARI of PAM."""

from collections import Counter

import pandas as pd
import regex

import stylo_lab as sl
from stylo_lab.core.characters import lower, straighten
from stylo_lab.core.words import WORD
from stylo_lab.features.normalizing import SPELLINGS

from . import show

_WORD_WITH_APOSTROPHES = regex.compile(f"{WORD.pattern}(?:'{WORD.pattern})*")


def print_changes(corpus: sl.Corpus, spelling: str, n: int = 300, containing: str = "") -> None:
    """Print the commonest changes to words, other than of case. Read them after any change to the rules."""
    uses: Counter[str] = Counter()
    for text in corpus.texts.values():
        uses.update(_WORD_WITH_APOSTROPHES.findall(lower(straighten(text))))
    respell = SPELLINGS[spelling].respell_word
    changed = [word for word, _ in uses.most_common() if containing in word and respell(word) != word]
    for word in changed[:n]:
        print(f"{uses[word]:>7}  {word} → {respell(word)}")


def main() -> None:
    plays = sl.fetch_corpus("plays-en")
    plays = plays.subset(~plays.meta["author"].str.contains("&"))
    corpora = {"as printed": plays, "early-modern": sl.normalize(plays, "early-modern")}
    runs = {name: sl.sweep(sl.count(corpus), n_mfw=[500, 1000, 2000]) for name, corpus in corpora.items()}
    table = pd.DataFrame({name: run.set_index("n_mfw")["ari"] for name, run in runs.items()}).T
    show("spelling", table.assign(mean=table.mean(axis=1)))
