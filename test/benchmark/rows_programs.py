#!/usr/bin/env python3
"""Times a gradient of the programs of many rows, inside CmdStan's sampler.

    rows_programs.py FOLDER ROWS [PROGRAM ...] [--plain] [--kernels]

FOLDER has their builds with STAN_MATH_GPU_AUTO. `recapture` gets a tenth of
the rows. --plain also times Stan's own code, in the same executable.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rows_data import PROGRAMS, data


@dataclass
class Run:
    gradients: int
    said: str
    peak_mib: float

    def milliseconds(self) -> float:
        seconds = re.findall(r"([\d.]+) seconds \(Warm-up", self.said)[0]
        return 1e3 * float(seconds) / self.gradients


def rows_of(program: str, rows: int) -> int:
    return rows // 10 if program == "recapture" else rows


def write_data(folder: Path, rows: int, program: str) -> None:
    (folder / f"{program}.json").write_text(json.dumps(
        data(program, rows_of(program, rows)), default=lambda x: x.tolist()))


def sample(model: Path, folder: Path, depth: int, draws: int,
           **environment: str) -> Run:
    """Steps are too short to turn back, so a draw takes 2^depth gradients. No
    draw is written, and the kernels are built before the clock starts."""
    with subprocess.Popen(
            [model, "sample", f"num_warmup={draws}", "num_samples=0", "adapt",
             "engaged=0", "algorithm=hmc", "stepsize=1e-9", "engine=nuts",
             f"max_depth={depth}", "init=0.1", "random", "seed=1", "data",
             f"file={model.name}.json"], cwd=folder, text=True,
            env={**os.environ, **environment}, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT) as child:
        said = "".join(child.stdout or [])
        _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode != 0:
        sys.exit(said[-2000:])
    return Run(draws * 2**depth, said, usage.ru_maxrss / 1024)


def main() -> None:
    words = [word for word in sys.argv[1:] if not word.startswith("--")]
    if len(words) < 2:
        sys.exit(__doc__)
    builds, rows = Path(words[0]).resolve(), int(words[1])
    programs, ratios = words[2:] or PROGRAMS, []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with ProcessPoolExecutor() as pool:
            list(pool.map(partial(write_data, folder, rows), programs))
        for program in programs:
            run = partial(sample, builds / program, folder)
            draws = max(2, min(2 * 10**7 // rows, 400))
            ours = run(6, draws)
            where = re.findall(r"gradients run on (.*)", ours.said) or ["host"]
            line = (f"{program}, {rows_of(program, rows)} rows: "
                    f"{ours.milliseconds():.4f} ms, {ours.peak_mib:.0f} MiB")
            if "--plain" in sys.argv:
                few = (6, draws) if rows < 5000 else (3, 10**6 // rows + 1)
                plain = run(*few, STAN_MATH_GPU_AUTO="false").milliseconds()
                ratios.append(plain / ours.milliseconds())
                line += f"; plain {plain:.4g} ms, {ratios[-1]:.4g} times"
            print(f"{line}; on {where[0]}", flush=True)
            if "--kernels" in sys.argv:
                said = run(6, 2, STAN_OPENCL_PROFILE="1").said
                print(*re.findall(r".*launches.*", said), sep="\n")
    if ratios:
        print(f"geometric mean: {statistics.geometric_mean(ratios):.4g} times")


if __name__ == "__main__":
    main()
