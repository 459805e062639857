"""Whatever a notebook offers, in a control or in a parameter's comment, can be chosen."""

import itertools
import re
import shutil
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
import synthetic
from files import NOTEBOOK_FOLDER
from notebook_cells import (
    NOTEBOOKS,
    add_needed_cells,
    find_assigned_names,
    read_code_cells,
    read_notebook,
    select_dependent_cells,
)

import stylo_lab as sl
from stylo_lab.workbench import cli
from stylo_lab.workbench.widgets import view as views

# Choices that have no picture, and say why.
EXPLAINED = (
    "never negative",
    "marks features as over- or",
    "needs running text",
    "No text marks its",
    "Shorter than",
)
# The notebooks show these novelists by name.
NAMED_AUTHORS = "cbronte|dickens|thackeray|Balzac|Hugo|Zola|Fontane|Kafka|Keller"
load_full_table = sl.load_counts
sweep_in_full = sl.sweep


@cache
def load_tiny_table(name):
    """Keep eight novelists, which an interval needs, or a part of the many messages and speeches."""
    counts = load_full_table(name)
    if name.startswith("refcor") and "-19k" not in name:  # notebook 10 needs the 5,000 words of "19k"
        authors = counts.meta.author
        is_named = authors.str.contains(NAMED_AUTHORS)
        others = authors[~is_named].unique()[:5]
        return counts.subset(is_named | authors.isin(others))
    if name.startswith("spam"):
        return counts.subset(counts.meta.index[::4])
    if name.startswith("speeches-"):
        return counts.subset(counts.meta.year >= 1980)
    return counts


def sweep_the_ends(*arguments, **settings):
    """Keep the ends of a curve's long axis. What a control chooses is a single value, or in a short list."""
    for axis in ("n_mfw", "p"):
        values = settings.get(axis)
        if np.size(values) > 5:
            settings[axis] = [values[0], values[-1]]
    return sweep_in_full(*arguments, **settings)


@pytest.fixture(autouse=True)
def notebook_modules(monkeypatch):
    """Let the cells import the modules beside them, afresh, since those remember their tables."""
    monkeypatch.syspath_prepend(NOTEBOOK_FOLDER)
    yield
    for path in NOTEBOOK_FOLDER.glob("*.py"):
        sys.modules.pop(path.stem, None)


@pytest.fixture
def little_work(monkeypatch):
    """Tiny tables, short curves, few resamples, and figures that are drawn but not turned into SVG."""
    monkeypatch.setattr(sl, "load_counts", load_tiny_table)
    monkeypatch.setattr(sl, "sweep", sweep_the_ends)
    monkeypatch.setattr(sl, "cached", lambda function: function)
    monkeypatch.setattr(sl, "compare", partial(sl.compare, resamples=10))
    monkeypatch.setattr(views, "render_parts", lambda parts: [])


def open_views(cells, monkeypatch):
    """Run the cells here, and return the views with controls that they show."""
    shown = []

    def collect_from(show):
        def show_and_collect(*arguments, **options):
            shown.append(show(*arguments, **options))
            return shown[-1]

        return show_and_collect

    monkeypatch.setattr(sl, "live", collect_from(sl.live))
    monkeypatch.setattr(sl, "explore", collect_from(sl.explore))
    variables = {}
    for cell in cells:
        exec(cell.source.replace("DRAWS = 5", "DRAWS = 1"), variables)
    if "study" in variables:
        shown += [variables["study"].views[section.name] for section in variables["study"].sections.values()]
    return shown


def count_options(widget):
    if isinstance(widget.value, bool):
        return 2
    if hasattr(widget, "index"):
        return len(widget.options)
    return 0


def get_place(widget):
    if isinstance(widget.value, bool):
        return int(widget.value)
    return widget.index


