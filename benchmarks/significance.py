"""Does `sl.compare` hold its level, and how large a difference does it find?

Each corpus is fresh. Its words are dealt at random into two equal sets, and each setting uses one set, so
neither is better on average. For the power curve, the second setting gets fewer of its words.
"""

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import stylo_lab as sl

from . import OUT, show

# authors, habit, and the share of their words that the two settings have in common
NULLS = {
    "hard": (25, 0.1, 0),
    "middling": (25, 0.14, 0),
    "near the ceiling": (25, 0.22, 0),
    "similar settings": (25, 0.14, 0.8),
    "ten authors": (10, 0.14, 0),
}
NULL_CORPORA = 200
POWER_CORPORA = 60
WORDS = 100


def trial(seed: int, authors: int, habit: float, common: float, second_words: int = WORDS) -> pd.Series:
    counts = sl.simulate(authors=authors, habit=habit, features=2 * WORDS, words=10_000, seed=seed)
    dealt = np.random.default_rng([seed, 1]).permutation(counts.features)
    first, second = dealt[:WORDS], dealt[round(WORDS * (1 - common)) :][:second_words]
    return sl.compare(
        counts, *({"counts": sl.select(counts, words=words)} for words in (first, second)), seed=seed
    )


def trials(first_seed: int, number: int, *design: float) -> pd.Series:
    table = pd.DataFrame(Parallel(n_jobs=-1)(delayed(trial)(first_seed + n, *design) for n in range(number)))
    means = {"ARI": table["first"].mean(), "difference": table["difference"].mean()}
    return pd.Series({"corpora": number} | means | {"significant": (table["p"] <= 0.05).mean()})


def main() -> None:
    nulls = pd.DataFrame(
        {name: trials(1000 * n, NULL_CORPORA, *NULLS[name]) for n, name in enumerate(NULLS, 1)}
    ).T
    nulls.loc["all"] = nulls.mean().mask(nulls.columns == "corpora", nulls["corpora"].sum())
    show("false_positives", nulls)
    power = pd.DataFrame(
        {n: trials(1000 * n, POWER_CORPORA, *NULLS["middling"], n) for n in (80, 60, 45, 30, 20)}
    ).T
    show("power", power.rename_axis("words of the second setting"))
    curve = pd.concat([nulls.loc[["middling"]], power]).set_axis(
        ["n", "ARI", "mean difference in ARI", "power"], axis=1
    )
    sl.plot.save(sl.plot.curves(curve, "mean difference in ARI", "power", log=False), OUT / "power")
