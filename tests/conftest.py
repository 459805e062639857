import os
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import pandas as pd
import pytest
from hypothesis import settings

import stylo_lab as sl

matplotlib.use("Agg")
os.environ["STYLO_LAB_FITS"] = "off"
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("STYLO_LAB_CORPORA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs running text: set STYLO_LAB_CORPORA to the folder of corpus zips")
    return Path(folder)


@pytest.fixture(scope="session")
def english():
    return sl.load_counts("refcor-en")


AWKWARD = {"null": 'NA null "a" #b \\ nan', "=1+1": "None NA é  x", 'O\'Neil, "J" (1)': "null null TRUE é"}


META = pd.DataFrame(
    {"author": ["NA", None, "=B"], "year": pd.array([1850, None, 1900], "Int64")}, list(AWKWARD)
)


@pytest.fixture(params=[{}, {"unit": "char", "n": 2}])
def awkward(request):
    return sl.count(sl.Corpus(AWKWARD, META), **request.param)
