"""Builds of Stan programs with STAN_MATH_GPU_AUTO, beside plain Stan.

One build serves for both: with the variable off in its environment, a model
runs the code that stanc wrote.
"""

import shutil
import unittest

from harness import CMDSTAN, HERE, ROOT, SLOW, Case
from stan_programs import Model, differences

PROGRAMS = HERE / "cmdstan/programs"
AUTO = "STAN_MATH_GPU_AUTO=true"
ANY_SIGNS = "STAN_MATH_GPU_ANY_SIGNS=true"
PLAIN = {"STAN_MATH_GPU_AUTO": "false"}
PROFILED = {"STAN_OPENCL_PROFILE": "1"}
# PoCL would otherwise hide a division by zero on the host.
FORCED = {"STAN_MATH_GPU_THRESHOLD": "0", "POCL_SIGFPE_HANDLER": "0"}
if not SLOW:  # PoCL's optimiser takes three quarters of these tests' time
    FORCED["POCL_EXTRA_BUILD_FLAGS"] = "-cl-opt-disable"


@unittest.skipUnless(CMDSTAN.exists(), "run lib/install_cmdstan.sh")
class AutoCase(Case):
    cmdstan = CMDSTAN

    def make(self, model, *variables, check=True):
        # It is the last flag, after the -O2 that conda's compiler adds.
        return (self.succeed if check else self.attempt)(
            ROOT / "tools/build_stan_model.sh", self.cmdstan, model,
            "TARGET_ARCH=-O0", *variables)

    def build(self, source, *variables):
        """Sets self.model and self.report."""
        shutil.copy(source, self.folder)
        self.model = self.folder / source.stem
        self.report = self.make(self.model, AUTO, *variables)
        self.assertNotRegex(self.report, "as plain Stan|does not compile")

    def check_agreement(self, values):
        """Gives the summary's names for the device, and notes on the host."""
        plain = Model(self.model, values, **PLAIN)
        size = plain.dimensions()
        gradients, said = plain.gradients(3, size), plain.messages()
        self.assertIn("STAN_MATH_GPU_AUTO is off", plain.said)
        draws = plain.draws(2)
        # None on the device, the largest matrices alone, and all.
        for order in ("1000", "10", "0") if SLOW else ("1000", "0"):
            ours = Model(self.model, values, **{
                **FORCED, **PROFILED, "STAN_MATH_GPU_THRESHOLD": order})
            self.assertEqual(differences(ours.draws(2), draws), [], order)
            on_device = ours.reported("on the device")
            self.assertEqual(differences(ours.gradients(3, size), gradients),
                             [], order)
            self.assertEqual(ours.messages(), said)
        self.said = ours.said
        return ({*on_device, *ours.reported("on the device")},
                ours.reported("on the host"))

    def rewriter(self):
        self.succeed("make", "build/rewriter", cwd=ROOT)
        return ROOT / "build/rewriter"
