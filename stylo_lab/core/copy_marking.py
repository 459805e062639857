"""Write into the metadata which texts are copies, and make one work of each with its original."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from .authors import keep_single_authors
from .copies import CopyIndex, Pair
from .independence import get_works
from .sketches import COINCIDENCE_BELOW
from .text import Sketch


def _choose_originals(meta: pd.DataFrame, sketches: Sequence[Sketch], pairs: list[Pair]) -> dict[int, int]:
    """Return the row of each copy's original: the text with an author, then the longer, then the plainer name."""
    is_anonymous = keep_single_authors(meta["author"]).isna().tolist()
    names = meta.index.tolist()
    partners = defaultdict(set)  # by digest, since identical texts were compared with the others only once
    for first, second in pairs:
        partners[sketches[first].digest].add(sketches[second].digest)
        partners[sketches[second].digest].add(sketches[first].digest)
    rows = sorted(
        {row for pair in pairs for row in pair},
        key=lambda row: (is_anonymous[row], -sketches[row].n_words, len(names[row]), names[row]),
    )
    rank_of = {row: rank for rank, row in enumerate(rows)}

    original_of: dict[int, int] = {}
    best_with: dict[bytes, int] = {}
    for row in rows:
        digest = sketches[row].digest
        alike = [best_with[other] for other in {digest} | partners[digest] if other in best_with]
        originals = [other for other in alike if other not in original_of]
        if originals:
            original_of[row] = min(originals, key=rank_of.__getitem__)
        best_with.setdefault(digest, row)
    return original_of


def _merge_works(works: pd.Series, pairs: list[Pair], copies: list[int]) -> list[str]:
    """Give the works that are linked by copies one name: the first in the alphabet that is an original's."""
    from scipy.sparse.csgraph import connected_components

    numbers, names = pd.factorize(works)
    links = sparse.csr_array((np.ones(len(pairs)), numbers[np.array(pairs)].T), (len(names), len(names)))
    _, family_of_work = connected_components(links, directed=False)
    families = family_of_work[numbers]
    is_copy = np.isin(np.arange(len(works)), copies)
    name_of_family: dict[int, str] = {}
    for row in np.lexsort((works.to_numpy(), is_copy)):
        name_of_family.setdefault(families[row], works.iloc[row])
    return [name_of_family[family] for family in families]


def mark_copies(meta: pd.DataFrame, sketches: Sequence[Sketch]) -> pd.DataFrame:
    """Add the columns `work` and `copy_of`, if any text is a copy."""
    pairs = CopyIndex(sketches).find_pairs()
    pairs = [(first, second) for first, second in pairs if sketches[first].n_words >= COINCIDENCE_BELOW]
    if not pairs:
        return meta
    original_of = _choose_originals(meta, sketches, pairs)
    names = meta.index.tolist()
    by_name = {names[copy]: names[original] for copy, original in original_of.items()}
    copy_of = pd.Series(by_name, dtype=object).reindex(names)
    if "copy_of" in meta:
        copy_of = meta["copy_of"].astype(object).fillna(copy_of)
    works = _merge_works(get_works(meta), pairs, list(original_of))
    return meta.assign(work=works, copy_of=copy_of.where(copy_of.notna(), None))
