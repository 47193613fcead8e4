"""What the downstream tests share."""

import hashlib
import math
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HERE = ROOT / "test/downstream"
CMDSTAN = Path(os.environ.get("CMDSTAN") or ROOT / "build/cmdstan/bin/cmdstan")
EIGEN = os.environ.get("EIGEN") or "/usr/include/eigen3"
OUTER_MAKE = "MAKEFLAGS MFLAGS MAKELEVEL STAN_OPENCL CXX EIGEN BOOST".split()
FLAGS = ["-std=c++17", "-Wall", "-Wextra", "-Werror", "-DSTAN_OPENCL",
         f"-I{ROOT}", "-isystem", EIGEN]
FROZEN = {"release_1_0.cpp": "7812714429da51bf",
          "release_1_1.R": "cfa43a689bd036dc",
          "release_1_1.cpp": "624b62a24f44334f",
          "release_1_1.py": "e17c197dbcc65418",
          "release_1_1.stan": "6672a3f0606253f0"}
SLOW = os.environ.get("SLOW_TESTS")
slow = unittest.skipUnless(SLOW, "set SLOW_TESTS=1")


def samples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


class Case(unittest.TestCase):
    """A test with an empty folder outside the checkout."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def attempt(self, *command, cwd=None, **environment):
        inherited = {k: v for k, v in os.environ.items()
                     if k not in OUTER_MAKE}
        return subprocess.run(
            [str(word) for word in command], cwd=cwd or self.folder,
            env={**inherited, **environment}, text=True, errors="replace",
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=1500,
            check=False)

    def succeed(self, *command, **options):
        done = self.attempt(*command, **options)
        self.assertEqual(done.returncode, 0, done.stdout[-6000:])
        return done.stdout

    def frozen(self, name):
        """A program of a release, which is never edited."""
        digest = hashlib.sha256()
        for path in sorted((HERE / "released").glob(f"{name}*")):
            digest.update(path.read_bytes())
        self.assertEqual(digest.hexdigest()[:16], FROZEN[name])
        return HERE / "released" / name

    def check_as_released(self, name, printed, leaving_out=()):
        """That each line has the numbers that the release printed."""
        released = Path(f"{self.frozen(name)}.txt").read_text()
        found, wanted = (
            dict(line.split(": ") for line in text.splitlines()
                 if re.fullmatch(r"[\w .]+:( [-+.\de]+)+", line))
            for text in (printed, released))
        self.assertEqual(found.keys(), wanted.keys() - leaving_out)
        for label, numbers in found.items():
            before = wanted[label]
            for x, y in zip(numbers.split(), before.split(), strict=True):
                self.assertTrue(
                    math.isclose(float(x), float(y), rel_tol=1e-7,
                                 abs_tol=1e-9),
                    f"{label}: {numbers}, but it was {before}")

    def copy_of_project(self):
        """The source archive, unpacked: what a user downloads."""
        self.succeed("make", "dist", f"DIST_FOLDER={self.folder}", cwd=ROOT)
        self.succeed("tar", "xzf", next(self.folder.glob("*.tar.gz")))
        return next(p for p in self.folder.glob("stan-math-*") if p.is_dir())
