"""What a notebook leaves behind when it runs headless: figures, key numbers, and verdicts on claims."""

import itertools
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd

from ...core.files import PathLike
from ...core.wording import format_share, join_with_and
from ...plot.figures import get_figure
from ..rendering.markup import format_number
from .file import StudyFile
from .saving import Saver

KEY_NUMBERS = "key_numbers.json"


class KeyNumbers:
    """The numbers that the regression test compares."""

    def __init__(self, saver: Saver) -> None:
        self._saver = saver
        self._numbers: dict[str, float] = {}

    def add(self, numbers: dict[str, Any]) -> None:
        self._numbers |= {key: round(float(value), 6) for key, value in numbers.items()}
        self._saver.save_text(KEY_NUMBERS, json.dumps(self._numbers, indent=1, ensure_ascii=False) + "\n")

    def add_table(self, name: str, table: pd.DataFrame) -> None:
        numbers: dict[str, Any] = {}
        for column, values in table.select_dtypes(["number", "bool"]).items():
            numbers |= {f"{name}/{row}/{column}": value for row, value in values.dropna().items()}
        self.add(numbers)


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
        self._claims: dict[str, dict[str, str]] = {}
        if self.folder is not None:
            self._saver = Saver(StudyFile(self.folder))
            self._key_numbers = KeyNumbers(self._saver)
            state = self._saver.file.read()
            if not (state["sources"] or state["notebooks"]):  # a study that someone works in stays
                self._saver.set_aside()

    def result(self, name: str, shown: Any, **options: Any) -> None:
        """Save a figure, a table or a remark. A live view gives what it shows, or else why it shows nothing."""
        if self.folder is None:
            return
        shown = getattr(shown, "drawn", shown) if not isinstance(shown, pd.DataFrame) else shown
        self._saver.save(name, shown, **options)
        if isinstance(shown, pd.DataFrame):
            self._key_numbers.add_table(name, shown)

    def figure(self, name: str, drawn: Any, numbers: pd.DataFrame | None = None) -> None:
        """Save a figure as PNG, SVG and PDF, and its numbers as CSV."""
        options = {} if numbers is None else {"numbers": numbers}
        self.result(name, drawn, **options)

    def figures(self, name: str, draw: Callable[..., Any], **settings: Any) -> None:
        """Save `draw(**settings)` without showing it, once for each value of the settings that are lists."""
        if self.folder is None:
            return
        lists = {setting: values for setting, values in settings.items() if isinstance(values, list)}
        for values in itertools.product(*lists.values()):
            drawn = draw(**settings | dict(zip(lists, values)))
            self.figure("_".join([name, *map(str, values)]), drawn)
            plt.close(get_figure(drawn))

    def table(self, name: str, table: Any, *, shares: bool | Sequence[str] = False) -> Any:
        """Save a table, and return it for reading. `shares` names the columns to show as percentages; True is all."""
        frame = table if isinstance(table, pd.DataFrame) else table.to_frame()
        self.result(name, frame)
        styled = frame.style.format(
            lambda value: format_number(value) if isinstance(value, float) else value,
            na_rep="",
            escape="html",
        )
        if shares:
            styled = styled.format(format_share, subset=None if shares is True else list(shares), na_rep="")
        return styled.format_index(escape="html")

    def claim(self, claim: str, value: Any, holds: Any, *, by: str = "", criterion: str = "") -> None:
        """Note a verdict for the table of claims. `by` says whose claim it is, and `criterion` how we judge it.

        `value` and `holds` may be Series, such as with an entry for each language.
        """
        holds = pd.Series(holds)
        verdict = f"holds only for {join_with_and(holds.index[holds])}" if holds.any() else "does not hold"
        if isinstance(value, pd.Series):
            value = "; ".join(f"{name}: {format_number(number)}" for name, number in value.items())
        row = {
            "claim": claim,
            "whose": by,
            "our criterion": criterion,
            "our result": value if isinstance(value, str) else format_number(value),
            "verdict": "holds" if holds.all() else verdict,
        }
        self._claims[claim] = {column: cell for column, cell in row.items() if cell}
        if self.folder is not None:
            self._key_numbers.add({f"claim/{claim}": holds.mean()})

    def claims(self) -> Any:
        table = pd.DataFrame(list(self._claims.values()))
        if self.folder is not None:
            self._saver.save("claims", table)
        left = [{"selector": "th, td", "props": "text-align: left"}]
        return table.style.format(escape="html", na_rep="").hide().set_table_styles(left)
