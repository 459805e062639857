"""What a control is, apart from its widget; and the standard controls, by the name of their setting."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from ...core.checks import check_choice, check_whole_number
from ...delta.measures import MEASURES
from ...delta.metrics import check_p
from ...delta.partitions import LINKAGES
from ...delta.scaling import SCALINGS
from ...delta.transforms import TRANSFORMS

_DECADE = (1, 1.25, 1.5, 2, 2.5, 3.2, 4, 5, 6.5, 8)
N_MFW_STEPS = sorted({round(step * 10**power) for step in _DECADE for power in (1, 2, 3)} - {12} | {10_000})
Options = list[tuple[str, Any]]  # each label with its value


@dataclass(frozen=True)
class Control:
    """One setting of a view.

    Attributes
    ----------
    start : anything
        Its first value. None takes the first option.
    options : list, dict or function
        The values, the values by their labels, or a function of other inputs that gives either. Its input
        `chosen` is the value that the user chose last, as JSON, or None.
    kind : str
        The widget: "list", "several", "slider", "tick", "number", "line" or "lines".
    number_format : str
        How a slider shows its value.
    idle : function
        A function of other inputs. It gives a reason, or True, where the control has no effect.
    group, is_folded
        The heading that it stands under, and whether it is folded away there.
    """

    start: Any = None
    options: Any = None
    kind: str = "list"
    label: str = ""
    help: str = ""
    number_format: str = ",g"
    idle: Callable[..., Any] | None = None
    group: str = ""
    is_folded: bool = False

    def list_options(self, offered: Any, also: Any = None) -> Options:
        """Label the offered values. `also` is a start value of the user's own, which joins them."""
        if isinstance(offered, Mapping):
            return [(str(label), value) for label, value in offered.items()]
        values = list(offered)
        if self.kind == "slider":
            if isinstance(also, Real):
                values.append(also)
            return [(format(value, self.number_format), value) for value in sorted(set(values))]
        if isinstance(also, str):  # such as "clamp1.5"; its stage says if it is wrong
            values.append(also)
        return [(str(value), value) for value in dict.fromkeys(values)]


STANDARD = {
    "n_mfw": Control(
        None, N_MFW_STEPS, "slider", "nMFW", "How many of the most frequent words are compared."
    ),
    "p": Control(
        None,
        [0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 2.8, 4],
        "slider",
        help="The higher p is, the more large differences count.",
    ),
    "alpha": Control(
        None,
        [0.001, 0.005, 0.01, 0.02, 0.05, 0.1],
        "slider",
        "significance",
        "How often chance alone may pass the test.",
        number_format=".1%",
    ),
    "prior": Control(
        None,
        [0, 0.01, 0.05, 0.15, 0.3, 0.5, 0.8],
        "slider",
        help="Your belief beforehand that the author is none of the candidates.",
        number_format=".0%",
    ),
    "scaling": Control(None, list(SCALINGS), help="Puts frequencies on one scale; z is usual."),
    "transform": Control(
        None, list(TRANSFORMS), help="Evens out the lengths of the vectors, or cuts off extremes."
    ),
    "measure": Control(None, list(MEASURES), help="A named recipe; burrows is stylo's Classic Delta."),
    "method": Control(
        None,
        [name for name in LINKAGES if name != "ward.D2"],
        label="linkage",
        help="How branches are joined into a tree.",
    ),
    "language": Control(
        None, {"English": "en", "French": "fr", "German": "de"}, help="Which of the three corpora is shown."
    ),
}


def name_fold(group: str, controls: Iterable[Control]) -> str:
    has_open_part = any(control.group == group and not control.is_folded for control in controls)
    return f"More about the {group.lower()}" if has_open_part else group


def get_label(name: str, control: Control) -> str:
    return control.label or name.replace("_", " ")


def locate_control(name: str, controls: Mapping[str, Control]) -> str:
    """Say where a control is, in the words that the page shows."""
    control = controls[name]
    label = f"“{get_label(name, control)}”"
    return f"{label} under “{name_fold(control.group, controls.values())}”" if control.is_folded else label


def _require_listed(name: str, start: Any, options: Any) -> None:
    if isinstance(options, Mapping) and start not in options.values():
        check_choice(name, start, map(str, options.values()))


def make_control(name: str, setting: Any, help: str = "") -> Control:
    """`setting` is a standard control's start, a bool, a pair of start and options, or a function for the options."""
    if isinstance(setting, bool):
        control = Control(setting, kind="tick")
    elif callable(setting):
        control = Control(None, setting)
    elif isinstance(setting, tuple):
        start, options = setting
        _require_listed(name, start, options)
        is_numeric = not isinstance(options, Mapping) and all(
            isinstance(value, Real) for value in (start, *options)
        )
        if name in STANDARD and name != "method":
            control = replace(STANDARD[name], start=start, options=options)
        else:
            control = Control(start, options)
        control = replace(control, kind="slider" if is_numeric else "list")
    else:
        standard = STANDARD[check_choice("setting (or give a pair of value and options)", name, STANDARD)]
        control = replace(standard, start=check_start(name, setting, standard))
    return replace(control, help=help or control.help)


def check_start(name: str, start: Any, control: Control) -> Any:
    _require_listed(name, start, control.options)
    if name == "n_mfw":
        return check_whole_number(name, start)
    return check_p(start) if name == "p" else start
