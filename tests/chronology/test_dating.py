import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.linear_model import Ridge
from synthetic import WORDS

import stylo_lab as sl
from stylo_lab.chronology.regression import YearRegression

ZIPF = 1 / np.arange(3, len(WORDS) + 3)
TREND = np.random.default_rng(0).normal(size=len(WORDS))


def write(year, random, words=3000, trend=TREND, habit=0):
    weights = ZIPF * np.exp(0.012 * (year - 1870) * trend + habit + random.normal(0, 0.1, len(WORDS)))
    return " ".join(random.choice(WORDS, words, p=weights / weights.sum()))


def career(years=range(1850, 1890, 2), author="roe", seed=0, **options):
    random = np.random.default_rng(seed)
    return sl.Corpus({f"{author}_{year}_novel": write(year, random, **options) for year in years})


@pytest.fixture(scope="module")
def known():
    return career()


@given(st.integers(0, 999))
def test_the_regression_is_scikit_learns_ridge_on_weighted_z_scores(seed):
    random = np.random.default_rng(seed)
    roots, years = random.random((9, 30)), random.normal(1850, 10, 9)
    z = stats.zscore(roots)  # of nine values, none is beyond 3
    vectors = z * roots.mean(axis=0) * stats.pearsonr(roots, years[:, None], axis=0).statistic ** 2
    expected = Ridge(0.05 * (vectors**2).sum(axis=1).mean()).fit(vectors, years).predict(vectors)
    np.testing.assert_allclose(YearRegression().fit(roots, years).predict(roots), expected)


@pytest.mark.parametrize("words", [3000, 600])
def test_nine_intervals_in_ten_hold_the_year_at_any_length(words):
    random = np.random.default_rng(1)
    known = career(range(1850, 1890))
    years = random.integers(1850, 1890, 150)
    asked = sl.Corpus({f"text {number}x": write(year, random, words) for number, year in enumerate(years)})
    estimates = sl.date(known, asked).estimates.assign(true=years).dropna()
    assert len(estimates) > 140
    assert 0.83 <= estimates.true.between(estimates.earliest, estimates.latest).mean() <= 0.98
    assert (estimates.year - estimates.true).std() < 0.6 * years.std()


def test_a_held_out_estimate_is_that_of_a_fit_without_its_year():
    works = sl.load_counts("dated-fr")
    zola = sl.select(works.subset(works.meta.author == "zola"), n_mfw=300)
    is_out = zola.meta.year == 1871
    estimates = sl.date(zola.subset(~is_out), zola.subset(is_out)).estimates.year
    assert len(estimates) == 2
    np.testing.assert_allclose(sl.date(zola).held_out.estimate[estimates.index], estimates, atol=0.051)


def test_zola_can_be_dated_and_feval_cannot():
    works = sl.load_counts("dated-fr")
    zola = sl.date(works.subset(works.meta.author == "zola"))
    assert zola.follows_date and zola.error < 3 and zola.error_of_guessing > 11
    is_feval = works.meta.author == "feval"
    feval = sl.date(
        works.subset(is_feval & (works.meta.year != 1865)), works.subset(is_feval & (works.meta.year == 1865))
    )
    assert feval.estimates[["year", "earliest", "latest"]].isna().all(axis=None)
    assert "does not follow the date" in feval.summary


def test_authors_who_each_have_a_decade_are_no_chronology():
    random = np.random.default_rng(2)
    texts = {}
    for author in range(8):
        habit = random.normal(0, 0.5, len(WORDS))
        for year in range(1800 + 10 * author, 1804 + 10 * author):
            texts[f"a{author}_{year}_novel"] = write(year, random, trend=0, habit=habit)
    corpus = sl.Corpus(texts)
    assert not sl.date(corpus).follows_date
    assert sl.date(corpus, meta=corpus.meta.assign(author="one")).follows_date  # the trap


def test_pieces_of_a_work_count_as_that_work(known):
    whole, pieces = sl.date(sl.count(known)), sl.date(sl.count(sl.sample(known, 1000)))
    pd.testing.assert_frame_equal(whole.held_out, pieces.held_out)


