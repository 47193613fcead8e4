"""Unmodified Stan programs on the device, against plain Stan. SLOW_TESTS=1
adds brms's programs, other builds, and the older CmdStans."""

import json
import re

from auto_case import (ANY_SIGNS, FORCED, PLAIN, PROFILED, PROGRAMS, AutoCase)
from harness import CMDSTAN, HERE, ROOT, slow
from stan_programs import Model, data, differences, parts_of

ADAPTER = ROOT / "stan/math/gpu/cmdstan"
CHECKS = {"check_cholesky_factor", "check_cholesky_factor_corr",
          "check_corr_matrix", "check_cov_matrix", "check_greater_or_equal",
          "check_less_or_equal"}
ALIASES = {"multiply_log": "lmultiply", "binomial_coefficient_log": "lchoose"}


def names_in(header, pattern):
    return set(re.findall(pattern, (ADAPTER / header).read_text()))


def code_of(source, parts):
    """stanc's C++ for those parts of a program, as the rewriter leaves it."""
    return "".join(re.findall(
        rf"logical_eq\(part, (?:{'|'.join(map(str, parts))})\)\)(.*?)"
        r"(?=logical_eq\(part,|catch)", source, re.DOTALL))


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

    def test_algebra(self):
        ran = self.check_parts("algebra", ANY_SIGNS)
        self.assertEqual(self.expected_of("algebra") - ran, set())
        self.assertLessEqual({"slices", "multiple indices"}, ran)

    def test_models(self):
        ran = self.check_parts("models")
        unfused = {"bernoulli_logit_glm_rng", "binomial_logit_glm_lpmf",
                   "categorical_logit_glm_lpmf", "ordered_logistic_glm_lpmf"}
        self.assertLessEqual({f"the product in {f}" for f in unfused}, ran)
        self.assertEqual(self.expected_of("models") - ran - unfused, set())
        self.check_an_offset_is_sent_once()

    def check_an_offset_is_sent_once(self):
        n, sent = 100, []
        run = Model(self.model, {**data(n), "part": 9}, **FORCED, **PROFILED)
        for count in (1, 2):
            run.gradients(count, run.dimensions())
            sent.append(int(re.search(r"(\d+) bytes to the dev", run.said)[1]))
        self.assertEqual(sent[1] - sent[0], 8 * n)

    def test_loops(self):
        self.check_parts("loops")
        run = Model(self.model, {**data(12), "part": 8}, **FORCED)
        run.gradients(1, run.dimensions())
        self.assertRegex(run.said, r"on the host: line \d+: all that reduce_s")

    def test_the_programs_have_every_function_and_rule(self):
        """The tests above assert that all in them ran on the device."""
        used = CHECKS.union(*map(self.expected_of, ("algebra", "models")))
        lifted = code_of(self.rewritten("loops"), [1, 3, 4, 9])
        # The grid itself picks this rule, for %/%.
        used |= {"quotient", *re.findall(r'apply\("(\w+)"', lifted)}
        used |= {ALIASES[name] for name in used & ALIASES.keys()}
        wanted = (names_in("rewriter/functions.hpp", r'\n    {"(\w+)",') |
                  names_in("../expr/operations/by_name.hpp", r"&(\w+)"))
        self.assertGreater(len(wanted), 160)
        self.assertEqual(wanted - used, set())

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
        self.assertRegex(self.report, r"line \d+: K stays on the device, "
                         "which runs this loop")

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
