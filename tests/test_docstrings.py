"""Shift-Tab must be enough to use any public function, and its example must run."""

import doctest
import importlib.util
import inspect
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import stylo_lab as sl
from stylo_lab.attribution.questions.attribution import Attribution

PUBLIC = {name: getattr(sl, name) for name in sl.__all__ if name != "plot"}
PUBLIC |= {f"plot.{name}": getattr(sl.plot, name) for name in sl.plot.__all__}
METHODS = [sl.Corpus.subset, sl.Counts.subset, sl.Counts.frame, sl.Counts.save]
METHODS += [Attribution.answer, Attribution.confusion, Attribution.evidence, Attribution.rolling]
METHODS += [Attribution.coloured, Attribution.segments]
PUBLIC |= {method.__qualname__: method for method in METHODS}
WITH_A_METHOD = ("delta", "fingerprints", "inference", "exploring")


@pytest.mark.parametrize("name", PUBLIC)
def test_every_parameter_and_the_result_are_explained(name):
    public, text = PUBLIC[name], inspect.getdoc(PUBLIC[name])
    explained = {
        word
        for line in re.findall(r"(?m)^([\w*, ]+?)(?: : .*)?\n {4}\S", text)
        for word in re.findall(r"\w+", line)
    }
    signature = inspect.signature(public)
    assert set(signature.parameters) - {"self"} <= explained
    if inspect.isfunction(public):
        assert ("\nReturns\n" in text) == (signature.return_annotation is not None)
        assert "\nReferences\n" in text or public.__module__.split(".")[1] not in WITH_A_METHOD


@pytest.mark.parametrize("name", PUBLIC)
def test_the_example_runs(name, tmp_path, monkeypatch, request):
    if name == "tag" and not importlib.util.find_spec("en_core_web_sm"):
        pytest.skip("needs spaCy and its model en_core_web_sm")
    if name == "fetch_corpus":
        corpora = request.getfixturevalue("corpora")
        # The full path still holds in another folder or on another drive, so nothing is downloaded.
        monkeypatch.setenv("STYLO_LAB_CORPORA", str(corpora.resolve()))
    monkeypatch.chdir(tmp_path)
    names = {"sl": sl, "pd": pd, "Path": Path}
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(PUBLIC[name]), names, name, None, 0)
    with np.printoptions(legacy="1.25"):  # True, not np.True_
        failed, attempted = doctest.DocTestRunner(verbose=False).run(example)
    assert attempted and not failed


def test_the_speed_benchmark_calls_every_public_function(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1])
    from benchmarks import jobs

    timed = jobs.LINEAR | jobs.PAIRWISE | jobs.FIXED
    assert {name for name in PUBLIC if "." not in name or name.startswith("plot.")} <= set(timed)
