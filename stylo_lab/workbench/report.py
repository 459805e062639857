"""One self-contained HTML page about an attribution."""

import base64
import io
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd

from .. import plot
from ..attribution.explanation.verdicts import CONFIDENT
from ..attribution.inputs import compute_checksums, has_lengths
from ..attribution.questions.attribution import Attribution
from ..attribution.questions.likelihood import LikelihoodRatios
from ..core.counts import Counts
from ..core.files import PathLike, write_text
from ..plot.figures import get_figure
from ..plot.style import house_style
from .code import Script
from .methods import methods
from .study_report import render

_MOST_EXPLAINED = 20
_MOST_SHARED = 50


def _picture(drawn: Any) -> str:
    figure, data = get_figure(drawn), io.BytesIO()
    with house_style():
        figure.savefig(data, format="png", dpi=110)
    plt.close(figure)
    return base64.b64encode(data.getvalue()).decode()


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
    is_ratio = isinstance(result, LikelihoodRatios)
    given = result.known
    authors = given.table["author"].map(dict(enumerate(given.candidates))).fillna("(background)")
    known = pd.DataFrame(
        {"author": authors, "length": result.model.reader.lengths, "SHA-256": compute_checksums(given.data)}
    )
    questioned = pd.DataFrame({"length": result.lengths, "SHA-256": compute_checksums(result.questioned)})
    shared = result.shared_passages
    facts = {
        "result": result,
        "shared": shared.loc[
            (shared["end"] - shared["start"]).astype(int).nlargest(_MOST_SHARED).index
        ].set_index("text"),
        "methods": methods(result),
        "code": Script().ending_in(result.history.without_folders()),
        "from_counts": isinstance(given.data, Counts),
        "known": known if has_lengths(given.data) else known.drop(columns="length"),
        "questioned": questioned if has_lengths(given.data) else questioned.drop(columns="length"),
    }
    explained = questioned.index[:_MOST_EXPLAINED]
    if isinstance(result, LikelihoodRatios):
        facts["pictures"] = {name: _picture(plot.tippett(result.trials(name))) for name in explained}
    else:
        facts |= _of_attribution(result, explained)
    write_text(path, render("ratio_report.html" if is_ratio else "attribution_report.html", facts))


def _of_attribution(result: Attribution, explained: pd.Index) -> dict[str, Any]:
    pictures = {name: _picture(plot.evidence(result.evidence(name))) for name in explained}
    facts: dict[str, Any] = {"confident": CONFIDENT, "pictures": pictures}
    if result.calibrated:
        facts["tested_length"] = result.confusion().attrs["settings"]["length"]
        facts["accuracy_picture"] = _picture(plot.curves(result.accuracy, "length", "accuracy"))
    return facts
