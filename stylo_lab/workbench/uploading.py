"""The study's panel and explorer, in one call for a notebook of your own."""

from typing import Any

from .study import open_study


def upload(**options: Any) -> None:
    """Show a panel that takes your texts, checks them, and opens them in the explorer.

    Parameters
    ----------
    **options
        Options of `sl.open_study`, such as `encoding`.

    Examples
    --------
    >>> sl.upload(encoding="utf-8")
    >>> Path("study.json").exists()
    True
    """
    study = open_study(**options)
    study.panel()
    study.explore()
