"""The R package and the Python module."""

import shutil

from harness import FLAGS, HERE, ROOT, Case

PYTHON = "/usr/bin/python3"  # the one that Debian's packages are for


class Clients(Case):
    def test_r_package(self):
        self.succeed("make", "install", f"PREFIX={self.folder}", cwd=ROOT)
        shutil.copytree(HERE / "r/gpulinalg", self.folder / "source")
        (self.folder / "Makevars").write_text("CXX17FLAGS = -O0 -w\n")
        self.succeed("R", "CMD", "INSTALL", "--library=.", "source",
                     PKG_CONFIG_PATH=f"{self.folder}/share/pkgconfig",
                     R_MAKEVARS_USER=f"{self.folder}/Makevars")
        self.succeed("Rscript", HERE / "r/check.R", R_LIBS=str(self.folder))

    def test_python_module(self):
        includes = self.succeed(PYTHON + "-config", "--includes").split()
        self.succeed("g++", *FLAGS, *includes, "-shared", "-fPIC",
                     HERE / "python/gpulinalg.cpp", "-o", "gpulinalg.so",
                     "-lOpenCL")
        self.succeed(PYTHON, HERE / "python/test_module.py",
                     PYTHONPATH=str(self.folder))
