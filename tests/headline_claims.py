"""What the notebooks' prose says of the papers' main claims. `make renew` does not touch this file."""

HOLDS = "holds"
FAILS = "does not hold"
HEADLINES = {
    "01_start_here": {"Delta sorts nine novels by their authors": HOLDS},
    "02_comparing_measures": {
        "Cosine Delta outperforms all other measures": HOLDS,
        "Quadratic and Rotated Delta do much worse than theory expects": HOLDS,
    },
    "03_normalization": {
        "Quality falls as p rises": HOLDS,
        "Normalization improves every Delta": HOLDS,
        "Normalized, Burrows's Delta is as good as Cosine Delta": HOLDS,
        "Cosine Delta has an ARI above 0.9 over a wide range of nMFW": HOLDS,
        "Cosine Delta is Quadratic Delta on normalized vectors": HOLDS,
    },
    "04_outliers_or_profiles": {
        "Clamping improves every Delta": HOLDS,
        "H1 is rejected: outliers alone do not explain the gain": HOLDS,
        "H2 is supported: the profile alone is enough": HOLDS,
    },
    "06_fingerprints_of_authors": {
        "Letters and letter pairs sort the Irish authors best": HOLDS,
        "Some authors have deeper fingerprints than others": HOLDS,
        "The test holds its level if each work counts once": HOLDS,
    },
    "07_fingerprints_beyond_authors": {
        "Letters find more speakers than words do": FAILS,
        "The letters' axis follows the party": FAILS,
        "Letters filter spam perfectly": FAILS,
        "Music of different kinds is told apart": HOLDS,
        "Close colleagues are not told apart": HOLDS,
    },
    "09_a_better_delta": {
        "Cosine beats Burrows": HOLDS,
        "Normalization helps Burrows": HOLDS,
        "Normalization beats clamping, at p = 2": FAILS,
        "Adaptive beats Cosine, on whole novels": FAILS,
        "Adaptive beats Cosine, on 5,000 words": HOLDS,
    },
    "10_rare_words_and_languages": {
        "Delta declines with a very large number of words": HOLDS,
        "Delta still declines without the words of single novels": HOLDS,
    },
}
