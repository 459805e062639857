"""What each step of a history says in a methods paragraph."""

from collections.abc import Callable, Iterable
from typing import Any

from ..core.checks import plural
from ..core.counts import kind_of
from ..core.history import FORMAT_1, OUTSIDE, PART, History
from ..delta.measures import MEASURES
from ..delta.metrics import METRICS
from ..delta.scaling import SCALINGS
from ..delta.transforms import transform_for
from ..plot.captions import caption_of

_LISTED_UP_TO = 12
_TEI_PARTS = {"speaker": "speaker labels", "stage": "stage directions", "head": "headings", "note": "notes"}
_CLUSTERINGS = {
    "pam": "partitioning around medoids (PAM)",
    "ward": "Ward's method (R's ward.D2)",
    "ward.D2": "Ward's method (R's ward.D2)",
    "ward.D": "Ward's method (R's ward.D)",
    "average": "average linkage",
    "complete": "complete linkage",
    "single": "single linkage",
}


class Told(dict[str, Any]):
    """All that is known of a history's last step, by name. What it does not know is None."""

    def __init__(self, history: History) -> None:
        step = history[-1]
        super().__init__(step.defaults | step.options | step.settings | step.facts)
        self.history, self.options, self.kind = history, step.options, kind_of(history.settings)

    def __missing__(self, name: str) -> None:
        return None


def _series(items: Iterable[Any]) -> str:
    shown = [f"{item:,g}" if isinstance(item, int | float) else str(item) for item in items]
    if len(shown) > _LISTED_UP_TO:
        return f"{', '.join(shown[:_LISTED_UP_TO])} and {len(shown) - _LISTED_UP_TO:,} more"
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def _steps(parts: Iterable[Any]) -> str:
    return ", then ".join(filter(None, parts))


def _column(by: Any) -> str:
    return by if isinstance(by, str) else "labels of our own"


def _clustering(name: Any) -> str:
    return _CLUSTERINGS.get(name, "a method of our own") if isinstance(name, str) else "a method of our own"


def _vectors(s: Told) -> str:
    scaled = SCALINGS[s["scaling"]].words if s["scaling"] in SCALINGS else f"our own scaling {s['scaling']}"
    own = isinstance(s.options.get("transform"), dict)
    transformed = f"transformed by our own {s['transform']}" if own else transform_for(s["transform"]).words
    raw = s["metric"] in METRICS and METRICS[s["metric"]].raw
    number = _series(s["sizes"] or [s["n_mfw"]])
    listed = "first" if "word_list" in s.history.settings else "most frequent"
    words = f"the {number} {listed} {s.kind}, as " + _steps(["raw counts" if raw else scaled, transformed])
    words += (
        f" ({s['components']} components)" if s["scaling"] == "whiten" and s.options.get("components") else ""
    )
    return words + (
        f", ranked and scaled on {s['reference_texts']:,} reference texts" if s["reference_texts"] else ""
    )


def _measure(s: Told) -> str:
    metric = METRICS[s["metric"]].words if s["metric"] in METRICS else f"our own distance {s['metric']}"
    metric += "" if s["p"] is None else f" with p = {s['p']:g}"
    named = MEASURES.get(s["measure"])
    if named is not None:
        metric += ", divided by the number of features" * named.mean + ", on percentages" * (
            named.factor != 1
        )
        if named.title:
            varied = (named.scaling, named.transform) != (s["scaling"], s["transform"])
            metric = f"{'a variant of ' * varied}{named.title}, that is, {metric}"
    return f"{metric}, on {_vectors(s)}"


def _read(s: Told) -> str:
    extras: list[Any] = [
        "one for each speaker" * bool(s["speakers"]),
        "with Project Gutenberg's notices" * bool(s["keep_gutenberg"]),
    ]
    kept = [s["keep"]] if isinstance(s["keep"], str) else s["keep"] or []
    left_out = [called for name, called in _TEI_PARTS.items() if name not in kept]
    extras.append(s["tei"] and left_out and f"without the {_series(left_out)} that TEI marks")
    extras.append(s["skipped"] and f"leaving out {s['skipped']:,} that could not be read")
    divided = f" {_divided(s['split'], s['pieces'])}" if s["split"] else ""
    return f"We read {', '.join(filter(None, [plural(s['texts'], 'text'), *extras]))}.{divided}"


def _divided(kind: str, pieces: int) -> str:
    return f"We made a text of each {kind}, which gave {plural(pieces, 'text')}."


