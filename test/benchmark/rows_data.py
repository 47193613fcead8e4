"""Seeded data of any length, for the programs of many rows in programs/."""

from typing import Any, Callable

import numpy as np

PROGRAMS = ("choice", "mixture", "multilevel", "ordinal", "recapture",
            "survival", "threaded_counts", "vectorised")
PREDICTORS = 10
ROWS_IN_A_GROUP = 200


def data(program: str, n: int) -> dict[str, Any]:
    draw = np.random.default_rng(n)
    groups = max(n // ROWS_IN_A_GROUP, 2)

    def reals(*shape: int) -> Any:
        return draw.normal(size=(n, *shape)).round(3)

    def labels(first: int, last: int, *shape: int) -> Any:
        return draw.integers(first, last + 1, (n, *shape))

    def design() -> dict[str, Any]:
        return {"K": PREDICTORS, "X": reals(PREDICTORS)}

    def survival() -> dict[str, Any]:
        entry = draw.uniform(0.01, 0.5, n).round(3)
        return {**design(), "clinics": groups, "clinic": labels(1, groups),
                "entry": entry, "censored": labels(0, 1),
                "time": (entry + 0.01 + draw.exponential(1, n)).round(3)}

    makers: dict[str, Callable[[], dict[str, Any]]] = {
        "choice": lambda: {
            "K": 5, "C": 4, "D": 3, "people": groups, "chosen": labels(1, 4),
            "measures": reals(3), "x": reals(5), "person": labels(1, groups)},
        "mixture": lambda: {"K": 3, "x": reals(), "y": reals()},
        "multilevel": lambda: {
            **design(), "subjects": groups, "items": 500, "y": labels(0, 1),
            "dose": reals(), "subject": labels(1, groups),
            "item": labels(1, 500)},
        "ordinal": lambda: {
            **design(), "levels": 5, "raters": groups, "y": labels(1, 5),
            "weight": draw.uniform(0.5, 2, n).round(3),
            "rater": labels(1, groups)},
        "recapture": lambda: {
            "T": 10, "seen": labels(0, 1, 10), "marked": labels(1, 10),
            "mass": reals()},
        "survival": survival,
        "threaded_counts": lambda: {
            **design(), "sites": groups, "site": labels(1, groups),
            "y": draw.negative_binomial(2, 0.4, n) * (labels(0, 3) > 0)},
        "vectorised": lambda: {
            "schools": groups, "school": labels(1, groups), "y": reals(),
            "age": reals(), "income": reals()}}
    return {"N": n, **makers[program]()}
