"""The report of one attribution or of one set of likelihood ratios, outside any study."""

from collections.abc import Iterator
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd

from ... import plot
from ...attribution.explanation.verdicts import CONFIDENT
from ...attribution.inputs import compute_checksums, has_lengths
from ...attribution.questions.attribution import Attribution
from ...attribution.questions.likelihood import LikelihoodRatios
from ...core.counts import Counts
from ...core.files import PathLike, write_text
from ...plot.figures import get_figure
from .code import Script
from .methods import methods
from .report import Chapter, Result, render_report

_MOST_EXPLAINED = 20
_MOST_SHARED = 50
Parts = Iterator[tuple[str, tuple[Any, ...]]]


def _close(drawn: Any) -> Any:
    plt.close(get_figure(drawn))  # or a notebook would show it
    return drawn


def _list_validation_parts(result: Attribution) -> Parts:
    try:
        accuracy = result.accuracy
    except ValueError as error:  # too few works
        yield "Validation", (str(error),)
        return
    note = (
        "Whole known works were held out, and passages from them were attributed by a model that had not seen "
        "them. Every author weighs the same. The band is a 95% interval."
    )
    yield "Validation", (_close(plot.curves(accuracy, "length", "accuracy")), accuracy, note)
    confusion = result.confusion()
    note = f"These are held-out passages of length {confusion.attrs['settings']['length']:,}, by their true author."
    yield "Who is mistaken for whom", (confusion, note)


def _list_attribution_parts(result: Attribution) -> Parts:
    yield "The answer", (result.summary, result.verdicts.drop(columns="caution"))
    if result.probabilities is None:
        yield (
            "The ranking",
            (result.ranking, "1 is the nearest candidate. This method gives no probabilities."),
        )
    else:
        probabilities = result.probabilities.copy()
        probabilities.attrs["shares"] = list(probabilities.columns)
        note = (
            f"A verdict needs a probability of {CONFIDENT:.0%}. Before the texts were read, “someone else” had "
            f"{result.prior:.0%}, and the candidates shared the rest equally."
        )
        yield "The probabilities", (probabilities, note)
    yield from _list_validation_parts(result)
    yield "The nearest candidate under other features", (result.stability.T,)
    note = "Each bar is what the nearest candidate’s lead would lose if the text used that feature at the usual rate."
    for name in result.ranking.index[: 0 if result.model.scorer.name == "lambdag" else _MOST_EXPLAINED]:
        yield f"The evidence on {name}", (_close(plot.evidence(result.evidence(name))), note)


def _list_ratio_parts(result: LikelihoodRatios) -> Parts:
    note = (
        "A log10 ratio of 1 means that such a likeness is ten times as likely if the suspect wrote the text as if "
        "someone like the background’s authors did, and −1 means the reverse. No ratio goes beyond "
        "“lowest” and “highest”. A Cllr of 0 is perfect, and at 1 the method tells nothing. The words are those of "
        "the ENFSI guideline (Willis et al. 2015)."
    )
    yield "The answer", (result.summary, result.verdicts.drop(columns="caution"), note)
    note = "The curves show how often trials between authors of the background reached a ratio."
    for name in result.log10_lr.index[:_MOST_EXPLAINED]:
        yield f"Trials like the case of {name}", (_close(plot.tippett(result.trials(name))), note)


def _list_common_parts(result: Attribution | LikelihoodRatios) -> Parts:
    shared = result.shared_passages
    if not shared.empty:
        longest = (shared["end"] - shared["start"]).astype(int).nlargest(_MOST_SHARED).index
        note = (
            f"These runs also stand in a known text, so they were left out. At most {_MOST_SHARED} are shown."
        )
        yield "Shared passages", (shared.loc[longest].set_index("text"), note)
    yield "Limits", (result.limits,)

    given = result.known
    authors = given.table["author"].map(dict(enumerate(given.candidates))).fillna("(background)")
    known = pd.DataFrame({"author": authors, "length": result.model.reader.lengths})
    questioned = pd.DataFrame({"length": result.lengths})
    hashed = "each text’s counts" if isinstance(given.data, Counts) else "each text as it was read, in UTF-8"
    for title, table, texts in (("questioned", questioned, result.questioned), ("known", known, given.data)):
        if not has_lengths(given.data):
            table = table.drop(columns="length")
        table = table.assign(**{"SHA-256": compute_checksums(texts)})
        yield f"The {title} texts", (table, f"The checksums are of {hashed}.")
    yield "Settings", (pd.Series(result.history.settings, name="value").astype(str).to_frame(),)


def write_report(result: Attribution | LikelihoodRatios, path: PathLike) -> None:
    """Write an attribution or likelihood ratios to one HTML file that needs nothing else.

    It holds the answers, their validation, the evidence, the limits, a methods paragraph, the code, and
    checksums of the texts.

    Parameters
    ----------
    result : Attribution or LikelihoodRatios
        From `sl.attribute` or `sl.likelihood_ratio`.
    path : str or Path
        The file to write. An old one is replaced only once the new one is complete.

    Examples
    --------
    >>> papers = sl.load_counts("federalist")
    >>> known = papers.subset(papers.meta.author.isin(["Hamilton", "Madison", "Jay"]))
    >>> sl.write_report(sl.attribute(known, papers.subset("federalist_51")), "report.html")
    >>> "Madison" in Path("report.html").read_text("utf-8")
    True
    """
    if isinstance(result, LikelihoodRatios):
        title = "Likelihood ratio report"
        findings = _list_ratio_parts(result)
    else:
        title = "Authorship attribution report"
        findings = _list_attribution_parts(result)
    results = [
        Result("", name, parts, methods="") for name, parts in (*findings, *_list_common_parts(result))
    ]
    code = Script().render(result.history.without_folders())
    results.append(Result("", "Methods and code", (), methods(result), code))
    remarks = []
    if len(result.lengths) > _MOST_EXPLAINED:
        remarks.append(f"The first {_MOST_EXPLAINED} questioned texts have a picture.")
    write_text(path, render_report(title, [Chapter("", "", results)], remarks))
