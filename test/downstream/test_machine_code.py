"""NVIDIA's kernels, compiled to machine code without a GPU."""

import re
import shutil

from harness import FLAGS, ROOT, Case

LIBCLC = "/usr/lib/clc/nvptx64--nvidiacl.bc"
PTXAS = shutil.which("ptxas") or ROOT / "build/ptxas/bin/ptxas"


class MachineCode(Case):
    def compile_kernels(self, capability, target, most_local_bytes):
        self.succeed("g++", *FLAGS, ROOT / "tools/write_nvidia_kernels.cpp",
                     "-lOpenCL")
        self.succeed("./a.out")
        local_bytes = {}
        for source in self.folder.glob(f"{capability}_*.cl"):
            self.succeed(
                "clang-19", "-cl-std=CL1.2", "-O3", "-w", "-S", source,
                "--target=nvptx64-nvidia-nvcl", f"-march={target}", "-Xclang",
                "-target-feature", "-Xclang", "+ptx80", "-Xclang",
                "-mlink-builtin-bitcode", "-Xclang", LIBCLC, "-o", "k.ptx")
            report = self.succeed(PTXAS, "-v", f"-arch={target}", "k.ptx")
            local_bytes[source.stem] = int(
                re.search(r"(\d+) bytes smem", report).group(1))
        self.assertEqual(
            {name.split("_")[2] for name in local_bytes},
            {"probe", "gemm", "potrf", "trsm", "trsv", "getrf"})
        largest = max(local_bytes, key=local_bytes.get)
        self.assertIn("probe", largest, "the probe must need the most")
        self.assertLessEqual(local_bytes[largest], most_local_bytes)

    def test_sm_90a(self):
        self.compile_kernels(90, "sm_90a", 227 << 10)

    def test_sm_80(self):
        self.compile_kernels(80, "sm_80", 48 << 10)
