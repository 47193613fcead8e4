"""Unmodified Stan programs on the device, against plain Stan. SLOW_TESTS=1
adds more programs and brms's, other builds, and the older CmdStans."""

import itertools
import json
import re

import random_programs
from auto_case import (ANY_SIGNS, FORCED, PLAIN, PROFILED, PROGRAMS, AutoCase)
from harness import CMDSTAN, HERE, ROOT, slow
from stan_programs import Model, data, differences, parts_of

ADAPTER = ROOT / "stan/math/gpu/cmdstan"
CHECKS = {"check_cholesky_factor", "check_cholesky_factor_corr",
          "check_corr_matrix", "check_cov_matrix", "check_greater_or_equal",
          "check_less_or_equal"}
ALIASES = {"multiply_log": "lmultiply", "binomial_coefficient_log": "lchoose"}
# Signs, brackets and checks, which no program can call by these names.
UNNAMED = {"logical_and", "logical_or", "quotient", "select", "to_real",
           "array", "vector", "row_vector", "std_normal_qf",
           "check_matching_dims", "validate_positive_index"}


def names_in(header, pattern):
    return set(re.findall(pattern, (ADAPTER / header).read_text()))


class Auto(AutoCase):
    def check_traffic(self, part):
        """After the data, less than one matrix for a gradient or a draw."""
        n = 100
        ours = Model(self.model, {**data(n), "part": part}, **FORCED,
                     **PROFILED)
        size = ours.dimensions()
        for evaluate in (lambda k: ours.gradients(k, size), ours.draws):
            evaluate(1)
            first = ours.bytes_moved()
            self.assertGreater(first, 0)
            evaluate(2)
            self.assertLess(ours.bytes_moved() - first, 8 * n * n * 0.6)

    def check_parts(self, name, *variables):
        """Gives all that ran on the device in the parts marked so."""
        source = PROGRAMS / f"{name}.stan"
        self.build(source, *variables)
        ran = set()
        for part, is_on_device in parts_of(source).items():
            with self.subTest(part=part):
                names, notes = self.check_agreement({**data(12), "part": part})
                self.assertIn(" ran in 3 of 3 gradients", self.said)
                if is_on_device:
                    self.assertIn("repeated work in 0 of them", self.said)
                    self.assertEqual(notes[:-1], [])
                    self.check_traffic(part)
                ran |= names
        return ran

    def expected_of(self, name):
        """The functions that the rewriter sends to the device."""
        return set(re.findall(r'{"(\w+)", "line', self.rewritten(name)))

    def rewritten(self, name):
        self.succeed(CMDSTAN / "bin/stanc", "--allow-undefined", "--o=in.hpp",
                     f"--include-paths={ADAPTER}", PROGRAMS / f"{name}.stan")
        self.succeed(self.rewriter(), "in.hpp", "out.hpp", SMG_ANY_SIGNS="1")
        return (self.folder / "out.hpp").read_text()

    @slow
    def test_algebra(self):
        ran = self.check_parts("algebra", ANY_SIGNS)
        self.assertEqual(self.expected_of("algebra") - ran, set())
        self.assertLessEqual({"slices", "multiple indices"}, ran)

    def test_models(self):
        ran = self.check_parts("models")
        unfused = {"bernoulli_logit_glm_rng", "binomial_logit_glm_lpmf"}
        traced = {"categorical_logit_glm_lpmf": "line 89",
                  "ordered_logistic_glm_lpmf": "line 90"}
        self.assertLessEqual({f"the product in {f}" for f in unfused}, ran)
        self.assertLessEqual(set(traced.values()), ran)
        self.assertEqual(self.expected_of("models") - ran, {*unfused, *traced})
        self.check_an_offset_is_sent_once()

    def check_an_offset_is_sent_once(self):
        n, sent = 100, []
        run = Model(self.model, {**data(n), "part": 9}, **FORCED, **PROFILED)
        for count in (1, 2):
            run.gradients(count, run.dimensions())
            sent.append(int(re.search(r"(\d+) bytes to the dev", run.said)[1]))
        self.assertEqual(sent[1] - sent[0], 8 * n)

    @slow
    def test_loops(self):
        self.check_parts("loops")

    @slow
    def test_latent(self):
        ran = self.check_parts("latent", ANY_SIGNS)
        # One has blocks, and the other is small enough to be traced.
        self.assertEqual(self.expected_of("latent") - ran,
                         {"laplace_marginal", "multi_normal_lpdf"})
        self.assertRegex(self.report, r"line \d+: laplace_marginal runs on the"
                         " host, since its Hessian has blocks larger than 1")
        self.assertNotIn("comes back", self.report)
        _, notes = self.check_agreement({**data(12), "part": 3})
        self.assertIn("its likelihood reads several latent values", notes[0])
        self.assertIn("large work in the transformed data runs on", self.said)

    def test_rows(self):
        self.check_parts("rows")
        self.assertRegex(self.report, r"long:\n  line \d+: this loop runs on "
                         r"the host .* reads level\[n - 1\], which an earlier")
        _, notes = self.check_agreement({**data(140), "part": 7})
        self.assertRegex(notes[1], r"the loop at line \d+, since a turn reads "
                         "a value of level that an earlier turn set")
        self.assertRegex(notes[0], "the device has no skew_double_exp")
        self.check_rows_do_not_travel()

    def check_rows_do_not_travel(self):
        each = []
        for n in (140, 280):
            run = Model(self.model, {**data(n), "part": 2}, **FORCED,
                        **PROFILED)
            moved = []
            for count in (1, 2):
                run.gradients(count, run.dimensions())
                moved.append(run.bytes_moved())
            each.append(moved[1] - moved[0])
        self.assertEqual(each[0], each[1])

    def check_random_program(self, seed, parts):
        source = self.folder / "written" / "random.stan"
        source.parent.mkdir(exist_ok=True)
        source.write_text(random_programs.program(seed, parts))
        self.build(source)
        on_device = 0
        for part, n in itertools.product(range(1, parts + 1), (7, 140)):
            values = {**random_programs.data(n), "part": part}
            plain, ours = (Model(self.model, values, **e)
                           for e in (PLAIN, FORCED))
            expected, found = (run.gradients_if_any(2, 3 + n + values["M"])
                               for run in (plain, ours))
            with self.subTest(seed=seed, part=part, n=n):
                self.assertEqual(ours.messages(), plain.messages())
                if expected:
                    self.assertEqual(differences(found, expected), [])
            on_device += " ran in 2 of 2 gradients" in ours.said
        self.assertGreater(on_device, parts)

    def test_random_programs(self):
        self.check_random_program(0, 8)

    @slow
    def test_many_random_programs(self):
        for seed in range(1, 21):
            self.check_random_program(seed, 14)

    def test_the_programs_have_every_function_and_rule(self):
        """The tests above assert that all in them ran on the device."""
        used = CHECKS.union(*map(self.expected_of,
                                 ("algebra", "models", "latent")))
        self.assertEqual(names_in("rewriter/functions.hpp",
                                  r'\n    {"(\w+)",') - used, set())
        for name in ("loops", "rows"):
            used |= set(re.findall(r"math::(\w+)", self.rewritten(name)))
        used |= {ALIASES[name] for name in used & ALIASES.keys()}
        wanted = names_in("../expr/operations/by_name.hpp", r"&(\w+)").union(
            *(names_in(header, r'(?:all\[|  {)"(\w+)"[],]')
              for header in ADAPTER.glob("trace/functions/*.hpp")))
        self.assertGreater(len(wanted), 160)
        self.assertEqual(wanted - used - UNNAMED, set())

    def test_faults(self):
        self.build(PROGRAMS / "faults.stan")
        ran, _ = self.check_agreement(data(12))
        self.assertLessEqual(CHECKS | {"gpu_multiply"}, ran)
        for fault in range(1, 27):
            plain, ours = (Model(self.model, {**data(12), "fault": fault}, **e)
                           for e in (PLAIN, FORCED))
            self.assertFalse(plain.run("sample", "init=0"))
            self.assertFalse(ours.run("sample", "init=0"))
            self.assertEqual(ours.messages(), plain.messages(), fault)
        self.assertIn("repeated work in 1 of them", ours.said)

        plain, ours = (Model(self.model, {**data(12), "fault": -1}, **e)
                       for e in (PLAIN, FORCED))
        ties = [[0] * plain.dimensions()]
        self.assertEqual(
            differences(ours.gradients_at(ties), plain.gradients_at(ties)), [])
        self.assertIn("repeated work in 0 of them", ours.said)
        self.check_memory_is_flat()

    def check_memory_is_flat(self):
        # Some proposals are rejected, after work on the device. One leaked
        # 40 x 40 matrix for each of those would add 5 MiB.
        run = Model(self.model, {**data(40), "fault": 99}, **FORCED)
        peaks = []
        for draws in (50, 50, 1500):
            run.table("sample", "num_warmup=0", f"num_samples={draws}",
                      "thin=500", "adapt", "engaged=0", "algorithm=hmc",
                      "engine=nuts", "max_depth=1", "stepsize=1.5")
            peaks.append(run.peak_kib)
        self.assertGreater(run.said.count("not positive definite"), 400)
        self.assertLess(peaks[2], peaks[1] + 4 * 1024)

    @slow
    def test_stancs_optimiser(self):
        self.check_parts("loops", "STANCFLAGS=--O1")
        self.assertRegex(self.report, r"line \d+: this loop runs on the dev")

    @slow
    def test_beside_cmdstans_own_backend(self):
        self.build(PROGRAMS / "models.stan", "STAN_OPENCL=true")
        self.check_agreement({**data(12), "part": 5})

    @slow
    def test_cmdstan_2_37(self):
        self.cmdstan = ROOT / "build/cmdstan-2.37/bin/cmdstan"
        self.check_parts("models")

    @slow
    def test_cmdstan_2_38(self):
        self.cmdstan = ROOT / "build/cmdstan-2.38/bin/cmdstan"
        self.check_parts("algebra", ANY_SIGNS)

    @slow
    def test_brms(self):
        programs = self.folder / "written"
        programs.mkdir()
        self.succeed(ROOT / "build/brms/bin/Rscript",
                     HERE / "cmdstan/brms_programs.R", cwd=programs)
        for name in ("brms_exact", "brms_by_group", "brms_two_terms"):
            self.build(programs / f"{name}.stan")
            ran, _ = self.check_agreement(
                json.loads((programs / f"{name}.json").read_text()))
            self.assertIn("cholesky_decompose", ran)
        for source in (*programs.glob("dense_*.stan"),
                       *programs.glob("rows_*.stan")):
            with self.subTest(program=source.stem):
                self.build(source)
                _, notes = self.check_agreement(
                    json.loads(source.with_suffix(".json").read_text()))
                self.assertIn(" ran in 3 of 3 gradients", self.said)
                self.assertEqual([n for n in notes if "since" in n], [])
