"""Make one table of several."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..core.copy_marking import mark_copies
from ..core.counts import Counts, require_counts, require_same_units
from ..core.ranking import Ranking
from ..core.recording import describe, recorded_start
from ..core.sketches import sketch_rows
from ..core.spelling import name_spelling
from ..core.text import Sketch
from ..core.wording import pluralize


def _check_tables(tables: Sequence[Counts]) -> Counts:
    """Return a table that stands for all of them, in its spelling and its counting options."""
    if not len(tables):
        raise ValueError("There are no tables to put together.")
    model = next((table for table in tables if require_counts(table).spelling is not None), tables[0])
    for table in tables:
        totals = require_counts(table).require_raw("Putting tables together")
        require_same_units(model, table)
        if (table.matrix.sum(axis=1) != totals).any():
            raise ValueError(
                "A table has had features removed, which would now count as zero. Select afterwards."
            )
    return model


@recorded_start()
def concat(tables: Sequence[Counts]) -> Counts:
    """Put the texts of several tables into one.

    Parameters
    ----------
    tables : list of Counts
        Counted alike, with no features removed and no name in two of them.

    Returns
    -------
    Counts
        All the texts, with the features ranked as if they had been counted together.

    Examples
    --------
    >>> len(sl.concat([sl.load_counts("irish-letter1"), sl.load_counts("lipogram-letter1")]))
    26
    """
    model = _check_tables(tables)
    meta = pd.concat([table.meta for table in tables])
    if meta.index.has_duplicates:
        raise ValueError(f"Two tables hold a text named {meta.index[meta.index.duplicated()][0]!r}.")
    tally = Ranking(table.tally.take_first(None) for table in tables).take_first(None)
    totals = tally.matrix.sum(axis=1, dtype=np.int64)

    sketches: dict[str, Sketch] = {}
    for table in tables:
        sketches |= {name: table.sketches[name] for name in table.meta.index if name in table.sketches}
    if len(sketches) == len(meta):
        meta = mark_copies(meta, list(sketches.values()))
    else:
        meta = mark_copies(meta, sketch_rows(tally.matrix, totals))

    counting = model.counting
    spelling_name = name_spelling(model.spelling)
    caption = f"{pluralize(len(tables), 'table')} together"
    if spelling_name:
        caption += f", in {spelling_name} spelling"
    if counting is not None and counting.lowercase:
        caption += ", lower-cased"
    describe(
        f"We put {pluralize(len(tables), 'table')} of {model.kind} together.",
        caption=caption,
        spelling=spelling_name,
        **({} if counting is None else counting.facts),
        tables=len(tables),
    )
    return Counts(tally, totals, meta, counting, model.spelling, sketches=sketches)
