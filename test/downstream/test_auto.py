"""Unmodified Stan programs, built with STAN_MATH_GPU_AUTO, against plain
Stan. SLOW_TESTS=1 adds all the programs, brms's, and the older CmdStans."""

import json
import shutil
import statistics
import unittest

from harness import CMDSTAN, HERE, ROOT, SLOW, Case, slow
from stan_programs import Model, data, differences, read_table

PROGRAMS = HERE / "cmdstan/programs"
AUTO = "STAN_MATH_GPU_AUTO=true"
FORCED = {"STAN_MATH_GPU_THRESHOLD": "0"}
PROFILED = {"STAN_OPENCL_PROFILE": "1"}


@unittest.skipUnless(CMDSTAN.exists(), "run lib/install_cmdstan.sh")
class Auto(Case):
    cmdstan = CMDSTAN

    def make(self, model, *variables):
        # It is the last flag, after the -O2 that conda's compiler adds.
        return self.succeed(ROOT / "tools/build_stan_model.sh", self.cmdstan,
                            model, "TARGET_ARCH=-O0", *variables)

    def build(self, source, *variables):
        """Sets self.plain, self.auto and self.report."""
        for kind in ("plain", "auto"):
            (self.folder / kind).mkdir()
            shutil.copy(source, self.folder / kind)
        self.plain = self.folder / "plain" / source.stem
        self.auto = self.folder / "auto" / source.stem
        self.make(self.plain, "STAN_MATH_GPU=false", *variables)
        self.report = self.make(self.auto, AUTO, *variables)
        self.assertNotIn("as plain Stan", self.report)

    def check_agreement(self, values):
        plain = Model(self.plain, values)
        size = plain.dimensions()
        gradients, said = plain.gradients(3, size), plain.messages()
        draws = plain.draws(2)
        # All on the device, the largest matrices alone, and none.
        for order in ("0", "10", "1000"):
            ours = Model(self.auto, values, STAN_MATH_GPU_THRESHOLD=order)
            self.assertEqual(differences(ours.gradients(3, size), gradients),
                             [], order)
            self.assertEqual(ours.messages(), said)
            self.assertEqual(differences(ours.draws(2), draws), [], order)

    def check_traffic(self):
        """After the data, less than one matrix for a gradient or a draw."""
        n = 100
        ours = Model(self.auto, data(n), **FORCED, **PROFILED)
        size = ours.dimensions()
        ours.gradients(1, size)
        first = ours.bytes_moved()
        self.assertGreater(first, 0)
        ours.gradients(2, size)
        self.assertLess(ours.bytes_moved() - first, 8 * n * n * 0.6)
        if "for the output" not in self.report:
            ours.draws(1)
            first = ours.bytes_moved()
            ours.draws(2)
            self.assertLess(ours.bytes_moved() - first, 8 * n * n * 0.6)

    def check_program(self, name, *variables):
        source = PROGRAMS / f"{name}.stan"
        self.build(source, *variables)
        self.check_agreement(data(12))
        if source.read_text().startswith("// Stays on the device"):
            self.check_traffic()

    def test_loop_shapes(self):
        self.check_program("loop_shapes")

    def test_marginal(self):
        self.check_program("marginal", "STAN_THREADS=true")
        self.assertIn("line 5: K stays on the device", self.report)
        self.check_posteriors()
        self.check_small_matrices_start_nothing()
        self.assertNotIn("Compiling",
                         self.make(self.auto, AUTO, "STAN_THREADS=true"))
        self.make(self.auto, "STAN_THREADS=true")
        self.assertNotIn("OpenCL", self.succeed("ldd", self.auto))

    def check_posteriors(self):
        """Four chains at once, each way, within four standard errors."""
        chains = []
        for model in (self.plain, self.auto):
            run = Model(model, data(8), **FORCED)
            self.assertTrue(run.run("sample", "num_warmup=150",
                                    "num_samples=200", "num_chains=4",
                                    "num_threads=4"), run.said)
            chains.append([read_table(model.parent / f"output_{k}.csv")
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
        small = Model(self.auto, data(100), **no_device)
        small.gradients(20, 4)
        self.assertIn("0 launches", small.said)
        large = Model(self.auto, data(200), **no_device)
        with self.assertRaisesRegex(RuntimeError, "OPENCL_PLATFORM_ID is 9"):
            large.gradients(1, 4)
        bad = Model(self.auto, data(8), STAN_MATH_GPU_THRESHOLD="big")
        with self.assertRaisesRegex(RuntimeError, "must be a matrix order"):
            bad.gradients(1, 4)

    @slow
    def test_faults(self):
        self.check_program("faults")
        for fault in range(1, 25):
            said = []
            for model in (self.plain, self.auto):
                run = Model(model, {**data(12), "fault": fault}, **FORCED)
                self.assertFalse(run.run("sample", "init=0"))
                said.append(run.messages())
            self.assertEqual(said[1], said[0], fault)
        self.check_memory_is_flat()

    def check_memory_is_flat(self):
        # Some proposals are rejected, after work on the device. One leaked
        # 40 x 40 matrix for each of those would add 5 MiB.
        run = Model(self.auto, {**data(40), "fault": 25}, **FORCED)
        peaks = []
        for draws in (50, 50, 4000):
            run.table("sample", "num_warmup=0", f"num_samples={draws}",
                      "thin=500", "adapt", "engaged=0", "algorithm=hmc",
                      "engine=nuts", "max_depth=1", "stepsize=0.5")
            peaks.append(run.peak_kib)
        self.assertGreater(run.said.count("not positive definite"), 400)
        self.assertLess(peaks[2], peaks[1] + 4 * 1024)

    def rewriter(self):
        self.succeed("g++", "-std=c++17", f"-I{ROOT}", "-o", "rewriter",
                     ROOT / "stan/math/gpu/cmdstan/rewriter/main.cpp")
        return self.folder / "rewriter"

    def test_reports(self):
        rewriter, reports = self.rewriter(), {}
        for source in PROGRAMS.iterdir():
            self.succeed(
                CMDSTAN / "bin/stanc", "--allow-undefined", "--o=model.hpp",
                f"--include-paths={ROOT}/stan/math/gpu/cmdstan", source)
            report = self.succeed(rewriter, "model.hpp", "out.hpp")
            reports[source.stem] = report
            if source.read_text().startswith("// Stays on the device"):
                self.assertNotRegex(report, "lifted|back to the host for "
                                    "(?!the output)")
        for name, line in [
                ("loop_triangle", "6: K stays on the device, which runs this"),
                ("loop_on_host", "7: A is filled on the host: this loop "
                 "cannot be lifted, since the device has no bessel_first"),
                ("host_and_back", "14: K comes back to the host for eigenvec"),
                ("partial_sums", "13: L comes back to the host for reduce_s"),
                ("regressions", "6: the device runs normal_id_glm_lpdf")]:
            self.assertIn(f"line {line}", reports[name])

    def test_what_cannot_be_rewritten_is_built_plain(self):
        rewriter = self.rewriter()
        self.succeed(CMDSTAN / "bin/stanc", "--o=model.hpp",
                     PROGRAMS / "marginal.stan")
        known = (self.folder / "model.hpp").read_text()
        # It stands for a compiler that refuses the device version.
        compiler = ["sh", "-c", '! grep -q gpu__ "$5" && cp "$5" "$4"', "-"]
        for source, reason in [
                (known.replace("stanc v2.", "stanc v3."), "not from stanc 2."),
                (known.replace("lp_accum__.add(", "@ add("), "cannot use"),
                (known[:len(known) // 2], "ends too soon"),
                (known, "does not compile")]:
            (self.folder / "model.hpp").write_text(source)
            said = self.succeed(
                ROOT / "stan/math/gpu/cmdstan/compile_model.sh", rewriter,
                "model.hpp", "model.o", *compiler)
            self.assertRegex(said, f"{reason}.*\n.*as plain Stan")
            self.assertEqual((self.folder / "model.o").read_text(), source)

    @slow
    def test_any_signs(self):
        self.check_program("any_signs", "STAN_MATH_GPU_ANY_SIGNS=true")
        self.assertNotIn("back to the host", self.report)
        self.check_traffic()

    @slow
    def test_stancs_optimiser(self):
        self.check_program("user_functions", "STANCFLAGS=--O1")

    @slow
    def test_beside_cmdstans_own_backend(self):
        self.check_program("regressions", "STAN_OPENCL=true")

    @slow
    def test_cmdstanpy(self):
        shutil.copy(PROGRAMS / "marginal.stan", self.folder)
        (self.folder / "data.json").write_text(json.dumps(data(8)))
        self.make(self.folder / "marginal", "-n")
        # As cmdstan_options() of the packages, with no line in make/local.
        shutil.copy(CMDSTAN / "make/local",
                    self.folder / "marginal.cmdstan/make")
        said = self.succeed(
            "micromamba", "run", "-p", CMDSTAN.parents[1], "env",
            f"CMDSTAN={self.folder}/marginal.cmdstan",
            ROOT / "build/python/bin/python", "-c",
            "import cmdstanpy; cmdstanpy.CmdStanModel("
            "stan_file='marginal.stan',"
            "cpp_options={'STAN_MATH_GPU_AUTO': True,"
            f"'MAKEFILES': '{ROOT}/stan/math/gpu/cmdstan/cmdstan.mk'}}"
            ").optimize('data.json', seed=1, show_console=True)", **FORCED)
        self.assertIn("kernel path", said)

    def check_brms(self, name):
        self.succeed(ROOT / "build/brms/bin/Rscript",
                     HERE / "cmdstan/brms_programs.R")
        self.build(self.folder / f"{name}.stan")
        self.assertIn("cov stays on the device", self.report)
        self.check_agreement(
            json.loads((self.folder / f"{name}.json").read_text()))

    def check_version(self, version, name):
        self.cmdstan = ROOT / f"build/cmdstan-{version}/bin/cmdstan"
        self.check_program(name)


def add_test(name, check, *arguments):
    if not hasattr(Auto, f"test_{name}"):
        setattr(Auto, f"test_{name}", lambda self: check(self, *arguments))


if SLOW:
    for path in PROGRAMS.iterdir():
        add_test(path.stem, Auto.check_program, path.stem)
    for model in ("brms_exact", "brms_by_group", "brms_two_terms"):
        add_test(model, Auto.check_brms, model)
    add_test("cmdstan_2_37", Auto.check_version, "2.37", "user_functions")
    add_test("cmdstan_2_37_densities", Auto.check_version, "2.37",
             "normal_outcomes")
    add_test("cmdstan_2_38", Auto.check_version, "2.38", "slices")
