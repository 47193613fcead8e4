"""Each device function at its edges, against plain Stan: NaN, infinity, ties,
and matrices that it must refuse."""

import itertools
import math
import random
import re

from auto_case import FORCED, PLAIN, AutoCase
from harness import HERE, slow
from stan_programs import Model

SOURCE = HERE / "cmdstan/edges.stan"
NUMBERS = [0.0, 1.0, -1.0, 0.5, -0.5, 2.0, -2.0, 40.0, -40.0, 800.0, -800.0,
           1e-300, math.inf, -math.inf, math.nan]
PAIRED = [0.0, 1.0, -1.0, 0.5, 2.0, math.inf, math.nan]


def agree(found, plain):
    """Where Stan has no finite derivative, any will do."""
    if not math.isfinite(plain["lp__"]):
        return str(found["lp__"]) == str(plain["lp__"])
    return all(math.isclose(found[k], x, rel_tol=1e-7, abs_tol=1e-9)
               for k, x in plain.items() if math.isfinite(x))


class Edges(AutoCase):
    def outcomes(self, environment, values, points):
        """A row or an error for each point."""
        run = Model(self.model, values, **environment)
        try:
            return run.gradients_at(points)
        except RuntimeError:
            if len(points) == 1:
                return [run.messages()]
        half = len(points) // 2
        return (self.outcomes(environment, values, points[:half]) +
                self.outcomes(environment, values, points[half:]))

    def compare(self, line, values, points):
        both = (self.outcomes(e, values, points) for e in (FORCED, PLAIN))
        for point, found, plain in zip(points, *both):
            is_row = isinstance(found, dict) and isinstance(plain, dict)
            if not (agree(found, plain) if is_row else found == plain):
                self.faults.append(f"{line} E={values['E']} k={values['k']} "
                                   f"at {point}:\n  {found}\n  {plain}")

    def check_entries(self, part, line):
        values = {"part": part, "N": 1, "k": 1, "E": [[1]], "weights": [[3]],
                  "y": [0], "bits": [0]}
        if part < 100:
            self.compare(line, values, [[x, 1, 1, 1] for x in NUMBERS])
        elif re.search(r"\bE\b", line):
            for e in PAIRED:
                self.compare(line, {**values, "E": [[e]]},
                             [[x, 1, 1, 1] for x in PAIRED])
        else:
            self.compare(line, values, [
                [x, y, 1, y] for x, y in itertools.product(PAIRED, PAIRED)])

    def check_matrices(self, part, line):
        numbers = random.Random(1)
        weights, design = ([[numbers.uniform(-1, 1) for _ in range(3)]
                            for _ in range(3)] for _ in range(2))
        values = {"part": part, "N": 3, "k": 1, "E": design,
                  "weights": weights, "y": [0.3, -1, 2], "bits": [1, 0, 1]}
        rest = [*sum(design, []), 0.4, -0.2, 1.5, 0.7]  # B, v and c
        points = []
        for a in ([4, 2, -2, 2, 10, 5, -2, 5, 21],
                  [2, 1, -1, 0, 3, 2, 0, 0, 4]):
            good = a + rest
            points.append(good)
            # A's diagonal, one of its halves and both; then B, v and c.
            for places in ([0], [1], [3], [1, 3], [9], [18], [21]):
                points += [[x if k in places else old
                            for k, old in enumerate(good)]
                           for x in (math.nan, math.inf, -3, 0)]
        points += [[x] * 9 + rest for x in (0, 1)]
        self.compare(line, values, points)
        if re.search(r"\bk\b", line):
            for k in (0, 2, 4):
                self.compare(line, {**values, "k": k}, points[:1])

    @slow
    def test_every_function(self):
        self.build(SOURCE)
        self.faults = []
        for part, line in re.findall(r"if \(part == (\d+)\) (.*)",
                                     SOURCE.read_text()):
            (self.check_entries if int(part) < 200 else self.check_matrices)(
                int(part), line)
        self.assertFalse(self.faults, "\n".join(self.faults))
