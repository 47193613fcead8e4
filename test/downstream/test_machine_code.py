"""NVIDIA's kernels, compiled to machine code without a GPU."""

import re

from harness import FLAGS, ROOT, Case, slow

LIBCLC = "/usr/lib/clc/nvptx64--nvidiacl.bc"
ROUTINES = {"probe", "potrf", "trsm", "trsv", "getrf", "sytd2", "sb2st",
            "inverse"}


class MachineCode(Case):
    def setUp(self):
        super().setUp()
        self.succeed("g++", *FLAGS, ROOT / "tools/write_nvidia_kernels.cpp",
                     "-lOpenCL")
        self.succeed("./a.out")

    def write_ptx(self, source, target):
        self.succeed(
            "clang-19", "-cl-std=CL1.2", "-O3", "-w", "-S", source,
            "--target=nvptx64-nvidia-nvcl", f"-march={target}",
            "-Xclang", "-target-feature", "-Xclang", "+ptx80", "-Xclang",
            "-mlink-builtin-bitcode", "-Xclang", LIBCLC, "-o", "k.ptx")
        return self.folder / "k.ptx"

    def compile_kernels(self, variant, targets, most_local_bytes=48 << 10):
        """Gives the routines' names. The PTX is for the first target."""
        version = 12 if "sm_70" in targets else 13
        ptxas = ROOT / f"build/ptxas-{version}/bin/ptxas"
        local_bytes = {}
        for source in self.folder.glob(f"{variant}_*.cl"):
            self.write_ptx(source, targets[0])
            for target in targets:
                report = self.succeed(ptxas, "-v", f"-arch={target}", "k.ptx")
                if "fma" in variant:
                    self.assertIn(" 0 bytes spill stores", report, source)
            local_bytes[source.stem] = sum(
                map(int, re.findall(r"(\d+) bytes smem", report)))
        largest = max(local_bytes, key=local_bytes.get)
        self.assertIn("probe", largest, "the probe must need the most")
        self.assertLessEqual(local_bytes[largest], most_local_bytes)
        return {name.split("_")[2] for name in local_bytes}

    def test_tensor_cores(self):
        for routines in (
                self.compile_kernels("tensor90", ["sm_90a"], 227 << 10),
                self.compile_kernels("tensor80", ["sm_80"])):
            self.assertEqual(routines, ROUTINES | {"gemm"})
        self.check_int8("bytes80", ["sm_80", "sm_89", "sm_120"], 48 << 10)
        self.check_int8("bytes90", ["sm_90a"], 227 << 10)

    def check_int8(self, variant, targets, most_local_bytes):
        """Nothing spills, and fp64 serves only to write the result."""
        sources = list(self.folder.glob(f"{variant}_*.cl"))
        self.assertEqual(len(sources), 5)
        for source in sources:
            ptx = self.write_ptx(source, targets[0])
            ptx.write_text(ptx.read_text().replace("//sm_90a ", ""))
            if "rebuild" not in source.name:
                self.assertNotRegex(ptx.read_text(),
                                    r"\s(?!ld|st|mov)[\w.]+\.f64")
            for target in targets:
                report = self.succeed(ROOT / "build/ptxas-13/bin/ptxas", "-v",
                                      f"-arch={target}", ptx)
                self.assertIn(" 0 bytes spill stores", report, source)
                self.assertNotIn("Performance Loss", report)
                for size in re.findall(r"(\d+) bytes smem", report):
                    self.assertLess(int(size), most_local_bytes)

    @slow
    def test_multiply_adds(self):
        self.assertEqual(
            self.compile_kernels("fma90-float", ["sm_90a"], 227 << 10),
            ROUTINES | {"gemm"})
        for real in ("double", "float"):
            for variant, targets in (("fma70", ["sm_70", "sm_75"]),
                                     ("fma80", ["sm_86", "sm_89"])):
                self.assertEqual(
                    self.compile_kernels(f"{variant}-{real}", targets),
                    ROUTINES)
