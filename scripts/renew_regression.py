"""Copy each notebook's key numbers from a headless run to where the regression test expects them."""

import shutil
import sys
from pathlib import Path

from stylo_lab.workbench.study.record import KEY_NUMBERS

if __name__ == "__main__":
    runs, expected = map(Path, sys.argv[1:])
    expected.mkdir(exist_ok=True)
    for numbers in sorted(runs.glob(f"*/{KEY_NUMBERS}")):
        print("renewed", shutil.copyfile(numbers, expected / f"{numbers.parent.name}.json"))
