#!/usr/bin/env python3
"""Runs the downstream tests side by side; arguments pick tests by name."""

import os
import subprocess
import sys
import time
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator

HERE = Path(__file__).resolve().parent


def names(suite: unittest.TestSuite) -> Iterator[str]:
    for member in suite:
        if isinstance(member, unittest.TestSuite):
            yield from names(member)
        else:
            yield member.id()


def run(name: str) -> str:
    start = time.monotonic()
    done = subprocess.run([sys.executable, "-m", "unittest", name], cwd=HERE,
                          text=True, capture_output=True, check=False)
    outcome = "skipped" if "(skipped=" in done.stderr else "passed"
    if done.returncode != 0:
        outcome = "failed"
        print(done.stdout + done.stderr)
    print(f"{name}: {outcome} ({time.monotonic() - start:.0f} s)", flush=True)
    return outcome


def main() -> int:
    found = names(unittest.defaultTestLoader.discover(str(HERE)))
    chosen = [name for name in found
              if any(word in name for word in sys.argv[1:] or [""])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        counts = Counter(pool.map(run, chosen))
    print(f"{counts['passed']} passed, {counts['failed']} failed, "
          f"{counts['skipped']} skipped")
    return 1 if counts["failed"] or not chosen else 0


if __name__ == "__main__":
    sys.exit(main())
