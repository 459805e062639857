"""The standard controls, by the name of the setting."""

from numbers import Real
from typing import Any

import ipywidgets

from ..core.checks import check_choice, check_whole_number
from ..delta.measures import MEASURES
from ..delta.metrics import check_p
from ..delta.partitions import LINKAGES
from ..delta.scaling import SCALINGS
from ..delta.transforms import TRANSFORMS

_DECADE = (1, 1.25, 1.5, 2, 2.5, 3.2, 4, 5, 6.5, 8)
N_MFW_STEPS = sorted({round(step * 10**power) for step in _DECADE for power in (1, 2, 3)} - {12} | {10_000})
_OPTIONS: dict[str, Any] = {
    "n_mfw": N_MFW_STEPS,
    "p": [0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 2.8, 4],
    "alpha": [0.001, 0.005, 0.01, 0.02, 0.05, 0.1],
    "scaling": list(SCALINGS),
    "transform": list(TRANSFORMS),
    "measure": list(MEASURES),
    "method": [name for name in LINKAGES if name != "ward.D2"],
    "prior": [0, 0.01, 0.05, 0.15, 0.3, 0.5, 0.8],
    "language": {"English": "en", "French": "fr", "German": "de"},
}
_LABELS = {
    "n_mfw": "nMFW",
    "alpha": "significance",
    "by": "colour by",
    "within": "search in",
}


def control(name: str, start: Any) -> Any:
    """`start` is the first value of a standard setting, a bool, or a pair of first value and options."""
    label = (
        "linkage"
        if name == "method" and isinstance(start, str)
        else _LABELS.get(name, name.replace("_", " "))
    )
    shape = {"description": label, "layout": {"width": "290px"}}
    if isinstance(start, bool):
        return ipywidgets.Checkbox(start, **shape)
    if isinstance(start, tuple):
        start, options = start
    else:
        options = _OPTIONS[check_choice("setting (or give a pair of value and options)", name, _OPTIONS)]
    if not options and start is None:  # its options come with the texts
        return ipywidgets.Dropdown(**shape)
    if isinstance(options, dict):
        if start not in options.values():
            check_choice(name, start, map(str, options.values()))
        return ipywidgets.Dropdown(options=list(options.items()), value=start, **shape)
    if name in ("n_mfw", "p"):
        start = check_whole_number(name, start) if name == "n_mfw" else check_p(start)
    if all(isinstance(option, Real) for option in (start, *options)):
        steps = [(f"{step:,g}", step) for step in sorted({*options, start})]
        return ipywidgets.SelectionSlider(options=steps, value=start, **shape)
    # A start value of the user's own, such as "clamp1.5", joins the list; its stage says if it is wrong.
    return ipywidgets.Dropdown(options=list(dict.fromkeys([*options, start])), value=start, **shape)
