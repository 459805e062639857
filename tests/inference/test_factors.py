import itertools

import numpy as np
import pandas as pd
import pytest
import synthetic
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import pdist, squareform
from sklearn.linear_model import LinearRegression

import stylo_lab as sl
from stylo_lab.core.kinds import read_years


def make_case(seed=0, authors=8, works=4, habit=1.0, form=0.0, dimensions=6):
    random = np.random.default_rng(seed)
    author = np.repeat(np.arange(authors), works)
    names = [f"a{number}_{letter}" for number in range(authors) for letter in "abcdefgh"[:works]]
    meta = pd.DataFrame({"author": [f"a{number}" for number in author]}, names)
    meta["form"] = random.choice(["verse", "prose"], len(meta))
    meta["year"] = random.integers(1800, 1900, len(meta))
    meta["coin"] = random.permutation(np.resize(["heads", "tails"], authors))[author]
    places = (
        random.normal(size=(len(meta), dimensions))
        + habit * random.normal(size=(authors, dimensions))[author]
    )
    places[:, 0] += form * (meta["form"] == "verse").to_numpy()
    return places, pd.DataFrame(squareform(pdist(places)), names, names), meta


def adjusted_r2(places, meta, columns):
    design = pd.get_dummies(meta[columns], drop_first=True, dtype=float)
    residuals = places - LinearRegression().fit(design, places).predict(design)
    left = (residuals**2).sum() / ((places - places.mean(axis=0)) ** 2).sum()
    return 1 - left * (len(places) - 1) / (len(places) - 1 - design.shape[1])


@given(st.integers(0, 999))
def test_shares_equal_those_of_a_regression_on_the_coordinates(seed):
    places, d, meta = make_case(seed, form=2)
    columns = ["author", "form", "year"]
    table = sl.factors(d, columns, permutations=1, meta=meta)
    for column in columns:
        others = [other for other in columns if other != column]
        unique = adjusted_r2(places, meta, columns) - adjusted_r2(places, meta, others)
        assert table.loc[column, ["alone", "unique"]].tolist() == pytest.approx(
            [adjusted_r2(places, meta, [column]), unique]
        )


def test_any_distance_gives_andersons_sums_of_squares():
    counts = sl.load_counts("irish")
    d = sl.distances(counts, "burrows", n_mfw=200)
    total = (d**2).sum(axis=None) / 2 / 25
    within = sum(
        (d.loc[names, names] ** 2).sum(axis=None) / 2 / 5
        for names in counts.meta.groupby("author").groups.values()
    )
    assert sl.factors(d, "author").alone["author"] == pytest.approx(1 - within / 20 / (total / 24))


def test_p_is_that_of_an_analysis_of_variance_in_one_dimension():
    places, d, meta = make_case(3, authors=12, habit=0.4, dimensions=1)
    by_author = [places[meta.author == name, 0] for name in meta.author.unique()]
    table = sl.factors(d, ["author", "coin"], permutations=9999, meta=meta)
    means = pd.Series(places[:, 0], meta.index).groupby([meta.coin, meta.author]).mean()
    assert table.p["coin"] == pytest.approx(stats.f_oneway(means["heads"], means["tails"]).pvalue, abs=0.03)
    alone = sl.factors(d, "author", permutations=9999, meta=meta)
    assert alone.p["author"] == pytest.approx(stats.f_oneway(*by_author).pvalue, abs=0.03)


@pytest.mark.parametrize("columns", [["coin"], ["author", "coin"], ["form"], ["author", "form", "year"]])
def test_a_meaningless_column_is_significant_one_time_in_twenty(columns):
    p = []
    for seed in range(200):
        _, d, meta = make_case(seed, authors=12, works=3, habit=2)
        p.append(sl.factors(d, columns, permutations=39, meta=meta, seed=seed).p[columns[-1]])
    assert 0.01 <= np.mean(np.array(p) <= 0.05) <= 0.09
    assert 0.43 < np.mean(p) < 0.59


def test_pieces_are_no_further_witnesses():
    p = []
    for seed in range(40):
        places, _, meta = make_case(seed, habit=0)
        pieces = meta.assign(work=meta.index).loc[meta.index.repeat(5)].reset_index(drop=True).rename(str)
        d = pd.DataFrame(squareform(pdist(places.repeat(5, axis=0))), pieces.index, pieces.index)
        p += sl.factors(d, ["author", "form"], permutations=99, meta=pieces).p.tolist()
    assert np.mean(np.array(p) <= 0.05) < 0.15


def test_columns_that_coincide_cannot_be_told_apart():
    _, d, meta = make_case(form=8)
    table = sl.factors(d, ["author", "form", "metre", "coin"], meta=meta.assign(metre=meta.form.str[0]))
    assert table.unique[["form", "metre", "coin"]].eq(0).all()
    assert "Form cannot be told apart from metre." in table.attrs["summary"]
    assert table.note.to_dict()["coin"] == "cannot be told apart from author"
    summary = sl.factors(d, ["author", "form"], meta=meta).attrs["summary"]
    assert summary.startswith("Form accounts for more of these distances than author does")


