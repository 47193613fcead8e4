#!/usr/bin/env python3
"""Compiles one of the NVIDIA back end's kernels for this CPU.

    compile.py FILE.cl

FILE.so gets `run_item`, and `is_buffer` with a 1 or 0 for each parameter.
"""

import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
PTX = HERE.parents[1] / "stan/math/gpu/backend/nvidia/ptx"
CLANG = ["clang-19", "-xcl", "-cl-std=CL1.2", "-cl-no-stdinc", "-w",
         "-include", "opencl-c-base.h"]


def main(path: Path) -> None:
    source = path.read_text()
    for file in PTX.iterdir():
        source = source.replace(file.read_text().split("=====")[1][1:-1], "")
    start = source.index("#define KERNEL")
    source = (source[:start] + (HERE / "instructions.cl").read_text()
              + source[start:])
    source = subprocess.check_output([*CLANG, "-E", "-P", "-"], input=source,
                                     text=True)
    name, parameters = re.findall(
        r"reqd_work_group_size.*? void (\w+)\((.*?)\)", source, re.DOTALL)[-1]
    types = [re.sub(r"\w+\s*$", "", p) for p in parameters.split(",")]
    arguments = ", ".join(f"*({t}*)a[{i}]" for i, t in enumerate(types))
    kinds = "".join(str(int("*" in t)) for t in types)
    source += (f"void run_item(void** a) {{ {name}({arguments}); }}\n"
               f'__constant char is_buffer[] = "{kinds}";\n')
    subprocess.run(
        [*CLANG[:-2], "-O1", "-mfma", "-fPIC", "-shared", "-nostdlib",
         "-fno-unroll-loops", "-fsanitize=alignment,array-bounds",
         "-fsanitize-trap=all", "-", "-o", path.with_suffix(".so")],
        input=source, text=True, check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
