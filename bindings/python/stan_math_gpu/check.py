"""Builds a Stan program both plain and for the device, and compares the two on
your data: the log density, the gradient, and a gradient's time."""

import argparse
import csv
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ._cmdstan import build_options
from ._transfer import Array

POINTS = 3
TREE_DEPTH = 3
LEAST_SECONDS = 0.5
# Some of Stan's own derivatives are approximations of about five digits.
TOLERANCE = 1e-4
SAMPLER_COLUMNS = 7  # from lp__ to energy__
# The steps are too short to turn back, so every tree is whole.
STILL = ("sample", "adapt", "engaged=0", "algorithm=hmc", "stepsize=1e-9",
         "engine=nuts")


def output_of(*command: object, folder: Path) -> str:
    done = subprocess.run(
        [str(word) for word in command], cwd=folder, text=True, check=False,
        errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode != 0:
        sys.exit(f"{done.stdout[-3000:]}\n{Path(str(command[0])).name} failed")
    return done.stdout


def read_table(path: Path) -> Array:
    with open(path) as lines:
        rows = list(csv.reader(line for line in lines if line[0] != "#"))
    return np.array(rows[1:], float)


@dataclass
class Build:
    executable: Path
    options: Sequence[str]  # of every run
    report: str

    def run(self, *method: str, output: Sequence[str] = ()) -> str:
        return output_of(self.executable, *method, *self.options, "output",
                         "sig_figs=17", *output, folder=self.executable.parent)

    def initial_points(self) -> Array:
        """Unconstrained, one a row, as Stan chooses them."""
        self.run(*STILL, "max_depth=1", "num_warmup=0", "num_samples=1",
                 f"num_chains={POINTS}", output=["diagnostic_file=state.csv"])
        states = np.vstack([read_table(path) for path in sorted(
            self.executable.parent.glob("state_*.csv"))])
        # Momenta and derivatives follow the positions.
        return np.split(states[:, SAMPLER_COLUMNS:], 3, axis=1)[0]

    def densities(self, points: Array) -> Array:
        """For each point, the log density and then its gradient."""
        folder = self.executable.parent
        (folder / "at.json").write_text(f'{{"params_r": {points.tolist()}}}')
        self.run("log_prob", "unconstrained_params=at.json")
        return read_table(folder / "output.csv")

    def timed(self) -> tuple[float, str]:
        """The seconds of a gradient in the sampler, and what that run said.
        Kernels are built before Stan's clock starts."""
        draws = 1
        while True:
            said = self.run(*STILL, f"max_depth={TREE_DEPTH}",
                            f"num_warmup={draws}", "num_samples=0")
            seconds = float(re.findall(r"([\d.]+) seconds \(Warm", said)[0])
            if seconds >= LEAST_SECONDS:
                return seconds / (draws * 2**TREE_DEPTH), said
            draws = int(draws * 2 * LEAST_SECONDS / max(seconds, 1e-3))


def build(given: argparse.Namespace, executable: Path,
          variables: Mapping[str, object]) -> Build:
    executable.parent.mkdir()
    shutil.copy(given.model, executable.with_suffix(".stan"))
    own = dict(word.split("=", 1) for word in given.variables)
    includes = shlex.quote(f"--include-paths={given.model.parent}")
    own["STANCFLAGS"] = f"{own.get('STANCFLAGS', '')} {includes}"
    words = [f"{name}={value}" for name, value in {**own, **variables}.items()]
    report = output_of("make", *words, executable, folder=given.cmdstan)
    data = ["data", f"file={given.data}"] if given.data else []
    return Build(executable, [*data, f"init={given.init}", "random", "seed=1"],
                 report)


def largest_difference(found: Array, wanted: Array) -> float:
    """Relative to an entry's size, or to 1 if that is more."""
    return float((abs(found - wanted) / np.maximum(abs(wanted), 1)).max())


def compare(plain: Build, ours: Build) -> bool:
    """Prints the verdict, and gives whether the two agree."""
    points = plain.initial_points()
    wanted, found = plain.densities(points), ours.densities(points)
    errors = [largest_difference(found[:, part], wanted[:, part])
              for part in (slice(1), slice(1, None))]
    agrees = all(error <= TOLERANCE for error in errors)
    print(f"At {POINTS} points, the log densities differ by {errors[0]:.1e} "
          f"and the gradients by {errors[1]:.1e}: they "
          f"{'agree' if agrees else 'DISAGREE'}.", flush=True)

    (slow, _), (fast, said) = plain.timed(), ours.timed()
    print(f"A gradient takes {1e3 * slow:.4g} ms in plain Stan, and "
          f"{1e3 * fast:.4g} ms with stan-math-gpu: {slow / fast:.3g} times "
          "the speed.")
    for line in dict.fromkeys(re.findall(r"^stan-math-gpu: (.*)", said, re.M)):
        print(line)
    stays = re.findall(r"^  line .* the host.*", ours.report, re.M)
    if stays:
        print("At any size, the build leaves to the host:", *stays, sep="\n")
    return agrees


def parse_arguments() -> argparse.Namespace:
    def existing(path: str) -> Path:
        if not os.path.exists(path):
            raise argparse.ArgumentTypeError(f"{path} does not exist")
        return Path(path).resolve()

    installed = sorted(Path.home().glob(".cmdstan/cmdstan-*/makefile"))
    cmdstan = os.environ.get("CMDSTAN") or (
        str(installed[-1].parent) if installed else None)
    parser = argparse.ArgumentParser("stan-math-gpu-check",
                                     description=__doc__)
    parser.add_argument("model", type=existing, help="a .stan file")
    parser.add_argument("data", type=existing, nargs="?", help="a .json file")
    parser.add_argument(
        "--cmdstan", type=existing, default=cmdstan, required=cmdstan is None,
        help="its folder; by default $CMDSTAN, or the last in ~/.cmdstan")
    parser.add_argument(
        "--init", default="0.5", help="a radius, or a file of initial values",
        type=lambda text: existing(text) if os.path.isfile(text) else text)
    parser.add_argument(
        "--make", dest="variables", action="append", default=[],
        metavar="NAME=VALUE", help="a variable for both builds")
    given = parser.parse_args()
    if not all("=" in word for word in given.variables):
        parser.error("--make takes NAME=VALUE")
    return given


def main() -> int:
    given = parse_arguments()
    with tempfile.TemporaryDirectory() as folder:
        print("Building the model twice. The first build for the device takes "
              "some minutes.", flush=True)
        plain = build(given, Path(folder, "plain/model"),
                      {"STAN_MATH_GPU": False, "STAN_MATH_GPU_AUTO": False})
        ours = build(given, Path(folder, "device/model"), build_options())
        return 0 if compare(plain, ours) else 1


if __name__ == "__main__":
    sys.exit(main())
