#!/usr/bin/env python3
"""The figures that need a whole program.

    whole_programs.py stan OURS PLAIN   time per gradient of two built models
    whole_programs.py cold PROGRAM      first_cholesky with no driver cache
"""

import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def seconds(command: list[str], **environment: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL,
                   env={**os.environ, **environment})
    return time.perf_counter() - start


def gradients(model: str, count: int) -> tuple[float, list[float]]:
    """The time of a run of `count` gradients, and the last of them."""
    Path("at.json").write_text(json.dumps({"params_r": [[0, 2, -2]] * count}))
    spent = seconds([model, "log_prob", "unconstrained_params=at.json",
                     "data", "file=co2.json", "output", "sig_figs=17"])
    last = Path("output.csv").read_text().splitlines()[-1]
    return spent, [float(cell) for cell in last.split(",")]


def stan(ours: str, plain: str) -> None:
    with open(ROOT / "doc/examples/co2_weekly.csv") as lines:
        rows = list(csv.reader(lines))[1:]
    x, y = ([float(row[c]) for row in rows] for c in (0, 1))
    mean, sd = statistics.mean(y), statistics.stdev(y)
    Path("co2.json").write_text(json.dumps(
        {"N": len(x), "x": x, "y": [(v - mean) / sd for v in y]}))
    each, results = [], []
    for model, count in ((ours, 2000), (plain, 4)):
        gradients(model, 1)  # fills the driver's cache
        start_up, result = gradients(model, 1)
        each.append(1e3 * (gradients(model, 1 + count)[0] - start_up) / count)
        results.append(result)
    if any(abs(a / b - 1) > 1e-8 for a, b in zip(*results)):
        sys.exit(f"the models disagree: {results}")
    print(f"ms a gradient: ours {each[0]:.2f}, plain Stan {each[1]:.0f}, "
          f"ratio {each[1] / each[0]:.0f}")


def cold(program: str) -> None:
    """Empty caches are a user's first run. With NVIDIA's cache switched off,
    the driver takes much longer to make a context, whatever the program."""
    folders = [tempfile.mkdtemp(dir=os.getcwd()) for _ in range(3)]
    empty = [seconds([program], CUDA_CACHE_PATH=folder, POCL_CACHE_DIR=folder)
             for folder in folders]
    off = [seconds([program], CUDA_CACHE_DISABLE="1", POCL_KERNEL_CACHE="0")
           for _ in range(3)]
    print(f"start to exit: {statistics.median(empty):.2f} s with empty caches,"
          f" {statistics.median(off):.2f} s with caches off")


def main() -> None:
    paths = [os.path.abspath(word) for word in sys.argv[2:]]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        if sys.argv[1:2] == ["stan"] and len(paths) == 2:
            stan(*paths)
        elif sys.argv[1:2] == ["cold"] and len(paths) == 1:
            cold(*paths)
        else:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
