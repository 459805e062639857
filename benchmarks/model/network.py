"""Fit the network that turns a row of statistics into a likelihood ratio, on the cross-entropy of the true answer."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import autograd.numpy as anp
import numpy as np
from autograd import make_vjp
from autograd.misc import flatten
from scipy.special import expit

from stylo_lab.attribution.isolation import apply_bound, find_highest
from stylo_lab.attribution.ratios import apply_networks
from stylo_lab.attribution.statistics import Statistics

from .cases import N_FEATURES, STRANGER, Case
from .weights import make_adam

_N_NETWORKS = 3
_N_HIDDEN = 16  # units in each of the two layers
_STRANGERS = 0.4  # their share of a case's weight, and so their prior in the fit
_PAIRS = 0.5  # the weight of the second loss, which asks of each candidate alone whether the text is theirs
_DECAY = 7e-4
_EPOCHS = 30
_CASES_IN_A_BATCH = 48


class Described(NamedTuple):
    """A case as the network sees it. Each of the `columns` is (texts, candidates)."""

    about: dict[str, Any]
    columns: dict[str, np.ndarray]
    isolation: np.ndarray
    truth: np.ndarray

    def weigh(self, networks: list[dict[str, Any]], ceiling: float) -> np.ndarray:
        return apply_bound(apply_networks(networks, self.columns), find_highest(self.isolation, ceiling))

    @property
    def is_same(self) -> np.ndarray:
        return self.truth[:, None] == np.arange(len(self.isolation))


def describe_case(case: Case, weights: Mapping[str, Any]) -> Described:
    statistics = Statistics(case.known, N_FEATURES, weights)
    shape = (len(case.truth), len(statistics.isolation))
    columns = {
        name: np.broadcast_to(values, shape)[:, : case.n_candidates].astype(np.float32)
        for name, values in statistics.describe(case.pieces, case.pool).items()
    }
    return Described(case.about, columns, statistics.isolation[: case.n_candidates], case.truth)


class _Batch(NamedTuple):
    """Pairs of a text and a candidate, text by text."""

    firsts: np.ndarray  # each text's first pair
    text_of_pair: np.ndarray
    log_priors: np.ndarray  # of each pair, against someone else's
    is_same: np.ndarray
    text_weights: np.ndarray
    pair_weights: np.ndarray


def _stack_inputs(case: Described, names: list[str]) -> np.ndarray:
    zeros = np.zeros(case.is_same.shape, np.float32)
    return np.column_stack([case.columns.get(name, zeros).ravel() for name in names])


def _make_batch(cases: list[Described]) -> _Batch:
    sizes = np.concatenate([np.full(len(case.truth), len(case.isolation)) for case in cases])
    is_stranger = np.concatenate([case.truth == STRANGER for case in cases])
    is_same = np.concatenate([case.is_same.ravel() for case in cases])
    text_of_pair = np.repeat(np.arange(len(sizes)), sizes)
    text_weights = np.where(
        is_stranger, _STRANGERS / is_stranger.sum(), (1 - _STRANGERS) / (~is_stranger).sum()
    )
    pair_weights = np.where(is_same, 1, 1 / sizes[text_of_pair])
    pair_weights /= 2 * np.bincount(is_same, pair_weights)[is_same.astype(int)]
    log_priors = np.log((1 - _STRANGERS) / _STRANGERS / sizes)[text_of_pair]
    return _Batch(sizes.cumsum() - sizes, text_of_pair, log_priors, is_same, text_weights, pair_weights)


def _compute_log_ratios(layers: dict[str, Any], inputs: np.ndarray) -> Any:
    first = anp.tanh(inputs @ layers["first"] + layers["first intercepts"])
    second = anp.tanh(first @ layers["second"] + layers["second intercepts"])
    return inputs @ layers["direct"] + second @ layers["output"] + layers["intercept"]


def _differentiate_loss(log_ratios: np.ndarray, batch: _Batch) -> np.ndarray:
    """Both losses are cross-entropies, so their gradient is the probability less the truth."""
    odds = np.exp(np.minimum(log_ratios + batch.log_priors, 50))
    probabilities = odds / (1 + np.add.reduceat(odds, batch.firsts))[batch.text_of_pair]
    among_all = batch.text_weights[batch.text_of_pair] * (probabilities - batch.is_same)
    return among_all + _PAIRS * batch.pair_weights * (expit(log_ratios) - batch.is_same)


def fit_networks(cases: list[Described]) -> list[dict[str, Any]]:
    """They differ only in their random start, and their mean is steadier than any one."""
    return [_fit_network(cases, seed) for seed in range(_N_NETWORKS)]


def _fit_network(cases: list[Described], seed: int) -> dict[str, Any]:
    random = np.random.default_rng(seed)
    names = list(dict.fromkeys(name for case in cases for name in case.columns))
    inputs = [_stack_inputs(case, names) for case in cases]
    sample = np.vstack([rows[random.integers(len(rows), size=20)] for rows in inputs])
    least, most = np.quantile(sample, [0.001, 0.999], axis=0)
    is_size = np.array([name.startswith("log") for name in names])  # these are not extrapolated
    least, most = np.where(is_size, least, -20), np.where(is_size, most, 20)
    mean, deviation = sample.mean(axis=0), sample.std(axis=0)
    inputs = [((rows.clip(least, most) - mean) / deviation).astype(np.float32) for rows in inputs]

    layers = {
        "first": random.normal(0, 0.1, (len(names), _N_HIDDEN)),
        "first intercepts": np.zeros(_N_HIDDEN),
        "second": random.normal(0, 0.3, (_N_HIDDEN, _N_HIDDEN)),
        "second intercepts": np.zeros(_N_HIDDEN),
        "output": random.normal(0, 0.3, _N_HIDDEN),
        "direct": np.zeros(len(names)),
        "intercept": np.zeros(1),
    }
    values, unflatten = flatten(layers)
    update = make_adam(0.02)
    n_batches = len(cases) // _CASES_IN_A_BATCH
    for epoch in range(_EPOCHS):
        for turn, numbers in enumerate(np.array_split(random.permutation(len(cases)), n_batches)):
            rows = np.vstack([inputs[number] for number in numbers])
            batch = _make_batch([cases[number] for number in numbers])
            pull_back, log_ratios = make_vjp(lambda flat, rows: _compute_log_ratios(unflatten(flat), rows))(
                values, rows
            )
            gradient = pull_back(_differentiate_loss(log_ratios, batch)) + _DECAY * values
            values = update(values, gradient, (epoch + turn / n_batches) / _EPOCHS)

    layers = unflatten(values)
    first = layers["first"] / deviation[:, None]
    direct = layers["direct"] / deviation / np.log(10)
    rows = zip(names, least, most, direct, first)
    return {
        "intercept": float(layers["intercept"][0] / np.log(10) - mean @ direct),
        "first intercepts": (layers["first intercepts"] - mean @ first).tolist(),
        "first to second": layers["second"].tolist(),
        "second intercepts": layers["second intercepts"].tolist(),
        "second to output": (layers["output"] / np.log(10)).tolist(),
        "inputs": {
            name: {"least": float(low), "most": float(high), "direct": float(slope), "first": row.tolist()}
            for name, low, high, slope, row in rows
        },
    }


def find_ceiling(log_ratios: np.ndarray, is_same: np.ndarray) -> float:
    """Return the highest log10 ratio up to which these pairs bear out every one (after Vergeer et al. 2016).

    A ratio is borne out if true authors reach it so many times as often as others do, with one more misleading pair.
    """
    steps = np.arange(0.1, 6, 0.1)
    rightly = np.array([(log_ratios[is_same] >= step).mean() for step in steps])
    wrongly = np.array([(log_ratios[~is_same] >= step).sum() + 1 for step in steps]) / ((~is_same).sum() + 1)
    return round(float(steps[np.logical_and.accumulate(rightly >= 10**steps * wrongly)].max(initial=0)), 1)
