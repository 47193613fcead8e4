#!/usr/bin/env python3
"""Looks for a Stan program that STAN_MATH_GPU_AUTO makes slower.

    slowest_program.py FOLDER [ORDER ...] [PROGRAM ...]

FOLDER has the builds of the test programs. Each cell is our speed on one part
over that of Stan's own code in the sampler, outputs included.
"""

import re
import statistics
import sys
from pathlib import Path

from stan_programs import Model, data, parts_of

ORDERS = [8, 32, 127, 131, 192]  # at 131 the n x (n - 3) matrices are large
TURN = 0.15  # seconds
ROUNDS = 5


def seconds_of(model: Model, draws: int) -> float:
    """Steps are too short to turn back, so each draw takes 8 gradients. The
    warm-up builds the kernels, those of the outputs too."""
    if not model.run("sample", "num_warmup=1", "save_warmup=true",
                     f"num_samples={draws}", "adapt", "engaged=0",
                     "algorithm=hmc", "stepsize=1e-6", "engine=nuts",
                     "max_depth=3", "init=0.1"):
        raise RuntimeError(model.said[-3000:])
    return float(re.findall(r"([\d.]+) seconds \(Sampling", model.said)[0])


def speed_ratio(program: Path, part: int, order: int) -> float:
    values = {**data(order), "part": part}
    plain, ours = (Model(program, values, STAN_MATH_GPU_AUTO=switch)
                   for switch in ("false", "true"))
    draws = 1
    while (seconds := seconds_of(plain, draws)) < TURN:
        draws = 1 + int(1.2 * draws * TURN / max(seconds, 1e-3))
    ratios = []
    for k in range(ROUNDS):
        turns = (plain, ours) if k % 2 else (ours, plain)
        taken = {model: seconds_of(model, draws) for model in turns}
        ratios.append(taken[plain] / max(taken[ours], 1e-3))
    return statistics.median(ratios)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    folder, words = Path(sys.argv[1]).resolve(), sys.argv[2:]
    orders = [int(w) for w in words if w.isdigit()] or ORDERS
    names = ([w for w in words if not w.isdigit()] or
             sorted(path.stem for path in folder.glob("*.stan")))
    print(" " * 24 + "".join(f"{order:8}" for order in orders))
    cells = []
    for name in names:
        for part in parts_of(folder / f"{name}.stan"):
            label = f"{name} {part}"
            row = [(speed_ratio(folder / name, part, n), label, n)
                   for n in orders]
            print(f"{label:24}" + "".join(f"{cell[0]:8.2f}" for cell in row),
                  flush=True)
            cells += row
    print("The lowest is {:.2f}, for {} at order {}.".format(*min(cells)))


if __name__ == "__main__":
    main()
