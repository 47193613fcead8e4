"""Compares evaluate.cpp's values and derivatives with the references.

    compare.py PROGRAM double|float [NAME ...]

An error counts against the size of the result, plus what rounding the
arguments would change in it.
"""

import struct
import subprocess
import sys

from references import DISTRIBUTIONS, OPERATIONS, Case, Number, mp

# For a value, and for a derivative.
TOLERANCES = {"double": (1e-12, 1e-10), "float": (2e-4, 2e-3)}
RANGES = {"double": 1e290, "float": 1e30}


def slopes(case: Case, point: list[Number]) -> list[Number]:
    found = []
    for k in (k for k, flag in enumerate(case.varies) if flag == "1"):
        step = mp.mpf(10)**-16 * (abs(point[k]) or 1)
        above, below = (case.formula(*point[:k], point[k] + h, *point[k + 1:])
                        for h in (step, -step))
        found.append((above - below) / (2 * step))
    return found


def faults(case: Case, precision: str, program: str) -> list[str]:
    points = list(case.points)
    if precision == "float":
        points = [
            tuple(struct.unpack("f", struct.pack("f", x))[0] for x in p)
            for p in points if max(p) < 2e5
        ]
    words = [
        precision, case.name,
        len(case.varies),
        len(points), *case.varies, *(x for p in points for x in p)
    ]
    printed = subprocess.run([program],
                             input=" ".join(map(str, words)),
                             text=True,
                             check=True,
                             stdout=subprocess.PIPE)
    largest, found = RANGES[precision], []
    for point, line in zip(points, printed.stdout.splitlines(), strict=True):
        exact = [mp.mpf(x) for x in point]
        wanted = [case.formula(*exact), *slopes(case, exact)]
        if any(abs(y) > largest for y in wanted):
            continue
        sizes = [
            abs(x) or 1 for x, flag in zip(exact, case.varies) if flag == "1"
        ]
        change = sum(abs(s * x) for s, x in zip(wanted[1:], sizes))
        is_log = "." in case.name or case.name.startswith("l")
        # A density's terms are at least of the size of 1.
        floor = 1 if is_log and not case.name.endswith(
            ("lower", "upper")) else 0
        scales = [
            abs(wanted[0]) + floor + change / 100,
            *(abs(s) + (floor + change) / x / 100
              for s, x in zip(wanted[1:], sizes))
        ]
        for k, (x, y, scale) in enumerate(
                zip(map(float, line.split()), wanted, scales, strict=True)):
            error = abs(x - y) / (scale + 1e10 / largest)
            if not error < TOLERANCES[precision][k > 0]:
                found.append(f"{case.name}{point}, column {k}: {x} for "
                             f"{float(y)} ({float(error):.1e})")
    return found


def main() -> int:
    program, precision, *names = sys.argv[1:]
    cases = [
        case for case in OPERATIONS + DISTRIBUTIONS
        if not names or {case.name, *case.name.split(".")} & {*names}
    ]
    found = [
        line for case in cases for line in faults(case, precision, program)
    ]
    print(*found, f"{len(cases)} functions, {len(found)} faults", sep="\n")
    return 1 if found or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