def test_columns_as_people_type_them_and_any_order_of_the_texts():
    _, d, meta = make_case(form=1)
    clean = sl.factors(d, ["author", "form", "year"], meta=meta)
    typed = meta.assign(
        year=[f"c. {year}" for year in meta.year],
        form=meta.form.mask(meta.year > 1850, meta.form.str.title() + " "),
    )
    pd.testing.assert_frame_equal(
        sl.factors(d.iloc[::-1, ::-1], ["author", "form", "year"], meta=typed), clean
    )
    lacking = sl.factors(
        d, ["author", "form"], meta=meta.assign(form=meta.form.mask(meta.index == "a0_a", "?"))
    )
    assert "1 text" in lacking.attrs["summary"]
    assert sl.factors(d, meta=meta).index.tolist() == ["author", "form", "year", "coin"]


@pytest.mark.parametrize(
    ("columns", "message"),
    [("fomr", "Did you mean 'form'"), ("same", "one same"), ("title", "No two"), ("empty", "filled for 0")],
)
def test_columns_that_cannot_be_used(columns, message):
    _, d, meta = make_case()
    with pytest.raises(ValueError, match=message):
        sl.factors(d, columns, meta=meta.assign(same="x", title=meta.index, empty=None))


@pytest.fixture(scope="module")
def novels():
    counts = sl.load_counts("novels-hu")
    return counts.subset(counts.meta.groupby("author").author.transform("size") == 3)


def deal_coins(novels):
    """Every way to give four of the nine authors heads."""
    for heads in itertools.combinations(novels.meta.author.unique(), 4):
        yield novels.meta.author.isin(heads).map({True: "heads", False: "tails"})


def test_a_coin_scores_at_chance_and_is_significant_one_time_in_twenty(novels):
    counts = sl.select(novels, n_mfw=500)
    d = sl.distances(counts)
    coins = list(deal_coins(novels))
    scores = pd.DataFrame([sl.score(d, by=coin) for coin in coins]).mean()
    assert scores["accuracy"] == pytest.approx(4 / 9)  # the chance that another author has the same side
    assert abs(scores["ari"]) < 0.01 and abs(scores["separation"]) < 0.01
    assert sl.score(d, by=coins[0], across_authors=False)["accuracy"] > 0.95
    assert (
        np.mean([sl.cosine_test(counts, "heads", "tails", by=coin)["p"] <= 0.05 for coin in coins]) == 6 / 126
    )
    assert 0.02 < np.mean([(sl.category_test(d, coin) <= 0.05).mean(axis=None) for coin in coins]) <= 0.05
    assert np.mean([sl.zeta(counts, "heads", "tails", by=coin).p.min() <= 0.05 for coin in coins[::3]]) < 0.12
    assert np.mean([sl.distinctive(counts, "heads", by=coin).p.min() <= 0.05 for coin in coins[::3]]) < 0.12


def test_every_way_to_score_agrees(novels):
    coin = next(deal_coins(novels))
    scores = sl.score(sl.distances(novels), by=coin)
    assert sl.sweep(novels, by=coin).iloc[0][scores.index].tolist() == pytest.approx(scores.tolist())
    assert sl.score(sl.neighbours(novels, k=5), by=coin)["accuracy"] == pytest.approx(scores["accuracy"])
    assert sl.uncertainty(novels, by=coin, score="accuracy", resamples=10).accuracy[0] == pytest.approx(
        scores["accuracy"]
    )


def test_attribution_cannot_find_a_coin():
    corpus = synthetic.corpus(authors=20)
    known = corpus.subset(corpus.meta.author < "a12")
    new_authors = corpus.subset(corpus.meta.author >= "a12")
    coin = known.meta.author.map(lambda name: "ab"[int(name[1:]) % 2])
    wrongly = sl.attribute(known, new_authors, by=coin, across_authors=False)
    rightly = sl.attribute(known, new_authors, by=coin)
    assert wrongly.accuracy["accuracy"].iloc[-1] > 0.95
    assert rightly.accuracy["accuracy"].iloc[-1] < 0.75 and "named" not in set(rightly.verdicts.finding)


def test_a_real_difference_is_found_within_and_across_authors():
    plays = sl.select(sl.load_counts("plays-de-forms"), n_mfw=300)
    assert sl.cosine_test(plays, "verse", "prose", by="form", permutations=199)["p"] == 0.005
    assert sl.distinctive(plays, "verse", by="form").p.iloc[0] == 0.001
    assert sl.score(sl.distances(plays), by="form")["accuracy"] > 0.9


