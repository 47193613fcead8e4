"""distributed.hpp, alone and under mpirun, on the loopback."""

from concurrent.futures import ThreadPoolExecutor

from harness import FLAGS, HERE, ROOT, Case, slow

MPIRUN = ("mpirun --allow-run-as-root --oversubscribe --bind-to none"
          " --host localhost --mca btl self,vader"
          " --mca oob_tcp_if_include lo -n").split()


@slow
class Distributed(Case):
    def launch(self, ranks, *arguments, **environment):
        launcher = [*MPIRUN, ranks] if ranks else []
        done = self.attempt(
            "timeout", 300, *launcher, "out/client", *arguments,
            GTEST_COLOR="no",
            STARPU_HOME=str(self.folder), OMPI_MCA_mpi_yield_when_idle="1",
            OCL_ICD_VENDORS="/etc/OpenCL/vendors/pocl.icd", **environment)
        self.assertNotEqual(done.returncode, 124, "it hung")
        return done

    def agrees(self, ranks, **environment):
        done = self.launch(ranks, **environment)
        self.assertEqual(done.returncode, 0, done.stdout[-6000:])
        self.assertEqual(done.stdout.count("[  PASSED  ]"), max(ranks, 1))

    def refuses(self, text, ranks, *arguments, **environment):
        done = self.launch(ranks, *arguments, **environment)
        self.assertNotEqual(done.returncode, 0)
        self.assertIn(text, done.stdout)

    def jobs_start_together(self):
        """Each job rewrites StarPU's calibration as it starts."""
        def start(ranks):
            return self.launch(ranks, "--gtest_filter=progress*",
                               STARPU_BUS_CALIBRATE="1")

        with ThreadPoolExecutor(3) as jobs:
            for done in jobs.map(start, [0, 0, 2]):
                self.assertEqual(done.returncode, 0, done.stdout[-6000:])

    def build(self):
        self.succeed("make", "install", f"PREFIX={self.folder}", cwd=ROOT)
        self.succeed("cmake", "-S", HERE / "distributed", "-B", "out",
                     f"-DCMAKE_PREFIX_PATH={self.folder}")
        self.succeed("cmake", "--build", "out")

    def test_every_layout(self):
        self.build()
        two = {"POCL_DEVICES": "pthread pthread"}
        self.agrees(0, DEVICES="2", RESTART="1", **two)
        self.agrees(0, STARPU_NCPU="2", STARPU_NOPENCL="0", STARPU_SCHED="ws",
                    STARPU_WORKERS_OPENCLID="7")
        self.agrees(1, CAP="1")  # 8 tiles, where the matrices have 15
        self.agrees(2, RESTART="1", **two)
        self.agrees(4, CAP="1")
        self.jobs_start_together()
        self.refuses("Raise the memory cap", 2, "work", CAP="1", TILE="256")
        self.refuses("signal 9", 2, "die")
        self.refuses("make different calls", 2, "leave")

    def test_a_program_of_release_1_1(self):
        name = "release_1_1.cpp"
        flags = self.succeed("pkg-config", "--cflags", "--libs",
                             "starpumpi-1.3", "ompi")
        self.succeed("g++", *FLAGS, "-w", "-DWITH_STARPU", self.frozen(name),
                     "-lOpenCL", *flags.split())
        self.check_as_released(name, self.succeed(
            "./a.out", STARPU_HOME=str(self.folder),
            OCL_ICD_VENDORS="/etc/OpenCL/vendors/pocl.icd"))

    def test_a_stage_never_ends_ahead_of_its_sends(self):
        """After a failure tasks take no time, which makes that likeliest."""
        self.build()
        done = self.launch(2, "--gtest_filter=progress*:*tile_function*",
                           "--gtest_repeat=150")
        self.assertEqual(done.stdout.count("[  PASSED  ]"), 2 * 150)
