"""Whatever a notebook offers, in a control or in a parameter's comment, can be chosen."""

import re
import symtable

import nbformat
import pytest
import synthetic

from stylo_lab.core.files import find_bundled
from stylo_lab.workbench import cli
from stylo_lab.workbench.explorer import Explorer
from stylo_lab.workbench.live import Live, _values_of
from stylo_lab.workbench.views import VIEWS

NOTEBOOKS = sorted(path.stem for path in find_bundled("notebooks").glob("*.ipynb"))
# Choices that have no picture, and say why.
EXPLAINED = ("never negative", "marks features as over- or", "needs running text")


def cells_of(name):
    return [
        cell
        for cell in nbformat.read(find_bundled("notebooks") / f"{name}.ipynb", 4).cells
        if cell.cell_type == "code"
    ]


def names_in(table):
    """The notebook's variables that a cell reads or sets, inside its functions too."""
    own = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_global()}
    return own.union(*map(names_in, table.get_children()))


def cells_around(name, seeds):
    """The cells that follow from any of these variables, and those that they need. The rest cannot change."""
    cells, reached, needed, kept = cells_of(name), set(seeds), set(), {0}
    tables = [symtable.symtable(cell.source, "cell", "exec") for cell in cells]
    sets = [{symbol.get_name() for symbol in table.get_symbols() if symbol.is_local()} for table in tables]
    for place, table in enumerate(tables):
        if place and names_in(table) & reached:
            kept.add(place)
            reached |= sets[place] - {"sl", "pd", "record"}
    for place in reversed(range(len(cells))):
        if place in kept or sets[place] & needed or "study" in names_in(tables[place]):
            kept.add(place)
            needed |= names_in(tables[place]) - sets[place]
    return [cells[place] for place in sorted(kept)]


def options_of(widget):
    return (
        [False, True]
        if isinstance(widget.value, bool)
        else _values_of(widget)
        if hasattr(widget, "index")
        else []
    )


def errors_with(view, names):
    """The controls move together, so the longest of them sets the number of pictures."""
    start = view.values
    for turn in range(max(len(options_of(view.controls[name])) for name in names)):
        with view.quietly():
            for name in names:
                if options := options_of(view.controls[name]):
                    view.controls[name].value = options[turn % len(options)]
                    view.adjust(name)
        view.refresh()
        if view.error and not any(reason in view.error for reason in EXPLAINED):
            yield {name: view.values[name] for name in names}, view.error
    with view.quietly():
        for name in names:
            if start[name] in options_of(view.controls[name]):
                view.controls[name].value = start[name]
                view.adjust(name)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_every_value_of_every_control_gives_a_picture(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    views, build, variables = [], Live.__init__, {}
    monkeypatch.setattr(Live, "__init__", lambda view, *a, **k: views.append(view) or build(view, *a, **k))
    cells = [cell.source for cell in cells_of(name)]
    last = max(place for place, cell in enumerate(cells) if re.search(r"sl\.(live|explore)\(|study\.", cell))
    for cell in cells[: last + 1]:
        exec(cell, variables)
    errors = []
    for view in (view for view in views if view.controls):
        if not isinstance(view, Explorer):
            errors += errors_with(view, list(view.controls))
            continue
        done = {"view"}
        for kind in view.controls["view"].options:
            view.controls["view"].value = kind
            shown = [
                one
                for one in view.controls
                if one not in done and view.controls[one].layout.display != "none"
            ]
            errors += [error for one in shown for error in errors_with(view, [one])]
            done |= set(shown)
        view.controls["view"].value = next(iter(VIEWS))
    assert views and errors == []


def offered_in_comments(name):
    """From comments such as `# words from each text: 500, 1000 or 2000`, the values besides the default."""
    offers = {}
    for line in cells_of(name)[0].source.splitlines():
        if found := re.match(
            r"(\w+)[^=]*= (\S+)  # (?:.*: )?((?:[\w\"-]+, )*[\w\"-]+ or [\w\"-]+)(?:$|;| \()", line
        ):
            values = re.split(", | or ", found[3].replace('"', ""))
            offers[found[1]] = [value for value in values if value != found[2].strip('"')]
    return offers


def runs_of(name):
    offers = offered_in_comments(name)
    declared = re.findall(r"^(\w+)", cells_of(name)[0].source, re.MULTILINE)
    offers |= {
        one: [value]
        for one, value in {"p": "0.7", "scaling": "laplace"}.items()
        if one in declared and one not in offers
    }
    turns = range(max(map(len, offers.values()), default=0))
    return [
        (name, {one: values[turn] for one, values in offers.items() if turn < len(values)}) for turn in turns
    ]


def test_the_comments_are_understood():
    assert offered_in_comments("09_a_better_delta") == {
        "language": ["fr", "de"],
        "length": ["2k", "19k", "whole"],
    }
    assert offered_in_comments("06_fingerprints_of_authors")["size"] == ["500", "2000"]


@pytest.mark.parametrize(
    ("name", "parameters"), [run for name in NOTEBOOKS for run in runs_of(name)], ids=str
)
def test_papermill_runs_on_every_value_in_the_comments(name, parameters, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    if "author_from" in parameters:
        for text, words in synthetic.corpus(works=4).texts.items():
            (folder := tmp_path / "texts" / text[:3]).mkdir(parents=True, exist_ok=True)
            (folder / f"{text}.txt").write_text(words)
        parameters = (
            parameters
            | {"source": str(tmp_path / "texts")}
            | ({"questioned_labels": "a02"} if "08" in name else {})
        )
    options = [word for one, value in parameters.items() for word in ("-p", one, value)]
    notebook = nbformat.read(find_bundled("notebooks") / f"{name}.ipynb", 4)
    notebook.cells = cells_around(name, parameters)
    nbformat.write(notebook, path := tmp_path / f"{name}.ipynb")
    cli.main(["run", str(path), *options, "--out", str(tmp_path / "out")])
    figures = "".join(path.read_text("utf-8") for path in (tmp_path / "out" / name).glob("*.svg"))
    shown = {"language": "refcor-{}"} if name[:2] != "01" else {}
    shown |= {"method": "method={}", "length": "length {}", "scaling": "{}"}
    assert figures and all(
        shown[one].format(value) in figures for one, value in parameters.items() if one in shown
    )
