"""Rebuild the bundled count tables from the zips in STYLO_LAB_CORPORA. Arguments limit it to some corpora."""

import sys
from collections.abc import Callable, Iterator
from functools import partial

import stylo_lab as sl
from stylo_lab.files import bundled

Tables = Iterator[tuple[str, sl.Counts]]


def novels(name: str) -> Tables:
    corpus = sl.fetch_corpus(name)
    yield name, sl.count(corpus)


RECIPES: dict[str, Callable[[], Tables]] = {
    **{name: partial(novels, name) for name in ("refcor-en", "refcor-fr", "refcor-de")},
}

if __name__ == "__main__":
    for corpus_name in sys.argv[1:] or RECIPES:
        for table_name, counts in RECIPES[corpus_name]():
            counts.save(bundled("data") / "counts" / f"{table_name}.counts")
            print(table_name, counts)
