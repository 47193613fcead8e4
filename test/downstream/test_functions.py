"""The special functions and the distributions, against mpmath and Stan."""

import unittest

from harness import CMDSTAN, FLAGS, HERE, ROOT, SLOW, Case, slow

FOLDER = HERE / "functions"
PYTHON = ROOT / "build/python/bin/python"
# Between them they call every kernel function.
SOME = [
    "log_density", "trigamma", "lchoose", "owens_t", "bessel_first_kind",
    "bessel_second_kind", "modified_bessel_second_kind",
    "log_modified_bessel_first_kind", "gamma.upper", "beta.lower",
    "student_t.lower", "normal.upper", "exp_mod_normal.lower",
    "von_mises.upper", "beta_binomial.lower"
]


class Functions(Case):

    @unittest.skipUnless(PYTHON.exists(), "run lib/install_cmdstan.sh")
    def test_against_mpmath(self):
        self.succeed("g++", *FLAGS, FOLDER / "evaluate.cpp", "-lOpenCL")
        for precision in ("double", "float") if SLOW else ("double", ):
            self.succeed(PYTHON, FOLDER / "compare.py", "./a.out", precision,
                         *([] if SLOW else SOME))

    @slow
    def test_against_stan_math(self):
        math_root = CMDSTAN / "stan/lib/stan_math"
        folders = [
            math_root,
            *(next(math_root.glob(f"lib/{name}"))
              for name in ("boost_*", "eigen_*", "sundials_*/include"))
        ]
        self.succeed("g++", "-std=c++17", "-w", "-D_REENTRANT",
                     "-DTBB_INTERFACE_NEW", "-DSTAN_MATH_GPU", f"-I{ROOT}",
                     *(f"-I{folder}" for folder in folders),
                     FOLDER / "against_stan.cpp", "-ltbb", "-lOpenCL")
        known = (FOLDER / "unlike_stan.txt").read_text().splitlines()
        self.assertEqual(
            self.succeed("./a.out").splitlines(),
            [line for line in known if not line.startswith("#")])
