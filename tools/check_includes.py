"""Checks that each header includes only from its own folder or a lower one,
and that each kernel fits in one of MSVC's string literals."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LIBRARY = ROOT / "stan/math/gpu"
LAYERS = ["kernels", "runtime", "matrix", "blas", "lapack", "err", "fun",
          "rev", "prob", "cmdstan"]
LONGEST_LITERAL = 16380


def layer(path: Path) -> int:
    """Entry points rank above all folders."""
    if LIBRARY in path.parent.parents:
        return LAYERS.index(path.relative_to(LIBRARY).parts[0])
    return len(LAYERS)


def faults() -> list[str]:
    found = []
    for header in sorted((ROOT / "stan").rglob("*.hpp")):
        for name in re.findall(r'#include "(.+?)"', header.read_text()):
            if layer(ROOT / name) > layer(header):
                found.append(f"{header} includes {name}, which is above it")
    for kernel in sorted(LIBRARY.rglob("*.cl")):
        if kernel.stat().st_size > LONGEST_LITERAL:
            found.append(f"{kernel} is over {LONGEST_LITERAL} bytes")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