def move_controls(view, places):
    """Move each control to its place, without drawing. A place past the last option starts over."""
    for name, place in places.items():
        widget = view.controls[name]
        if isinstance(widget.value, bool):
            view.section.move(name, bool(place % 2))
        else:
            view.section.move(name, widget.options[place % count_options(widget)][1])
        view.page.look_again()


def try_places(view, places, start):
    """Draw once, and return the errors. A refusal must not hide the other values, so each is then tried alone."""
    move_controls(view, start | places)
    view.refresh()
    if not view.error:
        return []
    if not any(reason in view.error for reason in EXPLAINED):
        return [(view.values, view.error)]
    errors = []
    if len(places) > 1:
        for name, place in places.items():
            errors += try_places(view, {name: place}, start)
    return errors


def try_together(view, names):
    """Move the controls through all their values at once, and return the errors. They end where they began."""
    sizes = {name: count_options(view.controls[name]) for name in names}
    start = {name: get_place(view.controls[name]) for name in names if sizes[name]}
    errors = []
    for place in range(max(sizes.values())):
        errors += try_places(view, dict.fromkeys(start, place), start)
    move_controls(view, start)
    view.refresh()
    return errors


def try_explorer(explorer):
    """Try each control alone, in the first of the explorer's views that shows it."""
    errors = []
    tried = {"view"}
    for _, kind in explorer.controls["view"].options:
        explorer.controls["view"].value = kind
        if explorer.error:
            errors.append((kind, explorer.error))
        for name, widget in explorer.controls.items():
            if name not in tried and not widget.disabled:
                errors += try_together(explorer, [name])
                tried.add(name)
    explorer.controls["view"].index = 0
    return errors


def try_views(shown):
    errors = []
    for view in shown:
        if "view" in view.controls:
            errors += try_explorer(view)
        elif view.controls:
            errors += try_together(view, view.controls)
    return errors


