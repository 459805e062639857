"""What a notebook leaves behind when it runs headless: figures, key numbers, and verdicts on claims."""

import itertools
import json
import operator
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd

from ..core.files import PathLike, write_text
from ..plot.figures import get_figure
from .frames import number
from .live import Live
from .shelf import Shelf
from .study_file import StudyFile

KEY_NUMBERS = "key_numbers.json"
_RELATIONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, ">=": operator.ge, ">": operator.gt}


class Record:
    """Keep what a notebook makes when it runs headless: figures, key numbers, and verdicts on claims.

    Parameters
    ----------
    folder : str or Path, optional
        Where to write; it becomes a study. An earlier run's files are moved to a folder beside it. With None,
        as in JupyterLab, nothing is written.

    Examples
    --------
    >>> record = sl.Record("results")
    >>> _ = record.table("scores", sl.score(sl.distances(sl.load_counts("irish"))))
    >>> Path("results/scores.csv").exists()
    True
    """

    def __init__(self, folder: PathLike | None = None) -> None:
        self.folder = Path(folder) if folder else None
        self.shelf = None if self.folder is None else Shelf(StudyFile(self.folder))
        self._numbers: dict[str, float] = {}
        self._claims: dict[str, tuple[str, str]] = {}
        if self.shelf is not None:
            self.shelf.set_aside()

    def result(self, name: str, shown: Any, about: dict[str, Any] | None = None, **options: Any) -> None:
        """Save a figure, a table or a remark. A live view gives what it shows, or else why it shows nothing."""
        shown = shown.drawn if isinstance(shown, Live) else shown
        if self.shelf is None:
            return
        if isinstance(shown, str):
            self.shelf.keep_view(name, shown, about or {})
        elif isinstance(shown, pd.DataFrame):
            self.shelf.keep(name, shown, "table", about)
            self.keep_numbers(name, shown)
        else:
            self.shelf.keep(name, shown, "figure", about, **options)

    def keep_numbers(self, name: str, table: pd.DataFrame) -> None:
        columns = table.select_dtypes(["number", "bool"]).items()
        self._keep(
            {
                f"{name}/{row}/{column}": value
                for column, values in columns
                for row, value in values.dropna().items()
            }
        )

    def figure(self, name: str, drawn: Any, numbers: pd.DataFrame | None = None) -> None:
        """Save a figure as PNG, SVG and PDF, and its numbers as CSV."""
        self.result(name, drawn, **{} if numbers is None else {"numbers": numbers})

    def figures(self, name: str, draw: Callable[..., Any], **settings: Any) -> None:
        """Save `draw(**settings)` without showing it, once for each value of the settings that are lists."""
        if self.folder is None:
            return
        lists = {setting: values for setting, values in settings.items() if isinstance(values, list)}
        for values in itertools.product(*lists.values()):
            drawn = draw(**settings | dict(zip(lists, values)))
            self.figure("_".join([name, *map(str, values)]), drawn)
            plt.close(get_figure(drawn))

    def table(self, name: str, table: Any) -> Any:
        """Save a table, keep its numbers for the regression test, and return it for reading."""
        frame = table if isinstance(table, pd.DataFrame) else table.to_frame()
        self.result(name, frame)
        return frame.style.format(
            lambda value: number(value) if isinstance(value, float) else value, na_rep="", escape="html"
        ).format_index(escape="html")

    def claim(self, claim: str, value: str, holds: Any) -> None:
        self._claims[claim] = (value, "holds" if holds else "does not hold")
        self._keep({f"claim/{claim}": bool(holds)})

    def compare(self, claim: str, one: float, relation: str, other: float, shown: str = ".0%") -> None:
        """A claim that one number is above, below or equal to another. `relation` is as in Python."""
        self.claim(claim, f"{one:{shown}} against {other:{shown}}", _RELATIONS[relation](one, other))

    def claims(self) -> Any:
        table = pd.DataFrame(
            [(c, *rest) for c, rest in self._claims.items()], columns=["claim", "our value", "verdict"]
        )
        if self.shelf is not None:
            self.shelf.keep("claims", table, "table")
        left = [{"selector": "th, td", "props": "text-align: left"}]
        return table.style.format(escape="html").hide().set_table_styles(left)

    def _keep(self, numbers: dict[str, Any]) -> None:
        self._numbers |= {key: round(float(value), 6) for key, value in numbers.items()}
        if self.shelf is not None:
            with self.shelf.writing([KEY_NUMBERS]):
                write_text(
                    self.shelf.file.inside(KEY_NUMBERS),
                    json.dumps(self._numbers, indent=1, ensure_ascii=False) + "\n",
                )
