"""The makefile, the runner, the installer and the doctor."""

import shutil

from harness import ROOT, Case

TEST = "test/unit/math/prim/scal/err/system_error_test"


class Build(Case):
    def commands(self, *variables):
        return self.succeed("make", "-nB", TEST, *variables, cwd=ROOT)

    def test_the_switch(self):
        for off in ("", "false", "0", "No", "OFF"):
            self.assertNotRegex(self.commands(f"STAN_OPENCL={off}"),
                                "OpenCL|OPENCL")
        for on in ("true", "1", "Yes", "ON"):
            self.assertTrue(
                self.commands(f"STAN_OPENCL={on}", "LDLIBS=-lm").strip()
                .endswith("-lm -lOpenCL"))
        for bad in ("maybe", "true false"):
            refused = self.attempt("make", f"STAN_OPENCL={bad}", cwd=ROOT)
            self.assertIn(f'STAN_OPENCL is "{bad}"', refused.stdout)

    def test_variables_reach_the_compiler(self):
        self.assertNotIn("_ID", self.commands("STAN_OPENCL=1"))
        commands = self.commands("STAN_OPENCL=1", "OPENCL_DEVICE_ID=2",
                                 "EIGEN=/e", "BOOST=/b", "OPENCL=/o")
        self.assertIn("-DOPENCL_DEVICE_ID=2", commands)
        self.assertIn("-isystem /e -isystem /b -isystem /o", commands)

    def test_a_changed_flag_rebuilds(self):
        project = self.copy_of_project()
        (project / "doc/examples/flag.cpp").write_text(
            "int main() { return CODE; }\n")
        for code, compiles in [(3, True), (3, False), (4, True), (3, False)]:
            output = self.succeed("make", "doc/examples/flag",
                                  f"CXXFLAGS=-DCODE={code}", cwd=project)
            self.assertEqual(" -c " in output, compiles)
            self.assertEqual(
                self.attempt(project / "doc/examples/flag").returncode, code)

    def test_the_runner_counts_every_kind_of_failure(self):
        project = self.copy_of_project()
        for name in ("test/unit", "test/support"):
            shutil.rmtree(project / name)
            (project / name).mkdir()
        for name, text in {
                "good": 'std::puts("[       OK ] a.b (0 ms)\\n[  PASSED  ]");',
                "crash": "__builtin_trap();", "silent": "",
                "broken": "?"}.items():
            (project / f"test/unit/{name}_test.cpp").write_text(
                f"#include <cstdio>\nint main() {{ {text} }}\n")
        (project / "test/unit/device_test.cpp").write_text(
            "#ifdef STAN_OPENCL\n#endif\n")
        for words, code, ending in [
                ([], 1, "STAN_OPENCL=true to run them.\n1 passed, 3 failed\n"),
                (["-f", "good"], 0, "1 passed, 0 failed\n"),
                (["-f", "absent"], 1, "No test ran.\n0 passed, 0 failed\n")]:
            done = self.attempt("./runTests.py", "test/unit", *words,
                                cwd=project)
            self.assertEqual(done.returncode, code, done.stdout)
            self.assertTrue(done.stdout.endswith(ending), done.stdout)

    def test_the_installer(self):
        self.assertEqual(self.succeed(ROOT / "lib/install.sh"), "")
        for tool in ("awk", "dirname", "id", "uname"):
            (self.folder / tool).symlink_to(shutil.which(tool))
        elsewhere = self.attempt(ROOT / "lib/install.sh",
                                 PATH=str(self.folder))
        self.assertEqual(elsewhere.returncode, 1)
        self.assertIn("libeigen3-dev", elsewhere.stdout)

    def test_the_doctor(self):
        project = self.copy_of_project()
        doctor = ["make", "doctor", "O=0"]
        report = self.succeed(*doctor, cwd=project)
        for part in ("Platform 0", "In use: ", "passed", "GFLOP/s"):
            self.assertIn(part, report)
        sick = self.attempt(*doctor, cwd=project, OCL_ICD_FILENAMES="",
                            OCL_ICD_VENDORS=str(self.folder))
        self.assertNotEqual(sick.returncode, 0)
        self.assertIn("no OpenCL driver was found. Install", sick.stdout)
