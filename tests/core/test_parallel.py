import joblib
import pandas as pd
import pytest
import synthetic

import stylo_lab as sl
from stylo_lab.core import parallel, progress
from stylo_lab.delta import neighbour_search
from stylo_lab.reading import gathering


@pytest.fixture
def everything(tmp_path, monkeypatch):
    for name, content in synthetic.corpus(authors=8, habit=0.2).texts.items():
        (tmp_path / f"{name}.txt").write_text(content, encoding="utf-8")
    monkeypatch.setattr(gathering, "HELD_IN_MEMORY_CHARACTERS", 0)
    monkeypatch.setattr(parallel, "BATCH_CHARACTERS", 30_000)
    monkeypatch.setattr(neighbour_search, "BLOCK_TEXTS", 5)
    corpus = sl.read_corpus(tmp_path)

    def run(n_jobs):
        counts = sl.count(corpus, n_jobs=n_jobs)
        return [
            counts.frame(),
            sl.sweep(counts, transform=["none", "l2"], p=[0.5, 1, 2], n_mfw=[20, 200], n_jobs=n_jobs),
            sl.neighbours(counts, n_jobs=n_jobs),
            sl.compare(counts, "cosine", "burrows", resamples=10, n_jobs=n_jobs).to_frame(),
            pd.DataFrame([sl.shuffled_rate(sl.distances(counts), shuffles=4, n_jobs=n_jobs)]),
        ]

    return run


def assert_identical(ours, theirs):
    for one, other in zip(ours, theirs, strict=True):
        pd.testing.assert_frame_equal(one, other, check_exact=True)


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_results_do_not_depend_on_the_workers(everything, backend):
    alone = everything(1)
    with joblib.parallel_config(backend):
        assert_identical(everything(3), alone)


@pytest.mark.slow
def test_a_dask_cluster_does_the_work(everything):
    distributed = pytest.importorskip("distributed", reason="needs the dask extra")
    alone = everything(1)
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config("dask"),
    ):
        assert_identical(everything(-1), alone)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 4


def test_a_long_loop_shows_a_bar_and_loses_nothing(monkeypatch, capsys):
    assert list(progress.show_progress(range(5), "Working")) == list(range(5)) and not capsys.readouterr().err
    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", -1)
    assert (
        list(progress.show_progress(range(5), "Working")) == list(range(5))
        and "1/5" in capsys.readouterr().err
    )


def test_an_interrupted_sweep_stops_and_the_next_one_runs():
    counts, calls = synthetic.counts(), []

    def interrupt(matrix, k):
        calls.append(k)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sl.sweep(counts, p=list(range(1, 60)), clustering=interrupt, n_jobs=2)
    assert len(calls) < 30
    assert sl.sweep(counts, p=[1, 2], n_jobs=2).ari.tolist() == [1, 1]
