#!/usr/bin/env python3
"""Times builds of the programs in programs/, inside CmdStan's sampler.

    stan_models.py gradient N DEPTH DRAWS MODEL ...   ms a gradient
    stan_models.py chains N DEPTH DRAWS MODEL         four chains against one
    stan_models.py fit EVERY MODEL ...                a whole fit of CO2 data

A draw takes 2^DEPTH gradients. A fit takes one week in EVERY.
"""

import csv
import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]


def sample(model: str, data: dict[str, Any], *options: str) -> str:
    Path("data.json").write_text(json.dumps(data))
    done = subprocess.run(
        [model, "sample", *options, "data", "file=data.json", "random",
         "seed=1", "output", "file=output.csv", "sig_figs=9"],
        check=True, text=True, capture_output=True)
    return done.stdout


def draws_of(path: Path) -> list[dict[str, str]]:
    with open(path) as lines:
        return list(csv.DictReader(row for row in lines if row[0] != "#"))


def gradient(model: str, n: int, depth: int, draws: int, chains: int) -> float:
    """Steps are too short to turn back, so every tree is whole. The device
    builds its kernels at the initial point, before the clock starts."""
    x = [40 * i / (n - 1) for i in range(n)]
    y = [int(2.5 + 2 * math.sin(u)) for u in x]
    data = {"N": n, "x": x, "y": y, "outcome": [k % 2 for k in y]}
    if Path(model).name == "laplace_gp":
        data["x"] = [[u / 4, 5 * math.sin(97 * u)] for u in x]
    said = sample(
        model, data, f"num_warmup={draws // 4}", f"num_samples={draws}",
        "adapt", "engaged=0", "algorithm=hmc", "stepsize=1e-6",
        "engine=nuts", f"max_depth={depth}", f"num_chains={chains}",
        f"num_threads={chains}", "init=0.1")
    seconds = max(map(float, re.findall(r"([\d.]+) seconds \(Sampling", said)))
    outputs = list(Path().glob("output*.csv"))
    rows = [row for path in outputs for row in draws_of(path)]
    for path in outputs:
        path.unlink()
    each = 1e3 * seconds / sum(int(row["n_leapfrog__"]) + 1 for row in rows)
    print(f"{Path(model).name}, n = {n}, {chains} chains: {each:.3f} ms a "
          f"gradient, first lp__ {rows[0]['lp__']}", flush=True)
    return each


def fit(model: str, every: int) -> None:
    with open(ROOT / "doc/examples/co2_weekly.csv") as lines:
        rows = list(csv.reader(lines))[1::every]
    x, y = ([float(row[c]) for row in rows] for c in (0, 1))
    mean, sd = statistics.mean(y), statistics.stdev(y)
    start = time.perf_counter()
    sample(model, {"N": len(x), "x": x, "y": [(v - mean) / sd for v in y]},
           "num_warmup=250", "num_samples=250")
    seconds = time.perf_counter() - start
    draws = draws_of(Path("output.csv"))
    means = {name: round(statistics.mean(float(d[name]) for d in draws), 4)
             for name in draws[0] if not name.endswith("__")}
    print(f"{Path(model).name}, n = {len(x)}: {seconds:.1f} s, means {means}")


def main() -> None:
    job = sys.argv[1] if len(sys.argv) > 3 else ""
    numbers = [int(word) for word in sys.argv[2:] if word.isdigit()]
    models = [os.path.abspath(w) for w in sys.argv[2:] if not w.isdigit()]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for model in models:
            if job == "fit" and len(numbers) == 1:
                fit(model, numbers[0])
            elif job in ("gradient", "chains") and len(numbers) == 3:
                n, depth, draws = numbers
                one = gradient(model, n, depth, draws, 1)
                if job == "chains":
                    four = gradient(model, n, depth, draws, 4)
                    print(f"four chains run at {one / four:.2f} times one")
            else:
                sys.exit(__doc__)


if __name__ == "__main__":
    main()
