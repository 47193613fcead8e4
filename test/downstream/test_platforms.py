"""Other compilers, standards, neighbours and ways of linking."""

import unittest
from pathlib import Path

from harness import EIGEN, FLAGS, HERE, ROOT, Case, slow

EXAMPLE = ROOT / "doc/examples/mauna_loa.cpp"
CUDA = Path("/usr/local/cuda/include")


class Platforms(Case):
    def test_one_context_across_files_and_libraries(self):
        source = HERE / "linking"
        for compiler in ("g++", "clang++"):
            self.succeed(compiler, *FLAGS, "-shared", "-fPIC", "-o",
                         "libpart.so", "-DNAME=context_in_library",
                         source / "part.cpp", "-lOpenCL")
            self.succeed(compiler, source / "unload.cpp", "-ldl")
            self.succeed("./a.out", POCL_KERNEL_CACHE="0")
        self.succeed("g++", *FLAGS, source / "other_settings.cpp",
                     source / "main.cpp", source / "part.cpp", "./libpart.so",
                     "-lOpenCL")
        self.succeed("./a.out")

    def test_a_program_of_release_1_0(self):
        self.succeed("g++", *FLAGS, self.frozen("release_1_0.cpp"), "-lOpenCL")
        self.succeed("./a.out")

    def test_a_program_of_release_1_1(self):
        name = "release_1_1.cpp"
        self.succeed("g++", *FLAGS, self.frozen(name), "-lOpenCL")
        self.check_as_released(name, self.succeed("./a.out"), {"distributed"})

    @slow
    def test_compiler_flags_and_eigen_settings(self):
        for flags in (["-DEIGEN_DEFAULT_TO_ROW_MAJOR", "-DNDEBUG"],
                      ["-O2", "-ffast-math"],
                      ["-DEIGEN_DEFAULT_DENSE_INDEX_TYPE=int"]):
            self.succeed("g++", *FLAGS, "-Wno-maybe-uninitialized", *flags,
                         HERE / "settings.cpp", "-lOpenCL")
            self.succeed("./a.out")

    def test_misused_formulas_get_short_messages(self):
        for line, message in (
                ("A.array() + F.array()", "cannot mix double and float"),
                ("A = F.array() * 2", "cannot mix double and float"),
                ("A.array() * A", "use A.array()")):
            (self.folder / "misuse.cpp").write_text(
                "#include <stan/math/gpu.hpp>\n"
                "stan::math::matrix_gpu A; stan::math::matrix_gpu_f F;\n"
                f"void f() {{ {line}; }}\n")
            said = self.attempt("g++", *FLAGS, "-fsyntax-only",
                                "misuse.cpp").stdout
            self.assertIn(message, said)
            self.assertEqual(said.count("error:"), 1, said)
            self.assertLess(len(said.splitlines()), 15, said)

    @slow
    def test_mingw_beside_windows_h(self):
        # Only this of the host's headers may be seen by the cross compiler.
        (self.folder / "CL").symlink_to("/usr/include/CL")
        self.succeed("x86_64-w64-mingw32-g++-posix", *FLAGS, "-isystem", ".",
                     "-include", "windows.h", "-Wa,-mbig-obj", "-c", EXAMPLE)

    def test_beside_min_and_max_macros(self):
        # MinGW leaves these two out of <windows.h>; MSVC does not.
        headers = "".join(
            f"#include <{name}>\n" for name in
            "algorithm array atomic charconv cmath exception functional locale"
            " map memory mutex optional set sstream thread tuple vector"
            " unordered_map future queue random numeric"
            " Eigen/Dense stan/math/gpu/runtime/opencl.hpp".split())
        (self.folder / "macros.cpp").write_text(
            headers + "#define min(a, b) !\n#define max(a, b) !\n"
            "#define near\n#define far\n#define small char\n"
            "#include <stan/math/gpu.hpp>\n")
        self.succeed("g++", *FLAGS, "-fsyntax-only", "macros.cpp")

    def test_clang_and_cxx20(self):
        tests = ROOT / "test/unit/math/gpu"
        for compiler, standard, source in [
                ("clang++", "c++17", tests / "ad/adjoints_test.cpp"),
                ("clang++", "c++20", EXAMPLE), ("g++", "c++20", EXAMPLE)]:
            self.succeed(compiler, *FLAGS, f"-std={standard}",
                         "-fsyntax-only", source)

    @unittest.skipUnless((CUDA / "cuda_runtime.h").exists(), "no CUDA here")
    def test_beside_cuda(self):
        self.succeed("g++", *FLAGS, "-isystem", CUDA, "-include",
                     "cuda_runtime.h", "-include", "cublas_v2.h",
                     "-fsyntax-only", EXAMPLE)

    def test_no_opencl_header_without_the_switch(self):
        included = self.succeed("g++", "-std=c++17", f"-I{ROOT}", f"-I{EIGEN}",
                                "-M", ROOT / "stan/math/gpu.hpp")
        self.assertNotIn("CL/", included)
