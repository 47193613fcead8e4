"""Checks the library's layout: each header includes only from its own folder
or a lower one, only backend/ names a vendor, and each kernel fits in one of
MSVC's string literals."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LIBRARY = ROOT / "stan/math/gpu"
LAYERS = ["support", "runtime", "core", "expr", "backend", "blas", "lapack",
          "err", "matrix", "fun", "ad", "prob"]
ADAPTERS = ["offload", "cmdstan", "distributed"]
VENDORS = re.compile(r"nvidia|\bcuda|\bptx\b|tensor core|compute capability"
                     r"|\bintel\b|\bamd\b", re.IGNORECASE)
LONGEST_LITERAL = 16380


def folder(path: Path) -> str:
    """The path's layer or adapter; nothing for an entry point."""
    if LIBRARY in path.parent.parents:
        return path.relative_to(LIBRARY).parts[0]
    return ""


def may_include(header: Path, included: Path) -> bool:
    above, below = folder(header), folder(included)
    if above in ("", below):
        return True
    return below in (LAYERS[:LAYERS.index(above)] if above in LAYERS
                     else LAYERS)


def faults_of(source: Path) -> list[str]:
    text, home = source.read_text(), folder(source)
    if home not in ["", *LAYERS, *ADAPTERS]:
        return ["is in no layer"]
    found = [f"includes {name}, which is not below it"
             for name in re.findall(r'#include "(.+?)"', text)
             if not may_include(source, ROOT / name)]
    if home != "backend" and (vendor := VENDORS.search(text)):
        found.append(f"names {vendor.group()}, but is not in backend/")
    if "backend/portable" in source.as_posix() and "backend/nvidia" in text:
        found.append("is portable, but includes a vendor's file")
    if home == "support" and re.search(r"\bcl(_|::|[A-Z])", text):
        found.append("uses OpenCL, but is in support/")
    if source.suffix == ".cl" and source.stat().st_size > LONGEST_LITERAL:
        found.append(f"is over {LONGEST_LITERAL} bytes")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(
        f"{source} {fault}" for source in sorted((ROOT / "stan").rglob("*"))
        if source.suffix in (".hpp", ".cl")
        for fault in faults_of(source)) or None)
