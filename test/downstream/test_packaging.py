"""Each way to get the library into a project outside the checkout."""

import filecmp
import os
import shutil

from harness import HERE, ROOT, Case, slow


@slow
class Packaging(Case):
    def build_client(self, *settings):
        shutil.copytree(HERE / "cmake", self.folder / "project")
        self.succeed("cmake", "-S", "project", "-B", "out", *settings)
        built = self.succeed("cmake", "--build", "out")
        self.assertEqual(built.count("Building CXX"), 1)
        return self.succeed("out/client")

    def installed_and_moved(self):
        self.succeed("make", "install", f"PREFIX={self.folder}/one", cwd=ROOT)
        return (self.folder / "one").rename(self.folder / "moved")

    def test_make_and_cmake_install_the_same(self):
        prefix = self.installed_and_moved()
        self.succeed("cmake", "-S", ROOT, "-B", "out")
        self.succeed("cmake", "--install", "out", "--prefix", "two")
        ours, theirs = ({p.relative_to(top) for p in top.rglob("*.*")}
                        for top in (prefix, self.folder / "two"))
        self.assertEqual(ours, theirs)
        for name in ours:
            self.assertTrue(
                filecmp.cmp(prefix / name, self.folder / "two" / name), name)
        for top in (prefix, self.folder / "two"):
            for script in top.rglob("*.sh"):
                self.assertTrue(os.access(script, os.X_OK), script)

    def test_find_package(self):
        self.assertIn("on the device", self.build_client(
            "-DHOW=find_package",
            f"-DCMAKE_PREFIX_PATH={self.installed_and_moved()}"))

    def test_find_package_without_opencl(self):
        self.assertIn("on the host", self.build_client(
            "-DHOW=find_package", "-DSTAN_OPENCL=OFF",
            f"-DCMAKE_PREFIX_PATH={self.installed_and_moved()}"))
        self.assertNotIn("OpenCL", self.succeed("ldd", "out/client"))

    def test_add_subdirectory_of_the_archive(self):
        self.assertIn("on the device", self.build_client(
            "-DHOW=add_subdirectory", f"-DFROM={self.copy_of_project()}"))

    def test_fetch_content(self):
        source = self.copy_of_project()
        for words in (["init", "-b", "main"], ["add", "."],
                      ["-c", "user.name=test", "-c", "user.email=test",
                       "commit", "-m", "Release"]):
            self.succeed("git", *words, cwd=source)
        self.assertIn("on the device", self.build_client(
            "-DHOW=FetchContent", f"-DFROM=file://{source}"))

    def test_pkg_config(self):
        flags = self.succeed(
            "pkg-config", "--cflags", "--libs", "stan-math-gpu",
            PKG_CONFIG_PATH=f"{self.installed_and_moved()}/share/pkgconfig")
        self.succeed("g++", HERE / "cmake/client.cpp", *flags.split())
        self.assertIn("on the device", self.succeed("./a.out"))
