"""A scorer fitted to the known texts, tried on them and calibrated. It weighs any text for each candidate."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ..core.counts import Texts
from .calibration import LeadCalibration, limit_by_isolation
from .inputs import KIND_COLUMNS, KnownTexts, has_lengths, read_kinds
from .kinds import AuthorMap, KindsCompared, Profiles, compare_kinds
from .reader import Questioned, Reader
from .representation.passages import cut_into_pieces
from .scorers.base import Scorer, Tests
from .trials import Trials, compute_leads
from .validation import choose_tested_lengths, make_folds, plan_tests

MOST_PIECES = 3000  # ridge regression inverts a matrix of this size
_TESTS_AT_EACH_LENGTH = 250
_USUAL_SHARE = 0.99  # of the held-out passages lie within the usual distance of some author
_STRANGE_ABOVE = 1.1  # times that distance, a text is of a kind that nobody is known in
_HIGHEST_IF_STRANGE = np.log10(1 / 10)
_LOWEST_UNTESTED = np.log10(1 / 3)  # what no trial bears out may not rule a candidate out


class Weighing(NamedTuple):
    """What the model makes of some texts. The tables are (texts, candidates).

    Attributes
    ----------
    leads : how far each candidate's score is ahead of the mean of the other authors'
    log_ratios : log10 of the likelihood ratio against a stranger; None without trials
    highest : the most of those that is owed to the author, for lack of a rival or a trial of the same kind
    is_limited : whether it would have been more
    piece_leads, pool : the leads of the texts' pieces, and which pieces each text has
    strangeness : each text's distance from all known ones, as a multiple of the usual
    """

    questioned: Questioned
    kinds: KindsCompared
    scores: np.ndarray
    leads: np.ndarray
    piece_leads: np.ndarray
    pool: sparse.csr_array
    log_ratios: Any = None
    highest: Any = None
    is_limited: Any = None
    strangeness: Any = None
    is_too_short: Any = None

    @property
    def is_strange(self) -> np.ndarray:
        return self.strangeness > _STRANGE_ABOVE


class Model:
    """The known texts as counted pieces, and after `fit_and_calibrate` all that was learned from them.

    Attributes
    ----------
    texts, pieces : the known texts that were used, and their counted pieces
    isolation : how many times as distinct from the other authors each candidate is as is usual
    tested_lengths, trials, calibration : empty or None if the known texts are too few to be held out
    """

    def __init__(
        self,
        known: KnownTexts,
        scorer: Scorer,
        *,
        as_typed: bool = False,
        seed: int = 0,
        most_pieces: int = MOST_PIECES,
    ) -> None:
        self.known = known
        self.scorer = scorer
        self.reader = reader = Reader(known, as_typed, seed, most_pieces)
        most = None if scorer.reads_whole_works else reader.share_out(most_pieces)
        spans = cut_into_pieces(reader.texts["length"].to_numpy(), reader.piece_length, most)
        self.counter, self.pieces = reader.learn_pieces(scorer.feature_sets, scorer.n_features, spans)
        scorer.feature_sets = tuple(self.counter.feature_sets)
        self.texts = reader.texts.assign(**{"most tests": reader.share_out(_TESTS_AT_EACH_LENGTH)})
        self._text_of_piece = spans["text"].to_numpy()

        self._author_map = AuthorMap(self.pieces, reader.piece_length)
        everyone = np.arange(len(known.authors))
        self.isolation = self._author_map.measure_isolation(everyone)[: known.n_candidates]

        self.tested_lengths: list[int] = []
        self.trials: Any = None
        self.calibration: Any = None

    def drop_other_kinds(self) -> "Model":
        """Start again without the background's authors of another kind. They show only that the candidates differ."""
        is_linked = self._author_map.find_linked(self.known.n_candidates)
        if is_linked.all():
            return self
        known = self.known.keep_authors(is_linked)
        return Model(known, self.scorer, as_typed=self.reader.as_typed, seed=self.reader.seed)

    def fit(self) -> "Model":
        """Fit the scorer without trying it. That gives a ranking only."""
        self.scorer.fit(self.pieces)
        return self

    def fit_and_calibrate(self, n_jobs: int) -> "Model":
        n_candidates = self.known.n_candidates
        piece_length = self.reader.piece_length
        candidate_texts = self.texts[self.texts["author"] < n_candidates]
        lengths = choose_tested_lengths(candidate_texts, piece_length, int(np.median(self.reader.lengths)))
        if not lengths:
            return self.fit()
        self.tested_lengths = lengths if has_lengths(self.known.data) else [piece_length]

        table, short_spans, pool = plan_tests(
            self.texts, self._text_of_piece, piece_length, self.tested_lengths
        )
        tests = Tests(self.counter.transform(self.reader.source, short_spans), pool)
        works = self.texts.groupby("work")[["author", *KIND_COLUMNS]].first()
        folds = list(make_folds(works, table["work"].to_numpy(), n_candidates, self.scorer.most_folds))
        results = self.scorer.fit_and_validate(self.pieces, tests, [fold for _, fold in folds], n_jobs)
        self.trials = Trials.collect(table, folds, results)
        self.calibration = LeadCalibration(self.trials, n_candidates)

        self._profiles = Profiles(self.pieces)
        passages = (
            self.pieces.passages.keep_first_set().concatenate(tests.extra.keep_first_set()).add_up(pool)
        )
        distances = pd.Series(self._profiles.measure_distance(passages, table["work"].to_numpy()))
        as_if_lengths = table["length"]
        if self.reader.lexicon is None:
            # Words that were dealt out at random vary about as little as real passages twice as long.
            as_if_lengths = 2 * as_if_lengths
        self._usual_distances = distances.groupby(as_if_lengths).quantile(_USUAL_SHARE)
        return self

    def get_tested_length(self, lengths: Any) -> Any:
        """Return the next shorter length that was tested, or else the shortest."""
        places = np.searchsorted(self.tested_lengths, lengths, side="right") - 1
        return np.take(self.tested_lengths, np.maximum(places, 0))

    def weigh(self, texts: Texts) -> Weighing:
        questioned = self.reader.read(texts)
        pieces, pool = self.reader.count_in_pieces(self.counter, questioned)
        piece_scores = self.scorer.predict(pieces)
        scores = self.scorer.predict_pooled(pieces, pool, piece_scores)
        n_candidates = self.known.n_candidates
        leads = compute_leads(scores)[:, :n_candidates]
        piece_leads = compute_leads(piece_scores)[:, :n_candidates]
        kinds = compare_kinds(read_kinds(texts.meta), self.texts, n_candidates)
        ranking = Weighing(questioned, kinds, scores[:, :n_candidates], leads, piece_leads, pool)
        if self.calibration is None:
            return ranking

        lengths = questioned.lengths
        log_ratios = self.calibration.predict(leads, lengths)
        highest = np.tile(limit_by_isolation(self.isolation), (len(texts), 1))
        highest[kinds.alone != ""] = 0
        for column in KIND_COLUMNS:
            is_crossed = kinds.crossed == column
            if column not in self.calibration.curves:
                highest[is_crossed] = 0
            elif is_crossed.any():
                log_ratios[is_crossed] = self.calibration.predict(leads, lengths, column)[is_crossed]
        is_limited = log_ratios > highest
        # Among many candidates, few strangers are of any one's kind. So the kind alone counts for something.
        for_kind_alone = np.log10(n_candidates / 2)
        ceiling = np.maximum(highest, for_kind_alone)
        # The lack of rivals that limits the support for a candidate also limits the support against them.
        floor = _LOWEST_UNTESTED - highest
        log_ratios = log_ratios.clip(floor, ceiling)

        distances = self._profiles.measure_distance(pieces.keep_first_set().add_up(pool))
        usual = np.interp(np.log(lengths), np.log(self._usual_distances.index), self._usual_distances)
        strangeness = distances / np.maximum(usual, 1e-6)
        is_too_short = lengths < 0.8 * self.tested_lengths[0]
        # A text is bound to be unlike the works of a candidate who is known only in another kind.
        is_unlike = (strangeness > _STRANGE_ABOVE)[:, None] & (kinds.crossed == "")
        log_ratios[is_unlike] = log_ratios[is_unlike].clip(max=_HIGHEST_IF_STRANGE)
        log_ratios[is_too_short | questioned.is_mostly_quoted] = 0
        return ranking._replace(
            log_ratios=log_ratios,
            highest=highest,
            is_limited=is_limited,
            strangeness=strangeness,
            is_too_short=is_too_short,
        )