def select_cells_with_views(name):
    cells = read_code_cells(name)
    wanted = [cell for cell in cells if re.search(r"sl\.(live|explore)\(", cell.source)]
    return add_needed_cells(cells, wanted)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_every_value_of_every_control_draws_on_tiny_tables(name, little_work, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = open_views(select_cells_with_views(name), monkeypatch)
    assert shown
    assert all(control.help for view in shown for control in view.section.controls.values())
    assert try_views(shown) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", NOTEBOOKS)
def test_every_value_of_every_control_gives_a_picture(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = open_views(select_cells_with_views(name), monkeypatch)
    assert shown
    assert all(control.help for view in shown for control in view.section.controls.values())
    assert try_views(shown) == []


def read_offers(name):
    """From comments such as `# words from each text: 500, 1000 or 2000`, read the values besides the default."""
    offers = {}
    for line in read_code_cells(name)[0].source.splitlines():
        found = re.match(
            r"(\w+)[^=]*= (\S+)  # (?:.*: )?((?:[\w\"-]+, )*[\w\"-]+ or [\w\"-]+)(?:$|;| \()", line
        )
        if found:
            values = re.split(", | or ", found[3].replace('"', ""))
            offers[found[1]] = [value for value in values if value != found[2].strip('"')]
    return offers


def test_the_comments_are_understood():
    assert read_offers("09_a_better_delta") == {"language": ["fr", "de"], "length": ["2k", "19k", "whole"]}
    assert read_offers("06_fingerprints_of_authors")["size"] == ["500", "2000"]


def read_defaults(name):
    defaults = {}
    exec(read_code_cells(name)[0].source, {}, defaults)
    return defaults


def list_values_to_try(name):
    values = read_offers(name)
    for parameter, value in {"p": "0.7", "scaling": "laplace"}.items():
        if parameter in read_defaults(name):
            values.setdefault(parameter, [value])
    return values


def write_texts(folder, *, as_career=False):
    """Write texts for which every spelling matters, and whose folders and names give different authors."""
    corpus = synthetic.corpus(authors=8, works=4, words=1000, habit=0.3)
    variants = [("haue", "have"), ("adfert", "affert"), ("καὶ", "καί"), ("IŞIK", "ışık")]
    random = np.random.default_rng(0)
    rows = []
    for name, text in corpus.texts.items():
        author = corpus.meta.author[name]
        words = text.split()
        for place in range(0, len(words), 10):
            words[place] = random.choice(variants[place // 10 % len(variants)])
        words.insert(len(words) // 2, "xmilestone")  # notebook 12 needs divisions
        path = folder / ("a00" if name == "a01_w00" else author) / f"{name}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(" ".join(words), encoding="utf-8")
        if author > "a02":
            role = "background"
        elif name == "a02_w03":
            role = "questioned"
        else:
            role = ""
        row = {"file": name, "role": role, "work": name}
        if as_career:
            row |= {"author": "roe", "role": "", "year": 1850 + len(rows)}
        rows.append(row)
    pd.DataFrame(rows).to_csv(folder / "metadata.csv", index=False)


def write_shortened_notebook(name, parameters, path):
    """Write the cells that these parameters act on. In them, every live view saves its numbers."""
    cells = read_code_cells(name)
    notebook = read_notebook(name)
    notebook.cells = add_needed_cells(cells, select_dependent_cells(cells, parameters))
    is_recorded = any("record" in find_assigned_names(cell) for cell in cells)  # a study saves its own views
    for number, cell in enumerate(notebook.cells if is_recorded else []):
        saved = rf'record.figure("live_{number}", \1)'
        cell.source = re.sub(r"(?m)^(sl\.live\(.*\))$", saved, cell.source)
    nbformat.write(notebook, path)
    for module in NOTEBOOK_FOLDER.glob("*.py"):
        shutil.copy(module, path.parent)


def read_numbers(folder):
    """Read the measured numbers of every table and figure, without the columns that only repeat a setting."""
    numbers = []
    for path in sorted(folder.glob("*.csv")):
        table = pd.read_csv(path).drop(columns=["p", "n_mfw"], errors="ignore")
        numbers += table.select_dtypes("number").fillna(0).to_numpy().ravel().tolist()
    assert numbers
    return numbers


def differ(first, second):
    return len(first) != len(second) or not np.allclose(first, second, atol=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("name", NOTEBOOKS[1:])  # the page of the texts offers no values
def test_every_value_in_the_comments_runs_and_changes_the_numbers(name, tmp_path, monkeypatch):
    """One parameter changes at a time. It then keeps its last value, so that the values also meet each other."""
    monkeypatch.delenv("MPLBACKEND", raising=False)
    defaults = read_defaults(name)
    to_try = list_values_to_try(name)
    notebook = tmp_path / f"{name}.ipynb"
    write_shortened_notebook(name, to_try, notebook)
    chosen = {}
    if "source" in defaults:
        write_texts(tmp_path / "texts", as_career=name.startswith("14"))
        chosen["source"] = str(tmp_path / "texts")
    if "questioned_labels" in defaults:
        chosen["questioned_labels"] = "a02"

    def run_with(parameters):
        out = Path(tempfile.mkdtemp(dir=tmp_path))
        options = [word for setting in parameters.items() for word in ("-p", *setting)]
        cli.main(["run", str(notebook), *options, "--out", str(out)])
        assert list((out / name).glob("*.svg"))
        return read_numbers(out / name)

    assert to_try
    latest = None
    for parameter, values in to_try.items():
        numbers = {}
        if defaults[parameter] != "":  # an empty default may stand for one of the offered values
            numbers["the default"] = latest or run_with(chosen)
        for value in values:
            chosen[parameter] = value
            latest = run_with(chosen)
            numbers[value] = latest
        assert len(numbers) > 1
        for first, second in itertools.combinations(numbers, 2):
            assert differ(numbers[first], numbers[second]), f"{parameter}: {first} and {second} give the same"
