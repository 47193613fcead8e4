"""Data for the programs in cmdstan/programs, and runs of their builds."""

import csv
import json
import math
import os
import random
import re
import subprocess
from pathlib import Path
from typing import Any

Table = list[dict[str, float]]


def data(n: int) -> dict[str, Any]:
    """Everything that any of the programs reads."""
    numbers = random.Random(n)
    x = [0.37 * i + 0.1 * math.sin(i) for i in range(n)]
    new = [0.41 * i + 0.2 for i in range(n - 2)]
    y = [math.sin(u) + 0.3 * math.cos(7 * u) for u in x]
    distances = [[abs(u - v) for v in x] for u in x]
    return {
        "N": n, "M": len(new), "P": n - 3, "fault": 0, "x": x, "x_new": new,
        "y": y, "Y": [[v * k + 1 for v in y] for k in (1, -1, 0.5)],
        "points": [[u, math.cos(3 * u)] for u in x],
        "new_points": [[u, math.sin(u)] for u in new],
        "D": distances, "D_array": distances,
        "DD": [distances, [[u * math.cos(v) for v in x] for u in y]],
        "X": [[numbers.uniform(-1, 1) for _ in range(n - 3)] for _ in x],
        "counts": [int(2.5 + 2 * v) if v > -1 else 0 for v in y],
        "bits": [int(v > 0) for v in y],
        "classes": [1 + i % 3 for i in range(n)],
        "neighbours": [(3 * i + 2) % 5 for i in range(n)],
        "order": [numbers.randint(1, n) for _ in x],
        "Z": [[numbers.uniform(-1, 1) for _ in range(3)] for _ in x],
        "W": [[numbers.uniform(-1, 1) for _ in range(40)] for _ in x]}


def parts_of(source: Path) -> dict[int, bool]:
    """A program's parts, and whether each must run wholly on the device."""
    found = re.findall(r"\(part == (\d+)\) {  // (device)?",
                       source.read_text())
    return {int(number): mark != "" for number, mark in found}


def read_table(path: Path) -> Table:
    with open(path) as lines:
        rows = csv.DictReader(line for line in lines if line[0] != "#")
        return [{k: float(v) for k, v in row.items()} for row in rows]


class Model:
    """A built model with its data. `said` is the last run's messages."""

    def __init__(self, path: Path, values: dict[str, Any], **environment: str):
        self.path, self.values, self.environment = path, values, environment
        self.said = ""
        self.peak_kib = 0

    def run(self, *arguments: str) -> bool:
        folder = self.path.parent
        (folder / "data.json").write_text(json.dumps(self.values))
        with subprocess.Popen(
                [self.path, *arguments, "data", "file=data.json", "output",
                 "sig_figs=17", "random", "seed=3"], cwd=folder, text=True,
                env={**os.environ, **self.environment},
                stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
            self.said = "".join(child.stdout or [])
            _, child.returncode, usage = os.wait4(child.pid, 0)
        self.peak_kib = usage.ru_maxrss
        return child.returncode == 0

    def table(self, *arguments: str) -> Table:
        if not self.run(*arguments):
            raise RuntimeError(self.said[-3000:])
        return read_table(self.path.parent / "output.csv")

    def draws(self, count: int) -> Table:
        """The outputs at one random point."""
        return self.table("sample", "algorithm=fixed_param", "num_warmup=0",
                          f"num_samples={count}", "init=0.5")

    def gradients_at(self, points: list[list[float]]) -> Table:
        (self.path.parent / "at.json").write_text(
            json.dumps({"params_r": points}))
        return self.table("log_prob", "unconstrained_params=at.json")

    def gradients(self, count: int, dimensions: int) -> Table:
        numbers = random.Random(1)
        return self.gradients_at(
            [[numbers.uniform(-0.5, 0.5) for _ in range(dimensions)]
             for _ in range(count)])

    def gradients_if_any(self, count: int, dimensions: int) -> Table:
        """No rows, if the model rejects a point."""
        try:
            return self.gradients(count, dimensions)
        except RuntimeError:
            return []

    def dimensions(self) -> int:
        try:
            self.gradients(1, 1)
        except RuntimeError:
            wanted = re.search(r"Model has (\d+)", self.said)
            if wanted is None:
                raise
            return int(wanted[1])
        return 1

    def bytes_moved(self) -> int:
        """In the last run, which had STAN_OPENCL_PROFILE set."""
        return sum(map(int, re.findall(r"(\d+) bytes to the", self.said)))

    def reported(self, where: str) -> list[str]:
        """What the last run's summary has "on the device" or "on the host"."""
        lines: list[str] = re.findall(rf"stan-math-gpu: +{where}: (.*)",
                                      self.said)
        return lines[0].split(", ") if "device" in where and lines else lines

    def messages(self) -> list[str]:
        """The last run's errors and prints, without the program's folder."""
        text = self.said.replace(str(self.path.parent), "")
        text = re.split(r"num_threads = .*\n", text)[-1]
        return [line for line in text.splitlines() if line.strip() and
                not re.match(r"stan-math-gpu|.*(seconds|launches)", line)]


def differences(found: Table, plain: Table) -> list[str]:
    """The cells that differ by more than 1e-8 of their size, or of 1."""
    if not plain or [list(r) for r in found] != [list(r) for r in plain]:
        return ["the tables' shapes"]
    return [f"{name}: {row[name]} for {value}"
            for row, expected in zip(found, plain)
            for name, value in expected.items()
            if not math.isclose(row[name], value, rel_tol=1e-8, abs_tol=1e-8)]
