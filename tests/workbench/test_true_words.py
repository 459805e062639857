"""What a figure, a sentence or a message says must be so."""

import ast
import re
from pathlib import Path

import numpy as np
import pytest
import synthetic

import stylo_lab as sl
from stylo_lab.plot.page import Page, on_page
from stylo_lab.workbench.rendering.markup import render_table

IRISH = sl.load_counts("irish")


def test_the_methods_tell_what_was_done():
    by_genre = sl.methods(sl.explore(IRISH, by="genre"))
    assert "one for each genre" in by_genre and "one for each author" not in by_genre
    assert "We set the form of 25 texts." in sl.methods(sl.relabel(IRISH, form=IRISH.meta.genre.str.upper()))
    assert "not recorded" in sl.methods(-sl.vectors(IRISH)) and "sl.vectors" not in sl.code(
        -sl.vectors(IRISH)
    )


def test_counts_that_are_put_together_keep_their_spelling():
    first, second = (
        sl.count(sl.normalize(sl.Corpus({name: "adfert vt"}), "latin")) for name in ("a_x", "b_y")
    )
    assert sl.concat([first, second]).spelling == first.spelling != ()


def test_a_narrow_heat_map_is_the_one_on_screen_or_is_refused(english, tmp_path):
    d = sl.distances(english.subset(english.meta.index[:15]))
    on_screen = sl.plot.heatmap(d)
    with on_page(Page(8)):
        narrow = sl.plot.heatmap(d)
    assert narrow.numbers.equals(on_screen.numbers)
    assert [text.get_text()[:8] for text in narrow.texts[::2]] == [
        name[:8] for name in on_screen.numbers.index
    ]
    with pytest.raises(ValueError, match="no room for the names"):
        sl.plot.save(sl.plot.heatmap(sl.distances(english)), tmp_path / "all", width_cm=8)


def test_on_a_narrow_map_each_label_is_nearest_to_its_own_point_or_has_a_line(english):
    result = sl.pca(english.subset(english.meta.index[:15]))
    with on_page(Page(8)):
        ax = sl.plot.projection(result, loadings=20)
    ax.figure.draw_without_rendering()
    assert sum(text.get_text().startswith("“") for text in ax.texts) == 20
    points = ax.transData.transform(result.scores.to_numpy())
    with_line = {tuple(line.get_xydata()[0]) for line in ax.lines if line.get_linestyle() == "-"}
    beside = [text for text in ax.texts[:15] if text.get_position() not in with_line]
    assert beside
    for text in beside:
        box = text.get_window_extent()
        nearest = np.hypot(*(np.clip(points, box.min, box.max) - points).T).argmin()
        assert tuple(result.scores.iloc[nearest]) == text.get_position()


def test_the_words_in_context_come_from_both_texts_and_are_found_as_typed():
    corpus = sl.Corpus({"a_x": "I don’t go to-morrow. " * 30, "b_y": "Don't go, I say. " * 4})
    counts = sl.count(corpus)
    lines = sl.concordance(corpus, "go", like=counts, limit=3, per_text=True)
    assert list(lines.text) == ["a_x"] * 3 + ["b_y"] * 3 and lines.attrs["uses"] == {"a_x": 30, "b_y": 4}
    assert "stylo-concordance" in render_table(lines)
    assert sl.concordance(corpus, "don't", like=counts).attrs["total"] == 34
    assert sl.concordance(corpus, "to-morrow", like=counts).attrs["total"] == 30


def test_coloured_text_is_the_scholars_own():
    texts = dict(synthetic.corpus().texts)
    texts["x_asked"] = "Haue you curl'd vpon Her Haire? " + texts.pop("a00_w00")
    corpus = sl.normalize(sl.Corpus(texts), "early-modern")
    result = sl.attribute(corpus.subset(corpus.meta.author != "x"), corpus.subset("x_asked"))
    drawn = sl.plot.coloured(result.coloured("x_asked", words=30))
    assert " ".join(text.get_text() for text in drawn.texts).startswith("Haue you curl'd vpon Her Haire?")


def list_messages(part):
    """Find the strings of a part of the package that speak Python, with X in place of what is filled in.

    A Refusal's first argument is all that a page shows of it.
    """
    for path in (Path(sl.__file__).parent / part).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call) and node.exc.args:
                message = node.exc.args[0]
                if getattr(node.exc.func, "id", "") != "TypeError":  # only code can pass the wrong type
                    pieces = message.values if isinstance(message, ast.JoinedStr) else [message]
                    yield "".join(piece.value if isinstance(piece, ast.Constant) else "X" for piece in pieces)


@pytest.mark.parametrize("part", ["reading", "features", "delta", "exploring", "attribution", "plot"])
def test_no_message_speaks_python_on_a_page(part):
    """A message that opens with an option is about code that no control can write."""
    messages = [
        message
        for message in list_messages(part)
        if not re.match(r"(With )?[a-z_]+=|[a-z_, ]+ apply to|Expected|Only a", message)
    ]
    assert messages
    assert [message for message in messages if re.search(r"\bsl\.|[a-z]=|n_mfw", message)] == []
