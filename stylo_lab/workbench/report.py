"""One self-contained HTML page about an attribution."""

import base64
import io
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd

from .. import plot
from ..attribution.passages import checksums
from ..attribution.result import CONFIDENT, Attribution
from ..core.counts import Counts
from ..core.files import PathLike, write_text
from ..plot.style import figure_of, house_style
from .code import Script
from .methods import methods
from .study_report import render

_MOST_EXPLAINED = 20


def _picture(drawn: Any) -> str:
    figure, data = figure_of(drawn), io.BytesIO()
    with house_style():
        figure.savefig(data, format="png", dpi=110)
    plt.close(figure)
    return base64.b64encode(data.getvalue()).decode()


def write_report(result: Attribution, path: PathLike) -> None:
    """Write an attribution to one HTML file that needs nothing else.

    It holds the answers, their validation, the evidence, the limits, a methods paragraph, the code, and
    checksums of the texts.

    Parameters
    ----------
    result : Attribution
        From `sl.attribute`.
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
    model = result.fitted.model
    known = pd.DataFrame(
        {"author": model.authors, "length": model.texts["length"], "SHA-256": checksums(model.known)}
    )
    questioned = pd.DataFrame({"length": result.lengths, "SHA-256": checksums(result.questioned)})
    facts = {
        "result": result,
        "model": model,
        "methods": methods(result),
        "code": Script().ending_in(result.history.shareable()),
        "confident": CONFIDENT,
        "from_counts": isinstance(model.known, Counts),
        "known": known,
        "questioned": questioned,
        "evidence": {
            name: _picture(plot.evidence(result.evidence(name)))
            for name in questioned.index[:_MOST_EXPLAINED]
        },
    }
    if result.calibrated:
        facts["typical"] = result.accuracy.set_index("length").loc[
            result.confusion().attrs["settings"]["length"]
        ]
        facts["accuracy_picture"] = _picture(plot.curves(result.accuracy, "length", "accuracy"))
    write_text(path, render("report.html", facts))
