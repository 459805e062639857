"""What the notebooks' prose says of the papers' main claims. `make renew` does not touch this file."""


def everywhere(*claims, holds=True):
    return {f"{language}: {claim}": holds for claim in claims for language in ("en", "fr", "de")}


HEADLINES = {
    "01_start_here": everywhere("Delta sorts nine novels by author"),
    "02_comparing_measures": everywhere(
        "Cosine Delta separates best",
        "Quadratic and Rotated are worse than Burrows",
        "the normal fits most of the top 100 words better",
    )
    | everywhere("the normal fits most of the top 5,000 words better", holds=False),
    "03_normalization": everywhere(
        "quality falls as p rises",
        "normalization helps at every p",
        "normalized Burrows is within 0.03 of the cosine",
        "Cosine Delta's ARI is above 0.9",
    )
    | {"Cosine Delta equals normalized Quadratic Delta": True},
    "04_outliers_or_profiles": everywhere(
        "clamping helps at p = 1, 2 and 4",
        "H1 is rejected: outliers alone do not explain the gain",
        "H2 is supported: the profile alone is enough",
    ),
    "06_fingerprints_of_authors": {
        "Federalist: single letters do at least as well as words": False,
        "Irish, author: single letters do at least as well as words": True,
        "Some authors have deeper fingerprints than others": True,
        "Counting each work once, the test holds its level": True,
    },
    "07_fingerprints_beyond_authors": {
        "Speeches: letters beat words": False,
        "Platforms: the letter axis follows party more than year": False,
        "Spam: letters do at least as well as naive Bayes": False,
        "Music: different kinds are told apart without error": True,
        "Music: close colleagues are harder to tell apart": True,
    },
    "09_a_better_delta": {
        "Significant: Cosine beats Burrows": True,
        "Significant: normalization helps Burrows": True,
        "Significant: normalization beats clamping, p = 2": False,
        "Significant: Adaptive beats Cosine, whole novels": False,
        "Significant: Adaptive beats Cosine, 5,000-word passages": True,
    },
    "10_rare_words_and_languages": {
        "Burrows's Delta is worse at 10,000 words than at 2,000": True,
        "Without the words of single novels, Delta is still worse at 10,000": True,
    },
}
