import importlib
import sys

from stylo_lab.core.checks import choose

NAMES = (
    "speed",
    "attribution",
    "small_cases",
    "verification",
    "segments",
    "adaptive",
    "spelling",
    "significance",
)

for name in [choose("benchmark", name, NAMES) for name in sys.argv[1:]] or NAMES:
    importlib.import_module(f"benchmarks.{name}").main()
