import importlib
import sys

from stylo_lab.core.checks import check_choice

NAMES = (
    "speed",
    "attribution",
    "small_cases",
    "kinds",
    "verification",
    "segments",
    "factors",
    "dating",
    "breaks",
    "adaptive",
    "spelling",
    "significance",
)

for name in [check_choice("benchmark", name, NAMES) for name in sys.argv[1:]] or NAMES:
    importlib.import_module(f"benchmarks.{name}").main()
