"""What the users of cmdstanpy, nutpie, cmdstanr and brms are told. Each has
our package in a folder whose name has spaces."""

import json
import os
import re
import shutil
import sys
import unittest

from auto_case import PROGRAMS, AutoCase
from harness import CMDSTAN, HERE, ROOT, slow
from stan_programs import data

ON_DEVICE = r"ran in (\d+) of \1 gradients.*\n.*on the device: .*cholesky_dec"
TOO_SMALL = "on the host.*, since no loop, vector or matrix is large enough"
WITHOUT_COMPILER_OR_DRIVER = """
mount -t tmpfs none /etc/OpenCL/vendors && mount -t tmpfs none /usr/lib/gcc &&
PATH=/none POCL_CACHE_DIR=$PWD/cache exec "$0" "$@"
"""


class Interfaces(AutoCase):
    def shown_by(self, prefix, *command, **environment):
        """What the command prints after each of its headings."""
        shutil.copy(PROGRAMS / "marginal.stan", self.folder)
        (self.folder / "data.json").write_text(json.dumps(data(8)))
        said = self.succeed("micromamba", "run", "-p", prefix, "env",
                            f"CMDSTAN={prefix}/bin/cmdstan", *command,
                            **environment)
        parts = re.split(r"^== (\w+)\n", said, flags=re.MULTILINE)
        return dict(zip(parts[1::2], parts[2::2]))

    @slow
    def test_cmdstanpy(self):
        self.succeed(sys.executable, "-m", "venv", "my python")
        python = self.folder / "my python/bin/python"
        self.succeed(python, "-m", "pip", "install", "cmdstanpy",
                     self.copy_of_project(), SKBUILD_CMAKE_BUILD_TYPE="None")
        shown = self.shown_by(CMDSTAN.parents[1], python,
                              HERE / "cmdstan/with_options.py")
        self.assertRegex(shown["small"], f"(?s)WARNING.*{TOO_SMALL}")
        self.assertIn("STAN_MATH_GPU_REQUIRE is set", shown["required"])
        self.assertRegex(shown["device"], ON_DEVICE)
        self.assertRegex(shown["plain"], "(?s)WARNING.*building the model as "
                         "plain Stan.*WARNING.*Execution was on the host")

    @slow
    def test_the_wheel(self):
        """It is built with one Python, and used by a later one."""
        self.succeed("make", "wheel", f"DIST_FOLDER={self.folder}", cwd=ROOT,
                     SKBUILD_CMAKE_BUILD_TYPE="None")
        wheel, = self.folder.glob("dist/*-abi3-manylinux*.whl")
        prefix = self.folder / "later"
        self.succeed("micromamba", "create", "--yes", "--prefix", prefix,
                     "--override-channels", "--channel", "conda-forge",
                     "python=3.13", "pip")
        self.succeed(prefix / "bin/pip", "install", f"{wheel}[sklearn,cpu]")
        said = self.succeed(
            "unshare", "--map-root-user", "--mount", "sh", "-c",
            WITHOUT_COMPILER_OR_DRIVER, prefix / "bin/python", "-c",
            "from stan_math_gpu import linalg; print(linalg.inv([[4]]))")
        self.assertIn("[[0.25]]", said)

        said = self.shown_by(
            CMDSTAN.parents[1], "sh", "-c", 'echo == check; "$@"', "-",
            prefix / "bin/stan-math-gpu-check", "marginal.stan", "data.json",
            "--make", "TARGET_ARCH=-O0", STAN_MATH_GPU_THRESHOLD="0")["check"]
        self.assertRegex(said, r"they agree.\nA gradient takes [\d.]+ ms")
        self.assertRegex(said, ON_DEVICE)

    @unittest.skipUnless(os.environ.get("BRIDGESTAN"),
                         "set BRIDGESTAN to BridgeStan's source folder")
    def test_nutpie(self):
        self.succeed(sys.executable, "-m", "venv", "my python")
        python = self.folder / "my python/bin/python"
        self.succeed(python, "-m", "pip", "install", "nutpie", "stanio",
                     f"{os.environ['BRIDGESTAN']}/python",
                     self.copy_of_project(), SKBUILD_CMAKE_BUILD_TYPE="None")
        # The model comes from conda's compiler, and this Python does not.
        prefix = CMDSTAN.parents[1]
        shown = self.shown_by(prefix, f"LD_PRELOAD={prefix}/lib/libstdc++.so",
                              python, HERE / "cmdstan/with_nutpie.py",
                              STAN_MATH_GPU_THRESHOLD="0")
        self.assertRegex(shown["nutpie"], ON_DEVICE)

    @slow
    def test_cmdstanr_and_brms(self):
        prefix = ROOT / "build/brms"
        # The part of the package that needs no compiler.
        library = self.folder / "my library"
        library.mkdir()
        package = self.folder / "stanmathgpu"
        shutil.copytree(ROOT / "stan", package / "inst/include/stan")
        (package / "R").mkdir()
        shutil.copy(ROOT / "bindings/r/R/cmdstan_options.R", package / "R")
        shutil.copy(ROOT / "bindings/r/DESCRIPTION", package)
        (package / "NAMESPACE").write_text("export(cmdstan_options)\n")
        self.succeed(prefix / "bin/R", "CMD", "INSTALL", package,
                     R_LIBS=str(library))

        shown = self.shown_by(prefix, "Rscript",
                              HERE / "cmdstan/with_options.R",
                              R_LIBS=str(library),
                              R_USER_CACHE_DIR=str(self.folder))
        self.assertRegex(shown["small"], TOO_SMALL)
        self.assertRegex(shown["device"], ON_DEVICE)
        self.assertRegex(shown["brms"], "the gradients run on (?!the host)")
        self.assertRegex(shown["threading"], "the gradients run on (?!the h)")
