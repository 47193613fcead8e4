"""Compiles and runs the examples, and every C++ sample in the manual."""

import re

from harness import FLAGS, ROOT, Case, samples

PAGES = [ROOT / "README.md", *sorted((ROOT / "doc").glob("*.md"))]


class Manual(Case):
    def example(self, name, *arguments):
        self.succeed("g++", *FLAGS, ROOT / f"doc/examples/{name}.cpp",
                     "-lOpenCL")
        return self.succeed(self.folder / "a.out", *arguments, cwd=ROOT)

    def test_co2(self):
        self.assertIn("log likelihood: 1369.187180", self.example("co2"))

    def test_own_kernel(self):
        self.assertEqual(len(self.example("own_kernel").split()), 15)

    def report(self, name, *arguments):
        """The numbers of each line that an example prints, by its label."""
        lines = (line.split(":")
                 for line in self.example(name, *arguments).splitlines())
        return {label: [*map(float, rest.split())] for label, rest in lines}

    def test_irls(self):
        report = self.report("irls")
        for found, truth in zip(report["estimates"], (1, -0.5, 0.25, 0)):
            self.assertAlmostEqual(found, truth, delta=0.03)
        self.assertLess(report["gradient's norm"][0], 1e-8)
        self.assertLess(report["bytes moved"][0], 1000)

    def test_multilevel(self):
        report = self.report("multilevel")
        for found, truth in zip(report["slopes"], (1, -0.5, 0), strict=True):
            self.assertAlmostEqual(found, truth, delta=0.06)
        self.assertAlmostEqual(report["spread"][0], 0.8, delta=0.15)
        self.assertGreater(report["accepted"][0], 0.6)

    def test_laplace(self):
        plot = self.folder / "plot.svg"
        report = self.report("laplace", plot)
        early, late = report["explosions a year, at the start and the end"]
        self.assertTrue(2.5 < early < 4 and 0.2 < late < 0.8, report)
        self.assertEqual(plot.read_text().count("<circle"), 112)

    def test_field(self):
        plot = self.folder / "map.svg"
        report = self.example("field", 5000, plot)
        estimates = re.findall(r"([\d.]+) \(true ([\d.]+)\)", report)
        self.assertEqual(len(estimates), 3)
        for found, truth in estimates:
            self.assertAlmostEqual(float(found) / float(truth), 1, delta=0.15)
        self.assertEqual(plot.read_text().count("<rect"), 150 * 150)

    def test_mauna_loa(self):
        plot = self.folder / "plot.svg"
        report = self.example("mauna_loa", "doc/examples/co2_weekly.csv", plot)
        forecast = re.search(r"for 2020: ([\d.]+) \+- ([\d.]+)", report)
        self.assertTrue(380 < float(forecast.group(1)) < 420, report)
        self.assertIn("<polygon", plot.read_text())

    def test_the_readmes_program_with_its_compile_line(self):
        readme = PAGES[0]
        (self.folder / "main.cpp").write_text(samples(readme, "cpp")[0])
        (self.folder / "stan-math-gpu").symlink_to(ROOT)
        line = re.search(r"^g\+\+ .*", readme.read_text(), re.MULTILINE)
        self.succeed("sh", "-c", line.group())
        self.assertIn("2 0\n1 3", self.succeed("./a.out"))

    def test_the_manuals_samples(self):
        """The samples of a page continue one another."""
        blocks = ["{\n" + "".join(samples(p, "cpp")) + "}\n"
                  for p in PAGES[1:]]
        (self.folder / "main.cpp").write_text(
            "#include <iostream>\n#include <thread>\n"
            "#include <stan/math/gpu.hpp>\n"
            "using namespace stan::math;\n"
            "int main() {\n" + "".join(blocks) + "}\n")
        self.succeed("g++", *FLAGS, "main.cpp", "-lOpenCL")
        self.assertIn("not positive definite", self.succeed("./a.out"))

    def test_other_samples_are_parts_of_tested_files(self):
        tested = "".join(
            path.read_text() for pattern in ("*.stan", "CMakeLists.txt")
            for top in ("doc", "test") for path in (ROOT / top).rglob(pattern))
        for page in PAGES:
            for sample in samples(page, "(?:stan|cmake)"):
                for line in sample.splitlines():
                    self.assertIn(line.strip(), tested)

    def test_links(self):
        for page in [*PAGES, ROOT / "CHANGELOG.md"]:
            prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
            for target in re.findall(r"\]\(([^)#:]+)[)#]", prose):
                self.assertTrue((page.parent / target).exists(), target)

    def test_doxygen_has_no_warnings(self):
        self.assertNotIn("warning", self.succeed("make", "doxygen", cwd=ROOT))