def _count(s: Told) -> str:
    details = [
        "" if s["unit"] == "pos" else "lower-cased" if s["lowercase"] else "with case kept",
        s["contractions"] and "contractions as one word",
        s["hyphens"] and "hyphenated words as one",
        s["tokenizer"] and f"split by our own function {s['tokenizer']}",
    ]
    meaning = " (a word being a run of letters)" * (s["unit"] == "word" and not s["tokenizer"])
    return f"We counted {', '.join([s.kind + meaning, *filter(None, details)])}."


def _select(s: Told) -> str:
    parts = [
        s["word_list"] and f"took the features from a list of {s['word_list']:,}",
        s["stop_words"]
        and f"removed {plural(s['stop_words'], 'stop word')} ({_series(s.options['stop_words'])})",
        s["culling"]
        and f"kept the features found in at least {100 * s['culling']:g}% of the {s['culled_among']:,} texts (culling)",
        s["skip"] and f"skipped the first {plural(s['skip'], 'feature')}",
        s["top"] and f"kept the first {plural(s['top'], 'feature')}",
    ]
    left = "" if s["top"] else f", which left {plural(s['features'], 'feature')}"
    return f"We {_steps(parts)}{left}." if any(parts) else ""


def _sample(s: Told) -> str:
    kind = {"random": "random bags", "spaced": "evenly spaced samples"}.get(
        s["method"], "consecutive samples"
    )
    details = [
        s["overlap"] and f"overlapping by {s['overlap']:,}",
        s["n_samples"] and f"at most {s['n_samples']:,} from a text",
        s["method"] == "random" and f"with the seed {s['seed']}",
        s["dropped"]
        and f"and left out {plural(len(s['dropped']), 'shorter text')} ({_series(s['dropped'])})",
    ]
    return (
        ", ".join(
            [
                f"We cut the texts into {s['texts']:,} {kind} of {s['size']:,} {s['unit']}s",
                *filter(None, details),
            ]
        )
        + "."
    )


def _subset(s: Told) -> str:
    names = f" ({_series(s.options['texts'])})" if s["texts"] <= _LISTED_UP_TO else ""
    return f"We kept {s['texts']:,} of the {plural(s['among'], 'text')}{names}."


def _balance(s: Told) -> str:
    how = "tokens drawn at random" if s["drawn"] else f"running {s['unit']}s"
    return (
        f"We balanced the texts to {s['balanced_to']:,} {how} each, and {s['per_category']} for each value of "
        f"{_column(s['by'])} (seed {s['seed']})."
    )


def _grid(facts: Any) -> str:
    return "; ".join(f"{name} {_series(values)}" for name, values in facts["tried"].items())


def _answer(s: Told) -> str:
    if (tested := s["tested"]) is None:
        return (
            "The known texts were too few for cross-validation, so we report a ranking without probabilities."
        )
    held_out = (
        "known works" if s["whole"] else f"passages of the known works, of length {tested['length']:,},"
    )
    return (
        f"The prior probability of an author outside the candidates was {s['prior']:g}. Held-out {held_out} "
        f"went to the right author in {tested['accuracy']:.0%} of cases (95% interval "
        f"{tested['low']:.0%} to {tested['high']:.0%}; {tested['works']} works; authors weighted equally)."
    )


def _typed(s: Told) -> str:
    return "Quotation marks, spacing and line breaks counted as typed. " * s["as_typed"]


def _attribute(s: Told) -> str:
    strangers = ", and whole authors for the answer “someone else”" * (
        len(s["candidates"]) + s["strangers"] > 2
    )
    calibrated = f"Scores became probabilities by cross-validation that held out whole works{strangers}. "
    kinds = f"features of each kind ({s['features']})" if ";" in s["features"] else s["features"]
    background = f", and with a background by {plural(s['strangers'], 'other author')}" * bool(s["strangers"])
    return (
        f"We compared {plural(s['questioned'], 'questioned text')} with {s['works']:,} works by "
        f"{len(s['candidates'])} candidates ({_series(s['candidates'])}){background}. The method was "
        f"{s['description']}, with at most {s['most_features']:,} {kinds}. "
        f"{_typed(s)}Vocabulary, scaling and weights were fitted without the questioned texts. "
        f"{calibrated * (s['tested'] is not None)}{_answer(s)}"
    )


def _likelihood_ratio(s: Told) -> str:
    quality = " to ".join(dict.fromkeys(f"{s[end]:.2f}" for end in ("best", "worst")))
    return (
        f"We compared {plural(s['questioned'], 'questioned text')} with the known texts of {_series(s['suspects'])}, "
        f"against a background by {s['background authors']} other authors. The score was {s['description']}. "
        f"{_typed(s)}Logistic regression made it a likelihood ratio, on trials of like size among authors of the "
        f"background who had no part in the scoring; their Cllr was {quality}. Ratios were bounded by what those "
        "trials support, and put in words on the scale of ENFSI (Willis et al. 2015)."
    )