def test_what_gets_no_year_or_a_warning(known):
    random = np.random.default_rng(3)
    texts = {
        "middle": write(1870, random),
        "late": write(1900, random),
        "early": write(1840, random),
        "stranger": write(1870, random, habit=random.normal(0, 1, len(WORDS))),
        "note": write(1870, random, words=20),
        "copy": known.texts["roe_1860_novel"],
    }
    estimates = sl.date(known, sl.Corpus(texts)).estimates
    verdicts = estimates.verdict
    assert "outside" not in verdicts["middle"]
    assert all("outside the known span of 1850 to 1888" in verdicts[name] for name in ("late", "early"))
    assert verdicts["middle"].startswith("About 18")
    assert verdicts["middle"].endswith("if it is by roe and from the known span of 1850 to 1888.")
    assert (
        sl.date(known, sl.Corpus({name: texts[name] for name in ("late", "early")})).summary.count(
            "may lie outside"
        )
        == 2
    )
    assert estimates.year[["stranger", "note", "copy"]].isna().all()
    assert (
        "unlike" in verdicts["stranger"]
        and "too short" in verdicts["note"]
        and "roe_1860" in verdicts["copy"]
    )


def test_a_background_tells_the_writers_change_from_the_languages():
    is_everybodys = np.arange(len(WORDS)) % 2 == 0
    texts = {}
    for seed in range(1, 21):
        texts |= dict(
            career(
                range(1850 + seed % 8, 1890, 8), f"a{seed}", seed, words=15_000, trend=TREND * is_everybodys
            ).texts
        )
    result = sl.date(career(words=15_000), background=sl.Corpus(texts))
    trends = result.trends[result.trends.index.isin(WORDS)]
    columns = pd.Index(WORDS).get_indexer(trends.index)
    assert ((trends.trend == "rises") == (TREND[columns] > 0)).all()

    def measure_rise(trend):
        first, last = (ZIPF * np.exp(0.012 * (year - 1870) * trend) for year in (1850, 1888))
        return (np.sqrt(last / last.sum()) - np.sqrt(first / first.sum()))[columns]

    true_shares = measure_rise(TREND * is_everybodys) / measure_rise(TREND)
    own, shared = (
        true_shares[trends["whose change"] == whose]
        for whose in ("the writer's own", "shared with contemporaries")
    )
    assert len(own) >= 5 and (own < 0.5).all()
    assert len(shared) >= 5 and (shared > 0).all()
    word = trends.index[0]
    uses = result.works.data.texts["roe_1860_novel"].split().count(word)
    assert result.curve(word).uses["roe_1860_novel"] == pytest.approx(uses / 15_000 * 10_000, rel=1e-5)
    assert result.concordance(word).year.tolist() == list(range(1850, 1890, 2))
    with pytest.raises(ValueError, match="other people"):
        sl.date(career(), background=career(seed=1))


def test_names_order_and_the_way_a_year_is_typed_change_nothing(known):
    asked = career([1871], seed=5)
    names = {name: f"x{99 - number}y" for number, name in enumerate(known.meta.index)}
    meta = pd.DataFrame(
        {"author": "other", "written": [f"c. {year}" for year in known.meta.year]}, list(names.values())
    )
    renamed = sl.Corpus({names[name]: known.texts[name] for name in reversed(names)}, meta)
    expected = sl.date(known, asked).estimates.replace("by roe", "by other", regex=True)
    pd.testing.assert_frame_equal(sl.date(renamed, asked, when="written").estimates, expected)


def test_too_little_to_date_by(known):
    with pytest.raises(ValueError, match="have 0 from 0"):
        sl.date(sl.example_corpus())
    with pytest.raises(ValueError, match="needs 8 known works"):
        sl.date(known.subset(known.meta.index[:7]))
    with pytest.raises(ValueError, match="Keep one author's works"):
        sl.date(known, meta=known.meta.assign(author=["roe", "doe"] * 10))


def test_authors_with_one_mean_year_are_held_out_apart():
    result = sl.date(sl.simulate(authors=4, works=4), when=[1850, 1860, 1870, 1880] * 4)
    assert result.works.table.groupby("fold").author.nunique().tolist() == [1] * 4


def test_a_script_without_spaces_has_its_concordance():
    signs = {word: chr(0x4E00 + number) for number, word in enumerate(WORDS)}
    texts = {name: "".join(map(signs.get, text.split())) for name, text in career().texts.items()}
    result = sl.date(sl.Corpus(texts))
    assert all(len(result.concordance(feature)) >= len(texts) / 2 for feature in result.trends.index)