def test_corrected_authors_are_still_authors_and_two_authors_are_no_genders():
    counts = synthetic.counts(authors=5)
    d = sl.distances(counts)
    merged = counts.meta.author.replace("a04", "a00")
    assert sl.score(d, by=merged).equals(sl.score(d, by=merged, across_authors=False))
    two = counts.meta.iloc[:6].assign(gender=list("FFFMMM"))
    with pytest.warns(UserWarning, match="cannot be told apart"):
        sl.score(d.iloc[:6, :6], by="gender", meta=two)


def test_years_that_only_go_with_authors_are_no_drift():
    p = {True: [], False: []}
    for seed in range(30):
        _, d, meta = make_case(seed, habit=3)
        years = meta.year.groupby(meta.author).transform("first")
        for across, values in p.items():
            values.append(sl.drift_test(d, years, across_authors=across, permutations=99, meta=meta)["p"])
    assert np.mean(np.array(p[True]) <= 0.05) < 0.15 < 0.5 < np.mean(np.array(p[False]) <= 0.05)


@pytest.mark.parametrize(
    ("typed", "year"),
    [("c. 1850", 1850), ("1,850", 1850), ("1850-53", 1850), ("12 March 1850", 1850), (18500312, 1850), ("1850?", 1850),
     ("431 BC", -431), ("44 B.C.", -44), ("-431", -431), ("c. 850", 850),
     ("431 v. Chr.", -431), ("44 a.C.", -44), ("44 av. J.-C.", -44), ("431 BCE", -431),
     ("AD 65", 65), ("65 CE", 65), ("c. 98", 98), ("19th c.", None), ("NA", None),
     ("198?", None), ("198-", None), ("n.d.", None)],
)  # fmt: skip
def test_years_as_people_type_them(typed, year):
    np.testing.assert_equal(read_years(pd.Series([typed], dtype=object))[0], np.nan if year is None else year)


def test_dates_under_any_name_are_a_trend_and_a_slip_is_named():
    _, d, meta = make_case()
    dated = meta.assign(written=[f"{year}-03-12" for year in meta.year])
    assert sl.factors(d, "written", meta=dated).alone.item() == sl.factors(d, "year", meta=meta).alone.item()
    assert sl.drift_test(d, "written", meta=dated).equals(sl.drift_test(d, meta=meta))
    with pytest.raises(ValueError, match="The year of 'a1_b' is 0"):
        sl.factors(d, "year", meta=meta.assign(year=meta.year.mask(meta.index == "a1_b", 0)))
    with pytest.raises(ValueError, match="The year of 'a0_b' is 187"):
        sl.factors(d, "year", meta=meta.assign(year=[186, 187, *meta.year[2:]]))
    with pytest.raises(ValueError, match="The year of 'a1_b' is 9999"):
        sl.drift_test(d, meta=meta.assign(year=meta.year.mask(meta.index == "a1_b", 9999)))


def test_authors_are_kept_apart_whatever_meta_calls_them_or_leaves_out(novels):
    d = sl.distances(novels)
    meta = novels.meta.assign(coin=next(deal_coins(novels)))
    expected = sl.score(d, by="coin", meta=meta)
    assert sl.score(d, by="coin", meta=meta[["coin"]]).equals(expected)
    assert sl.score(d, by="coin", meta=meta.rename(columns={"author": "Author"})).equals(expected)


def test_corrected_authors_are_tested_as_authors_and_cannot_be_taken_out(novels):
    first, second = novels.meta.author.unique()[:2]
    meta = novels.meta.assign(fixed=novels.meta.author.replace(first, second))
    row = sl.factors(sl.distances(novels), "fixed", meta=meta).iloc[0]
    assert (row["p"], row["permuted"], row["note"]) == (0.001, "works", "cannot be told apart from author")
    with pytest.raises(ValueError, match="coincides with the author"):
        sl.distances(novels, adjust_for="fixed", meta=meta)


def test_a_sweep_has_the_shares_of_each_size(novels):
    swept = sl.sweep_factors(novels, n_mfw=[50, 200], measure="burrows").query("n_mfw == 200")
    assert swept.unique.tolist() == pytest.approx(
        sl.factors(sl.distances(novels, "burrows", n_mfw=200)).unique.tolist()
    )


def test_a_column_of_numbers_as_people_type_it():
    _, d, meta = make_case()
    ages = (meta.year - 1790) / 2
    clean = sl.factors(d, "age", meta=meta.assign(age=ages.mask(meta.index == "a0_a")))
    typed = ages.astype(str).str.replace(".", ",")
    assert sl.factors(d, "age", meta=meta.assign(age=typed.mask(meta.index == "a0_a", "NA"))).equals(clean)
    for odd in ("young", "inf"):
        with pytest.raises(ValueError, match=f"The age of 'a0_a' is '{odd}'"):
            sl.factors(d, "age", meta=meta.assign(age=typed.mask(meta.index == "a0_a", odd)))
