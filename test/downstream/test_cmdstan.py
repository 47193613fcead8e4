"""Real Stan models, built with CmdStan as doc/cmdstan.md says."""

import json
import math
import os
import random
import re
import shutil
import statistics
import subprocess
import unittest

from harness import CMDSTAN, HERE, ROOT, Case, slow
from stan_programs import Model, read_table

PARTS = range(1, 15)


@unittest.skipUnless(CMDSTAN.exists(), "run lib/install_cmdstan.sh")
class CmdStan(Case):
    def build(self, source, *variables):
        shutil.copy(source, self.folder)
        self.model = self.folder / source.stem
        self.succeed(ROOT / "tools/build_stan_model.sh", CMDSTAN, self.model,
                     "TARGET_ARCH=-O0", *variables)

    def data(self, part, ours, shift=0.0, n=12):
        t = [0.37 * i for i in range(n)]
        values = {"part": part, "ours": ours, "N": n, "shift": shift, "t": t,
                  "x": [[u, math.cos(3 * u)] for u in t],
                  "y": [math.sin(u) + 0.3 * math.cos(7 * u) for u in t]}
        (self.folder / "data.json").write_text(json.dumps(values))
        return ["data", "file=data.json", "output", "sig_figs=17"]

    def log_prob(self, count, data):
        numbers = random.Random(1)
        points = [[numbers.uniform(-0.5, 0.5) for _ in range(5)]
                  for _ in range(count)]
        (self.folder / "at.json").write_text(json.dumps({"params_r": points}))
        return [self.model, "log_prob", "unconstrained_params=at.json", *data]

    def check_twins_agree(self):
        for part in PARTS:
            tables = []
            for ours in (0, 1):
                self.succeed(*self.log_prob(3, self.data(part, ours)))
                tables.append(read_table(self.folder / "output.csv"))
            self.assertEqual(len(tables[1]), 3)
            for plain, found in zip(*tables):
                for name, value in plain.items():
                    self.assertAlmostEqual(
                        found[name], value, delta=1e-8 * max(1, abs(value)),
                        msg=f"{name} in part {part}")

    def check_sampling_agrees(self):
        draws = []
        for ours in (0, 1):
            self.succeed(self.model, "sample", "num_warmup=150",
                         "num_samples=200", "random", "seed=7",
                         *self.data(1, ours, n=8))
            draws.append(read_table(self.folder / "output.csv"))
        for name in ("alpha", "sigma", "rho.1"):
            plain, found = ([row[name] for row in rows] for rows in draws)
            self.assertAlmostEqual(
                statistics.mean(found), statistics.mean(plain),
                delta=0.4 * statistics.stdev(plain))

    def peak_kib(self, count, part):
        command = self.log_prob(count, self.data(part, 1))
        child = subprocess.Popen(command, cwd=self.folder,
                                 stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = status
        self.assertEqual(status, 0)
        return usage.ru_maxrss

    def check_memory_is_flat(self):
        # One leaked 12 x 12 matrix a gradient would add 11 MiB or more.
        for part in (1, 8):
            self.assertLess(self.peak_kib(10000, part),
                            self.peak_kib(500, part) + 6 * 1024)

    def check_errors(self):
        sample = [self.model, "sample", "num_warmup=0", "num_samples=1",
                  "adapt", "engaged=0"]
        rejected = self.attempt(*sample, *self.data(8, 1, shift=-1e3)).stdout
        self.assertIn("gpu_cholesky_decompose: A is not positive", rejected)
        self.assertGreater(rejected.count("Rejecting initial value"), 10)
        stopped = self.attempt(*sample, *self.data(1, 1),
                               OPENCL_PLATFORM_ID="9")
        self.assertNotEqual(stopped.returncode, 0)
        self.assertIn("OPENCL_PLATFORM_ID is 9", stopped.stdout)
        self.assertNotIn("Rejecting initial value", stopped.stdout)

    def test_on_the_device(self):
        self.build(HERE / "cmdstan/twins.stan")
        self.check_twins_agree()
        self.check_sampling_agrees()
        self.check_memory_is_flat()
        self.check_errors()
        named = self.succeed(*self.log_prob(3, self.data(1, 1)))
        self.assertEqual(named.count("kernel path"), 1)
        self.assertIn("on the device: gpu_gp_exp_quad_lpdf", named)

    def test_a_program_of_release_1_1(self):
        name = "release_1_1.stan"
        self.build(self.frozen(name), "STAN_MATH_GPU_AUTO=true")
        run = Model(self.model, {}, STAN_MATH_GPU_THRESHOLD="0",
                    STAN_OPENCL_PROFILE="1")
        row, = run.table("sample", "algorithm=fixed_param", "num_warmup=0",
                         "num_samples=1", "init=0")
        self.check_as_released(name, "".join(
            f"{k}: {x}\n" for k, x in row.items() if not k.endswith("__")))
        self.assertIn("cholesky_decompose", run.reported("on the device"))

    def linked_cmdstan(self):
        """A CmdStan whose make/local includes ours, and then adds flags."""
        (self.folder / "plain.stan").write_text("parameters { real x; }\n")
        self.succeed(ROOT / "tools/build_stan_model.sh", CMDSTAN,
                     self.folder / "plain", "-n")
        return self.folder / "plain.cmdstan"

    def test_the_users_settings_stay(self):
        cmdstan = self.linked_cmdstan()
        with open(cmdstan / "make/local", "a") as local:
            local.write("STANCFLAGS += --O1\nLDLIBS += -lm\n")
        shutil.copy(ROOT / "doc/examples/cmdstan/gp.stan", self.folder)
        (self.folder / "user_header.hpp").touch()

        def commands(model, *variables, where=cmdstan):
            return self.succeed("make", "-n", self.folder / model, *variables,
                                cwd=where)

        self.assertEqual(
            commands("plain").split(),
            commands("plain", "STANCFLAGS=--O1", "LDLIBS=-lm",
                     where=CMDSTAN).split())
        ours = commands("gp", "STAN_OPENCL=true")
        self.assertRegex(ours, "stanc +--O1 --use-opencl")
        self.assertRegex(ours, "-lm .*OpenCL")
        for built in (ours, commands("gp", "STANCFLAGS=--allow-undefined")):
            headers = re.findall(r"-include \S*/(\S+)", built)
            self.assertEqual(headers, ["model_header.hpp", "cmdstan.hpp",
                                       "user_header.hpp"])
        self.assertFalse(list(self.folder.glob(".*")))

    @slow
    def test_cmdstanpy_loads_a_model_twice(self):
        shutil.copy(ROOT / "doc/examples/cmdstan/gp.stan", self.folder)
        prefix = CMDSTAN.parents[1]
        output = self.succeed(
            "micromamba", "run", "-p", prefix, "env",
            f"CMDSTAN={self.linked_cmdstan()}",
            ROOT / "build/python/bin/python",
            HERE / "cmdstan/with_cmdstanpy.py")
        self.assertIn("stan-math-gpu: ", output)

    @slow
    def test_switched_off(self):
        self.build(HERE / "cmdstan/twins.stan", "STAN_MATH_GPU=false")
        self.assertNotIn("OpenCL", self.succeed("ldd", self.model))
        self.check_twins_agree()

    @slow
    def test_the_example_beside_cmdstans_own_backend(self):
        self.build(ROOT / "doc/examples/cmdstan/gp.stan", "STAN_OPENCL=true")
        values = {"N": 3, "x": [0, 1, 3], "y": [0.5, 0.1, -1]}
        (self.folder / "data.json").write_text(json.dumps(values))
        for device in (0, 1):
            self.assertIn(f"device {device})", self.succeed(
                self.model, "diagnose", "random", "seed=1", "data",
                "file=data.json", "opencl", "platform=0", f"device={device}",
                POCL_DEVICES="pthread pthread"))

    @slow
    def test_both_include_orders(self):
        math_root = CMDSTAN / "stan/lib/stan_math"
        folders = [math_root, *(next(math_root.glob(f"lib/{name}")) for name in
                   ("boost_*", "eigen_*", "opencl_*", "sundials_*/include"))]
        command = [
            "g++", "-std=c++17", "-w", "-D_REENTRANT", "-DTBB_INTERFACE_NEW",
            "-DSTAN_OPENCL", "-DOPENCL_DEVICE_ID=0", "-DOPENCL_PLATFORM_ID=0",
            "-DCL_HPP_TARGET_OPENCL_VERSION=120", "-DINTEGRATED_OPENCL=0",
            "-DCL_HPP_MINIMUM_OPENCL_VERSION=120",
            "-DCL_HPP_ENABLE_EXCEPTIONS", f"-I{ROOT}",
            *(f"-I{folder}" for folder in folders),
            HERE / "cmdstan/beside_stan.cpp"]
        self.succeed(*command, "-fsyntax-only")
        self.succeed(*command, "-DOURS_FIRST", "-ltbb", "-lOpenCL")
        self.succeed("./a.out")