def _category_test(s: Told, test: str) -> str:
    once = " Each work counted once, by its mean distance." * bool(s["per_work"])
    return f"For each text we {test}, by {_column(s['labels'])}, leaving out its own work.{once}"


def _by_hand(s: Told, what: str) -> str:
    settings = caption_of(History(s.history[-1:]))
    return f"{what} ({settings})." if settings else f"{what}."


SENTENCES: dict[str, Callable[[Told], str]] = {
    OUTSIDE: lambda s: _by_hand(s, "The table was made or changed by steps that were not recorded"),
    FORMAT_1: lambda s: _by_hand(
        s, "The counts come from a file that records their settings, but not every step"
    ),
    PART: lambda s: f"We took {plural(len(s['rows']), 'row')} of that table.",
    "Corpus": lambda s: f"We took {plural(s['texts'], 'text')}." if s.history[-1].starts else "",
    "read_corpus": _read,
    "divide": lambda s: _divided(s["split"], s["texts"]),
    "fetch_corpus": lambda s: f"We read the corpus {s['name']}.",
    "example_corpus": lambda s: f"We drew {s['words']:,} words at random from each of twelve novels.",
    "simulate": lambda s: (
        f"We simulated {s['works']} works of {s['words']:,} words by each of {s['authors']} authors."
    ),
    "read_table": lambda s: "We took relative frequencies from a table in stylo's format.",
    "published": lambda s: "We took the published points of Evert et al. (2017).",
    "Corpus.subset": _subset,
    "Counts.subset": _subset,
    "tag": lambda s: f"We tagged parts of speech with the spaCy model {s['tagger']}.",
    "normalize": lambda s: (
        f"We normalized the spelling by a mapping of our own, with {plural(s['rules'], 'rule')}."
        if s["rules"] is not None
        else f"We normalized the spelling by stylo_lab's {s.options['spelling']} rules, which also lower the case."
    ),
    "relabel": lambda s: (
        f"We corrected {_series(f'the {name} of ' + plural(n, 'text') for name, n in s['changed'].items())} by hand."
    ),
    "medoids": lambda s: "We took the medoid of each cluster.",
    "count": _count,
    "select": _select,
    "sample": _sample,
    "balance": _balance,
    "join": lambda s: (
        f"We joined the texts by {_column(s['by'])}, "
        + (f"{s['every']} at a time, " if s["every"] else "")
        + f"which gave {plural(s['texts'], 'text')}."
    ),
    "concat": lambda s: f"We put {plural(s['tables'], 'table')} of {s.kind} together.",
    "vectors": lambda s: f"We took {_vectors(s)}.",
    "distances": lambda s: f"We measured distances by {_measure(s)}.",
    "neighbours": lambda s: (
        f"We found each text's {s['k']:,} nearest{' in other works' * bool(s['other_works'])} by {_measure(s)}."
    ),
    "cluster": lambda s: (
        f"We formed {plural(s['k'], 'cluster')} by {_clustering(s['method'])}"
        + {"authors": ", one for each author", "silhouette": ", the number with the best silhouette"}.get(
            s["k_from"], ""
        )
        + "."
    ),
    "score": lambda s: (
        f"We counted how often a text's nearest other work has its {_column(s['by'])}."
        if s["k"] is None
        else f"We scored {s['k']} clusters{'' if s['labels'] else ' from PAM'} against {_column(s['by'])}, by the adjusted "
        "Rand index, separation and nearest-neighbour accuracy."
    ),
    "sweep": lambda s: (
        f"We clustered and scored the texts under {plural(s['points'], 'setting')}: {_grid(s)}."
    ),
    "uncertainty": lambda s: (
        f"We clustered and scored the texts ({_grid(s)}), with a {s['band']} band for {s['score']} from a jackknife "
        f"over {s['resamples']} random halves of the authors."
    ),
    "compare": lambda s: (
        f"We compared {s['score']} under two settings ({_grid(s['sides'][0])}; against {_grid(s['sides'][1])}), by a "
        f"paired jackknife over {s['resamples']} random halves of the authors."
    ),
    "cosine_test": lambda s: (
        "We tested the cosine of two groups' pooled counts against up to "
        f"{s['permutations']:,} random splits of their {'works' if s['whole_works'] else 'texts'}."
    ),
    "drift_test": lambda s: (
        f"We correlated distance with the difference in {_column(s['when'])} by Mantel's test (Spearman's rho, "
        f"{s['permutations']:,} permutations{' within ' + _column(s['within']) if s['within'] else ''})."
    ),
    "category_test": lambda s: _category_test(s, "ran a one-sided Mann-Whitney test against each category"),
    "kruskal_test": lambda s: _category_test(s, "ran a Kruskal-Wallis test across the categories"),
    "combine_tests": lambda s: (
        f"We combined {s['tests']} category tests by "
        + {"mean": "twice their mean p-value.", "any": "Bonferroni's rule.", "all": "their largest p-value."}[
            s["method"]
        ]
    ),
    "agreement": lambda s: "We counted how often the category tests put the same category first.",
    "verdicts": lambda s: (
        f"We applied Holm's correction for each {s['family']}, at the level {s['alpha']:g}."
    ),
    "homogeneity": lambda s: f"We counted each category's matches at the uncorrected level {s['alpha']:g}.",
    "category_scores": lambda s: (
        f"We counted right and wrong matches at the uncorrected level {s['alpha']:g}."
    ),
    "ranked_pairs": lambda s: "We ranked all pairs of texts by their distance.",
    "consensus_tree": lambda s: (
        f"We built {plural(s['runs'], 'tree')} by {_clustering(s['method'])} from {_measure(s)}. We kept the "
        f"{'groups' if s['rooted'] is None else 'unrooted splits'} found in "
        f"{'more than half' if s['strength'] == 0.5 else format(s['strength'], '.0%') + ' or more'} of them."
    ),
    "consensus_network": lambda s: (
        f"We linked each text to its three nearest, with weights of 3, 2 and 1 summed over all runs, by {_measure(s)}."
    ),
    "pca": lambda s: f"We ran a principal component analysis of {_vectors(s)}.",
    "mds": lambda s: "We mapped the distances by classical multidimensional scaling.",
    "contributions": lambda s: (
        f"We broke down the distance of {s['first']} from {s['second']} under {_measure(s)}."
    ),
    "distinctive": lambda s: f"We compared one group's means with the rest's on {_vectors(s)}.",
    "zeta": lambda s: (
        f"We computed Craig's Zeta over {s['segments']:,} segments"
        + (f" of {s['segment_words']:,} lower-cased words." if s["segment_words"] else ".")
    ),
    "concordance": lambda s: (
        f"We listed the uses of “{s['word']}”{', in any letter case' * (s['ignore_case'] and not s['like'])}."
    ),
    "attribute": _attribute,
    "Attribution.answer": lambda s: (
        f"With that fit we then answered anew for {plural(s['questioned'], 'text')}. {_answer(s)}"
    ),
    "Attribution.rolling": lambda s: (
        f"We attributed windows of {s['size']:,} words, every {s['step']:,} words."
    ),
    "Attribution.segments": lambda s: (
        f"We scored the text in blocks of about {s['block']} words, each by the {s['window']} words around it. A hidden "
        "Markov model, fitted to held-out known passages"
        + ", and free to prefer the text's own divisions" * s["divisions"]
        + f", found {s['stretches']:,} {'stretch' if s['stretches'] == 1 else 'stretches'}. Boundaries have 90% intervals."
    ),
    "Attribution.evidence": lambda s: (
        f"We weighed the features of {s['text']} for and against {s['candidate']}, by setting each in turn to its "
        "usual rate."
    ),
    "likelihood_ratio": _likelihood_ratio,
    "Attribution.coloured": lambda s: (
        f"We weighed the phrases of {s['text']} for and against {s['candidate']}, by leaving out each in turn."
    ),
    "Attribution.stability": lambda s: (
        "We repeated the attribution with other kinds and numbers of features."
    ),
    "second_opinions": lambda s: (
        "The same texts were attributed by each of the other methods (ridge regression, Cosine Delta to the nearest "
        "text and to each author's mean, and Vogel's test), and checked by the impostors method."
    ),
    "verify": lambda s: (
        f"We ran General Impostors (Koppel and Winter 2014) with {s['impostor authors']} impostor authors, in "
        f"{s['rounds']} rounds that each took half of the features and half of the impostors' works, 20 at most. "
        "The thresholds came from the same test on held-out known texts."
    ),
    "plot.dendrogram": lambda s: f"We joined the texts into a tree by {_clustering(s['method'])}.",
    "plot.heatmap": lambda s: f"We ordered the texts by {_clustering(s['method'])}.",
}
