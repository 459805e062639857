"""What a notebook leaves behind when it runs headless: figures, key numbers, and verdicts on claims."""

import itertools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from ..core.files import PathLike, write_text
from ..exchange.spreadsheets import export

KEY_NUMBERS = "key_numbers.json"


class Record:
    """Keep what a notebook makes when it runs headless: figures, key numbers, and verdicts on claims.

    Parameters
    ----------
    folder : str or Path, optional
        Where to write. With None, as in JupyterLab, nothing is written.

    Examples
    --------
    >>> record = sl.Record("results")
    >>> _ = record.table("scores", sl.score(sl.distances(sl.load_counts("irish"))))
    >>> Path("results/scores.csv").exists()
    True
    """

    def __init__(self, folder: PathLike | None = None) -> None:
        self.folder = None if folder is None else Path(folder)
        self._numbers: dict[str, float] = {}
        self._claims: dict[str, tuple[str, str]] = {}

    def figure(self, name: str, drawn: Any, numbers: pd.DataFrame | None = None) -> None:
        """Save a figure as PNG, SVG and PDF, and its numbers as CSV."""
        if self.folder is not None:
            from ..plot import save

            save(drawn, self.folder / name, numbers=numbers)

    def figures(self, name: str, draw: Callable[..., Any], **settings: Any) -> None:
        """Save `draw(**settings)` without showing it, once for each value of the settings that are lists."""
        if self.folder is None:
            return
        import matplotlib.pyplot as plt

        from ..plot.style import figure_of

        lists = {setting: values for setting, values in settings.items() if isinstance(values, list)}
        for values in itertools.product(*lists.values()):
            drawn = draw(**settings | dict(zip(lists, values)))
            self.figure("_".join([name, *map(str, values)]), drawn)
            plt.close(figure_of(drawn))

    def table(self, name: str, table: Any) -> Any:
        """Save a table, keep its numbers for the regression test, and return it rounded for reading."""
        frame = pd.DataFrame(table)
        for column, values in frame.select_dtypes(["number", "bool"]).items():
            self._keep({f"{name}/{row}/{column}": value for row, value in values.dropna().items()})
        if self.folder is not None:
            export(frame, self.folder / f"{name}.csv")
        return frame.round(3)

    def claim(self, claim: str, value: str, holds: Any) -> None:
        self._claims[claim] = (value, "holds" if holds else "does not hold")
        self._keep({f"claim/{claim}": bool(holds)})

    def claims(self) -> Any:
        table = pd.DataFrame(
            [(c, *rest) for c, rest in self._claims.items()], columns=["claim", "our value", "verdict"]
        )
        if self.folder is not None:
            export(table, self.folder / "claims.csv")
        left = [{"selector": "th, td", "props": "text-align: left"}]
        return table.style.format(escape="html").hide().set_table_styles(left)

    def _keep(self, numbers: dict[str, Any]) -> None:
        self._numbers |= {key: round(float(value), 6) for key, value in numbers.items()}
        if self.folder is not None:
            write_text(
                self.folder / KEY_NUMBERS, json.dumps(self._numbers, indent=1, ensure_ascii=False) + "\n"
            )
