#!/usr/bin/env python3
"""Times a whole fit of the CO2 series, beside scikit-learn's on all cores.

    co2_fit.py [STEP]   with every STEP-th week
"""

import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import gaussian_process
from sklearn.gaussian_process.kernels import (
    RBF, ExpSineSquared, RationalQuadratic, WhiteKernel)

import stan_math_gpu

SERIES = Path(__file__).parents[2] / "doc/examples/co2_weekly.csv"
KERNEL = (50.0**2 * RBF(50)
          + 2.0**2 * RBF(100) * ExpSineSquared(1, 1, "fixed", "fixed")
          + 0.5**2 * RationalQuadratic(1, 1) + WhiteKernel(0.1))


def timed_fit(name: str, regressor: Any, table: Any) -> float:
    start = time.perf_counter()
    model = regressor(KERNEL).fit(table[:, :1],
                                  table[:, 1] - table[:, 1].mean())
    seconds = time.perf_counter() - start
    print(f"{name}: {seconds:.3f} s, log likelihood "
          f"{model.log_marginal_likelihood():.4f}", flush=True)
    return seconds


def main() -> None:
    step = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    table = np.loadtxt(SERIES, delimiter=",", skiprows=1)[::step]
    print(f"{len(table)} points on {stan_math_gpu.device()}")
    ours = stan_math_gpu.GaussianProcessRegressor
    timed_fit("ours, with kernels to build", ours, table)
    seconds = timed_fit("ours", ours, table)
    theirs = timed_fit("scikit-learn",
                       gaussian_process.GaussianProcessRegressor, table)
    print(f"ratio {theirs / seconds:.1f}")


if __name__ == "__main__":
    main()
