"""Kernels under Oclgrind, and host code under the sanitizers."""

from harness import FLAGS, HERE, ROOT, Case, slow

EVERY_KERNEL = "test/unit/math/gpu/kernels/every_kernel_test"


class Checkers(Case):
    def under_oclgrind(self, tuning, *options):
        log = self.folder / "log"
        self.succeed("oclgrind", "--data-races", "--uniform-writes",
                     "--uninitialized", "--check-api", "--log", log,
                     ROOT / EVERY_KERNEL, *options, STAN_OPENCL_TUNING=tuning)
        self.assertFalse(log.read_text()[:3000])

    @slow
    def test_oclgrind_with_gpu_tuning(self):
        self.under_oclgrind("gpu", "--gtest_filter=*/0.*")  # double only

    @slow
    def test_oclgrind_with_cpu_tuning(self):
        self.under_oclgrind("cpu")

    @slow
    def test_oclgrind_with_minimal_tuning(self):
        self.under_oclgrind("minimal")

    def sanitized(self, kinds, **options):
        self.succeed("g++", *FLAGS, f"-fsanitize={kinds}", "-pthread",
                     "-fno-sanitize-recover=all", HERE / "sanitized.cpp",
                     "-lOpenCL")
        self.succeed("./a.out", STAN_OPENCL_TUNING="minimal", **options)

    def test_address_and_undefined_behaviour(self):
        # Drivers keep memory to the end; the test driver counts our objects.
        # PoCL's compiler replaces the signal stack that ASan would free.
        self.sanitized("address,undefined",
                       ASAN_OPTIONS="detect_leaks=0:use_sigaltstack=0")

    def test_threads(self):
        self.sanitized("thread",
                       TSAN_OPTIONS="ignore_noninstrumented_modules=1")

    def test_the_hosts_limits(self):
        self.succeed("g++", *FLAGS, HERE / "host_limits.cpp", "-lOpenCL")
        pocl = {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd",
                "POCL_KERNEL_CACHE": "0"}
        for kib in range(300000, 600001, 50000):
            said = self.succeed(
                "sh", "-c", f"ulimit -v {kib}; timeout 60 ./a.out", **pocl)
            self.assertRegex(said, "trace is 5|ulimit -v")
        self.assertIn("the program is ending",
                      self.succeed("./a.out", "late", **pocl))
        self.assertIn("point HOME or POCL_CACHE_DIR", self.succeed(
            "env", "-u", "POCL_CACHE_DIR", "./a.out", HOME="/proc/none",
            XDG_CACHE_HOME="", **pocl))
