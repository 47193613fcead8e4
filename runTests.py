#!/usr/bin/env python3
"""Builds and runs unit tests.

    ./runTests.py test/unit STAN_OPENCL=true -j 4 -f cholesky
"""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Builds and runs tests.")
    parser.add_argument(
        "words", nargs="+", metavar="PATH or VARIABLE=value",
        help="test folders or files, and variables to pass to make")
    parser.add_argument("-j", "--jobs", type=int, default=1,
                        help="builds and tests to run at once")
    parser.add_argument("-f", "--filter", default="",
                        help="run only the files whose path contains this")
    parser.add_argument("--gtest_filter", default="*",
                        help="run only the tests that match this pattern")
    parser.add_argument("--install", action="store_true",
                        help="first install any missing packages")
    arguments = parser.parse_intermixed_args()
    if arguments.jobs < 1:
        parser.error("-j must be at least 1")
    return arguments


def find_sources(word: str) -> list[Path]:
    """The test sources that a folder, a source or a program stands for."""
    for path in (Path(word), Path(word + ".cpp")):
        if ROOT not in path.resolve().parents:
            continue
        if path.is_dir():
            return sorted(path.resolve().rglob("*_test.cpp"))
        if path.is_file() and path.name.endswith("_test.cpp"):
            return [path.resolve()]
    sys.exit(f"runTests.py: {word} is not a test file or folder")


def needs_device(source: Path) -> bool:
    """Whether all of the file is within #ifdef STAN_OPENCL."""
    first = re.search(r"^#.*", source.read_text(), re.MULTILINE)
    return first is not None and first.group() == "#ifdef STAN_OPENCL"


def execute(command: list[str]) -> tuple[bool, str]:
    done = subprocess.run(
        command, cwd=ROOT, text=True, errors="replace", check=False,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.returncode == 0, done.stdout


def run_program(program: str, pattern: str) -> tuple[Counter[str], str]:
    """The counts of outcomes, and the output worth showing."""
    succeeded, output = execute(
        [f"./{program}", f"--gtest_filter={pattern}", "--gtest_color=no"])
    counts: Counter[str] = Counter()
    names = {"OK": "passed", "FAILED": "failed", "SKIPPED": "skipped"}
    for outcome in re.findall(r"^\[ +(OK|FAILED|SKIPPED) +\] .*\(\d+ ms\)$",
                              output, re.MULTILINE):
        counts[names[outcome]] += 1
    if not succeeded or counts["failed"] or "[  PASSED  ]" not in output:
        counts["failed"] = max(counts["failed"], 1)
        return counts, output
    notes = re.findall(r"^(?:\[  SKIPPED \] .*ms\)|.* survived)\n", output,
                       re.MULTILINE)
    return counts, "".join(notes)


def build(make: list[str], programs: list[str]) -> list[str]:
    """Builds with a line of progress for each file; gives what failed."""
    with subprocess.Popen([*make, "-k", *programs], cwd=ROOT, text=True,
                          stdout=subprocess.PIPE) as process:
        for line in process.stdout or []:
            if compiled := re.search(r" -c (\S+)", line):
                print("compiling", compiled.group(1), flush=True)
    if process.returncode == 0:
        return []
    return [p for p in programs if not execute([*make, p])[0]]


def summary(counts: Counter[str]) -> str:
    text = f"{counts['passed']} passed, {counts['failed']} failed"
    if counts["skipped"]:
        text += f", {counts['skipped']} skipped"
    return text


def main() -> int:
    arguments = parse_arguments()
    variables = [w for w in arguments.words if re.match(r"\w+[+:]?=", w)]
    sources = [source for word in arguments.words if word not in variables
               for source in find_sources(word)]
    # An outer make's variables still count, but its job server does not.
    os.environ["MAKEFLAGS"] = re.sub(r"(^| )(-j\d*|--jobserver\S+)", "",
                                     os.environ.get("MAKEFLAGS", ""))
    if arguments.install:
        installer = [str(ROOT / "lib/install.sh"), "library", "test"]
        given = {**os.environ, **dict(v.split("=", 1) for v in variables)}
        if subprocess.run(installer, env=given, check=False).returncode != 0:
            return 1
    make = ["make", "--no-print-directory", f"-j{arguments.jobs}", *variables]
    understood, switch = execute([*make, "print-device"])
    if not understood:
        sys.exit(switch)

    sources = [s for s in dict.fromkeys(sources)
               if arguments.filter in str(s.relative_to(ROOT))]
    kept = [s for s in sources if "device=on" in switch or not needs_device(s)]
    programs = [str(s.relative_to(ROOT).with_suffix("")) for s in kept]
    broken = build(make, programs) if programs else []
    total: Counter[str] = Counter(failed=len(broken))
    for program in broken:
        print(f"{program}: did not build")
        programs.remove(program)

    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = pool.map(lambda p: run_program(p, arguments.gtest_filter),
                           programs)
        for number, (counts, output) in enumerate(results):
            print(f"{output}[{number + 1}/{len(programs)}] {programs[number]}:"
                  f" {summary(counts)}", flush=True)
            total.update(counts)

    if len(kept) < len(sources):
        print(f"{len(sources) - len(kept)} files of device tests were left "
              "out; add STAN_OPENCL=true to run them.")
    if not sum(total.values()):
        print("No test ran.")
    print(summary(total))
    return 0 if sum(total.values()) and not total["failed"] else 1


if __name__ == "__main__":
    sys.exit(main())
