"""A Stan model says where it runs, and is never built plain without a word."""

import shutil
import statistics

from auto_case import AUTO, FORCED, PLAIN, PROFILED, PROGRAMS, AutoCase
from harness import CMDSTAN, ROOT, slow
from stan_programs import Model, data, read_table

ADAPTER = ROOT / "stan/math/gpu/cmdstan"
REQUIRED = {"STAN_MATH_GPU_REQUIRE": " Yes"}
FIT = "sample", "num_warmup=30", "num_samples=30"
NUMBERS_ALONE = """
data { int N; }
parameters { real mu; }
model { for (n in 1:N) mu ~ skew_double_exponential(n, 1, 0.5); }
"""


class Where(AutoCase):
    @slow
    def test_a_model_for_the_device(self):
        self.build(PROGRAMS / "marginal.stan", "STAN_THREADS=true")
        self.assertIn("line 5: K stays on the device", self.report)
        self.assertIn("STAN_MATH_GPU=true", self.succeed(self.model, "info"))
        self.check_summary()
        self.check_posteriors()
        self.check_small_matrices_start_nothing()
        self.check_giving_up()
        self.assertNotIn("Compiling",
                         self.make(self.model, AUTO, "STAN_THREADS=true"))
        self.assertRegex(self.make(self.model, "STAN_THREADS=true", "-n"),
                         r"Compiling C\+\+ code ---")

    def check_summary(self):
        run = Model(self.model, data(8), **FORCED, **REQUIRED)
        self.assertTrue(run.run(*FIT), run.said)
        self.assertRegex(run.said, r"(?s)gradients run on (?!the).*Iteration")
        self.assertRegex(run.said, r" ran in (\d+) of \1 gradients.*"
                         r"The host repeated work in \d+ of them")
        self.assertEqual(run.reported("on the device"), [
            "gp_matern52_cov", "the diagonal's loop at line 6",
            "cholesky_decompose", "line 8", "line 9"])
        self.assertIn("# stan_math_gpu = true",
                      (self.folder / "output.csv").read_text())

    def check_posteriors(self):
        """Four chains at once, each way, within four standard errors."""
        chains = []
        for environment in (PLAIN, FORCED):
            run = Model(self.model, data(8), **environment)
            self.assertTrue(run.run("sample", "num_warmup=150",
                                    "num_samples=200", "num_chains=4",
                                    "num_threads=4"), run.said)
            chains.append([read_table(self.folder / f"output_{k}.csv")
                           for k in range(1, 5)])
        for name in ("rho", "alpha", "sigma", "slope"):
            plain, ours = (
                [statistics.mean(row[name] for row in chain[k:k + 40])
                 for chain in all_four for k in range(0, 200, 40)]
                for all_four in chains)
            error = ((statistics.variance(plain) + statistics.variance(ours))
                     / len(plain)) ** 0.5
            self.assertAlmostEqual(statistics.mean(ours),
                                   statistics.mean(plain), delta=4 * error)

    def check_small_matrices_start_nothing(self):
        no_device = {"OPENCL_PLATFORM_ID": "9", **PROFILED}
        small = Model(self.model, data(100), **no_device)
        small.gradients(20, 4)
        self.assertIn("0 launches", small.said)
        large = Model(self.model, data(200), **no_device)
        with self.assertRaisesRegex(RuntimeError, "OPENCL_PLATFORM_ID is 9"):
            large.gradients(1, 4)
        for name, text in (("THRESHOLD", "must be a matrix order"),
                           ("REQUIRE", "use true or false")):
            bad = Model(self.model, data(8), **{f"STAN_MATH_GPU_{name}": "x"})
            with self.assertRaisesRegex(RuntimeError, text):
                bad.gradients(1, 4)

    def check_giving_up(self):
        small = Model(self.model, data(8))
        self.assertTrue(small.run(*FIT))
        notice = small.said.index("the gradients run on the host, since no "
                                  "loop, vector or matrix is large enough")
        self.assertLess(notice, small.said.index("Iteration: 60"))
        self.assertIn("\nExecution was on the host", small.said)

        # The device is opened, and found to be a CPU, which gains nothing.
        middling = Model(self.model, data(200),
                         OCL_ICD_VENDORS="/etc/OpenCL/vendors/pocl.icd")
        middling.gradients(2, 4)
        self.assertIn("on the host, since a first trial", middling.said)
        self.assertRegex(middling.said, "on the host: line 7: cholesky_dec")

        required = Model(self.model, data(8), **REQUIRED)
        self.assertFalse(required.run(*FIT))
        self.assertIn("STAN_MATH_GPU_REQUIRE is set", required.said)
        self.assertNotIn("Iteration: 60", required.said)
        with self.assertRaisesRegex(RuntimeError, "REQUIRE is set"):
            required.gradients(1, 4)

    def test_a_plain_build(self):
        model = self.folder / "numbers"
        model.with_suffix(".stan").write_text(NUMBERS_ALONE)
        reason = "no work for the device: at line 4, this loop runs on the"
        for variables, text in (([AUTO], reason), ([], "_AUTO=true, and")):
            refused = self.make(model, "STAN_MATH_GPU_REQUIRE=on", *variables,
                                check=False)
            self.assertNotEqual(refused.returncode, 0)
            self.assertIn(text, refused.stdout)
        self.assertRegex(self.make(model, AUTO), f"\nWarning: .*{reason}")
        self.assertIn("STAN_MATH_GPU=false", self.succeed(model, "info"))

        run = Model(model, data(8))
        self.assertTrue(run.run(*FIT))
        self.assertLess(run.said.index(reason), run.said.index("Iteration"))
        self.assertRegex(run.said, f"\nExecution was on the host.*{reason}")
        self.assertIn("# stan_math_gpu = false",
                      (self.folder / "output.csv").read_text())
        required = Model(model, data(8), **REQUIRED)
        self.assertFalse(required.run(*FIT))
        self.assertNotIn("Iteration", required.said)

    def test_the_builds_report(self):
        reports = ""
        for name in ("algebra", "models", "loops"):
            self.succeed(CMDSTAN / "bin/stanc", "--o=model.hpp",
                         PROGRAMS / f"{name}.stan")
            reports += self.succeed(self.rewriter(), "model.hpp", "out.hpp")
        for line in ("this loop runs on the device",
                     "this loop runs on the host, since the device has no "
                     "falling_factorial",
                     "this loop runs on the host if it has over 128 turns, "
                     "since each reads total, which an earlier turn set",
                     "K comes back to the host for eigenvectors_sym",
                     "L comes back to the host for ode_rk45_tol",
                     "the device runs normal_id_glm_lpdf"):
            self.assertRegex(reports, rf"line \d+: {line}")

    def compiler(self, refused):
        """One that copies its source, unless that has the refused word."""
        (self.folder / "bin").mkdir(exist_ok=True)
        (self.folder / "makefile").touch()
        script = self.folder / "compiler"
        script.write_text(
            '#!/bin/sh\nwhile [ $# -gt 1 ] && [ "$1" != -o ]; do shift; done\n'
            f'[ $# = 1 ] && exec echo {refused}\n'
            'echo "$2" >> compiled; cat "$3" > "$2"\n'
            f'! grep -q {refused} "$2"')
        script.chmod(0o755)
        return script

    def test_the_shared_part_is_compiled_once_for_each_setting(self):
        library = shutil.copytree(ROOT / "stan", self.folder / "copy/stan")
        script = library / "math/gpu/cmdstan/compile_shared.sh"

        def shared(*flags, version="one"):
            return self.succeed(script, self.compiler(f"_{version}_"), *flags)

        first = shared("-O2")
        self.assertEqual(shared("-O2", "-include", "mine.hpp"), first)
        self.assertEqual((self.folder / "compiled").read_text().count("\n"), 1)
        others = [shared("-O3"), shared("-O2", version="two")]
        with open(library / "math/gpu/ad/tape.hpp", "a") as header:
            header.write("\n")
        self.assertEqual(len({first, *others, shared("-O2")}), 4)
        self.assertNotEqual(
            self.attempt(script, self.compiler("bridge")).returncode, 0)
        self.assertEqual(len(list((self.folder / "bin").iterdir())), 4)

    def test_what_cannot_be_rewritten_is_built_plain(self):
        self.succeed(CMDSTAN / "bin/stanc", "--o=model.hpp",
                     PROGRAMS / "marginal.stan")
        known = (self.folder / "model.hpp").read_text()

        def compile_refusing(source, refused):
            (self.folder / "model.hpp").write_text(source)
            said = self.succeed(
                ADAPTER / "compile_model.sh", self.rewriter(), "model.hpp",
                "model.o", "linked", self.compiler(refused))
            return said, (self.folder / "model.o").read_text()

        for source, reason in [
                (known.replace("stanc v2.", "stanc v1."), "before 2.37"),
                (known.replace("lp_accum__.add(", "@ add("), "cannot be used"),
                (known[:len(known) // 2], "ends too soon"),
                (known, "does not compile")]:
            said, built = compile_refusing(source, "gpu_model__")
            self.assertRegex(said, f"as plain Stan, since .*{reason}")
            self.assertRegex(built, f"describe_build.*{reason}")
        later = known.replace("stanc v2.39", "stanc v2.45")
        self.assertIn("gpu_model__", compile_refusing(later, "nothing")[1])

    def commands(self, goal, *variables, fragment=ADAPTER / "cmdstan.mk"):
        """What make would run in a CmdStan that includes the fragment."""
        cmdstan = self.folder / "cmdstan"
        shutil.rmtree(cmdstan, ignore_errors=True)
        shutil.copytree(CMDSTAN / "make", cmdstan / "make")
        (cmdstan / "bin").mkdir()
        for entry in ("bin/stanc", "lib", "makefile", "src", "stan"):
            (cmdstan / entry).symlink_to(CMDSTAN / entry)
        with open(cmdstan / "make/local", "a") as local:
            local.write("include " + str(fragment).replace(" ", "\\ ") + "\n"
                        "%_model.so: %.o\n\tlink $(LDLIBS)\n")
        return self.succeed("make", "-n", self.folder / goal, *variables,
                            cwd=cmdstan)

    def test_spaces_and_other_goals(self):
        shutil.copy(PROGRAMS / "marginal.stan", self.folder)
        spaced = self.folder / "my own library"
        spaced.symlink_to(ROOT)
        for goal, fragment in (
                ("marginal", spaced / "stan/math/gpu/cmdstan/cmdstan.mk"),
                ("marginal_model.so", ADAPTER / "cmdstan.mk")):
            self.assertRegex(self.commands(goal, AUTO, fragment=fragment),
                             r"(?s)\S+/compile_model.sh .*OpenCL")

        (self.folder / "my parts").mkdir()
        (self.folder / "my parts/part.stan").write_text(
            "#include stan_math_gpu.stanfunctions\n")
        (self.folder / "m.stan").write_text(
            "functions {\n#include part.stan\n}\n")
        for path in (f"{self.folder}/my\\ parts", f"'{self.folder}/my parts'"):
            self.assertIn("cmdstan.hpp", self.commands(
                "m", f"STANCFLAGS=--include-paths={path}"))

    def test_stancs_optimiser_is_left_out(self):
        shutil.copy(PROGRAMS / "marginal.stan", self.folder)
        self.assertRegex(
            self.commands("marginal", AUTO, "STANCFLAGS=--O1 --name=m"),
            r"bin/stanc[\s\\]+--name=m --o=\S+.gpu.hpp")
