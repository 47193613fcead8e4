"""The Python and R packages, installed outside the checkout."""

import re
import sys

from harness import HERE, ROOT, Case, samples, slow

LINKING_TO = {
    "DESCRIPTION": "Package: client\nVersion: 1.0\nImports: Rcpp\n"
                   "LinkingTo: Rcpp, RcppEigen, stanmathgpu\n",
    "NAMESPACE": "useDynLib(client)\nimport(Rcpp)\n",
    "src/Makevars": "CXX_STD = CXX17\nPKG_CPPFLAGS = -DSTAN_OPENCL\n"
                    "PKG_LIBS = -lOpenCL\n",
    "src/client.cpp": "#include <stan/math/gpu/matrix_gpu.hpp>\n"
                      'extern "C" void root(double* x) {\n'
                      "  const auto A = stan::math::identity(2) * *x;\n"
                      "  *x = cholesky_decompose(A)(1, 1);\n}\n"}

FILLING_WITH_GARBAGE = """library(stanmathgpu)
a <- gpu_matrix(matrix(1, 2048, 2048))
live <- lapply(1:10, function(i) a + i)
for (i in 1:40) b <- a + i
stopifnot(sum(b) == 41 * 2048^2)
more <- try(lapply(1:10, function(i) a + i))
stopifnot(grepl("out of memory", more))"""


class Clients(Case):
    def test_the_versions_agree(self):
        config = (ROOT / "stan/math/gpu/support/config.hpp").read_text()
        version = ".".join(re.findall(r"define \w+_VERSION_\w+ (\d+)", config))
        for file, line in (("pyproject.toml", f'version = "{version}"\n'),
                           ("bindings/r/DESCRIPTION", f"Version: {version}\n"),
                           ("CHANGELOG.md", f"## {version}\n")):
            self.assertIn(line, (ROOT / file).read_text())

    def environment(self, name, *packages):
        self.succeed(sys.executable, "-m", "venv", name)
        self.succeed(f"{name}/bin/pip", "install", "--no-compile", *packages)

    def test_python_package(self):
        source = self.copy_of_project()
        for command in ("init", "add .", "commit -m all"):
            self.succeed("git", "-c", "user.name=test", "-c", "user.email=",
                         *command.split(), cwd=source)
        self.environment("two", "numpy>=2", "scikit-learn", "pandas",
                         "pytest")
        self.succeed("two/bin/pip", "wheel", "--no-deps",
                     f"git+file://{source}", SKBUILD_CMAKE_BUILD_TYPE="None")
        wheel = next(self.folder.glob("*.whl"))
        self.succeed("two/bin/pip", "install", wheel)
        self.environment("one", "numpy<2", "pytest", wheel)
        pytest = "-q", "-p", "no:cacheprovider"
        self.succeed("two/bin/pytest", *pytest, HERE / "python")
        self.succeed("one/bin/pytest", *pytest, HERE / "python/test_linalg.py")
        self.succeed("two/bin/python", "-c",
                     "".join(samples(ROOT / "doc/python.md", "python")))
        name = "release_1_1.py"
        self.check_as_released(
            name, self.succeed("two/bin/python", self.frozen(name)))

    @slow
    def test_jax_and_pytorch(self):
        self.environment("both", "numpyro", "torch", "pytest",
                         self.copy_of_project())
        said = self.succeed("both/bin/pytest", "-p", "no:cacheprovider",
                            HERE / "python/test_gradients.py")
        self.assertNotIn("skipped", said)
        for name, truth in (("numpyro_gp", 0.2), ("torch_features", 0.1)):
            said = self.succeed("both/bin/python",
                                ROOT / f"doc/examples/{name}.py")
            self.assertAlmostEqual(float(said.split("sigma:")[1].split()[0]),
                                   truth, delta=0.03)

    def test_source_installs_name_what_is_missing(self):
        for flag, package in (
                ("CMAKE_CXX_COMPILER=NOTFOUND", "g++ libeigen3-dev"),
                ("CMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON", "libeigen3-dev")):
            said = self.attempt("cmake", "-S", ROOT / "bindings/python",
                                "-B", flag[:9], f"-D{flag}").stdout
            self.assertIn(f"sudo apt-get install {package}", said)
        (self.folder / "Makevars").write_text("CPPFLAGS = -nostdinc\n")
        said = self.attempt(
            ROOT / "bindings/r/configure", R_MAKEVARS_USER="Makevars",
            R_HOME=self.succeed("R", "RHOME").strip()).stdout
        self.assertRegex(said, "CL/opencl.hpp.*\n.* opencl-clhpp-headers\n")

    def check_r_package(self, *launcher, vignette=False):
        """Gives the settings that find the installed package."""
        (self.folder / "Makevars").write_text(
            "CXX17FLAGS = -O0 -U_FORTIFY_SOURCE\n")
        # With a repository of its own, the check needs no network.
        (self.folder / "src/contrib").mkdir(parents=True)
        (self.folder / "src/contrib/PACKAGES").touch()
        (self.folder / "web/packages").mkdir(parents=True)
        self.succeed("Rscript", "-e", "saveRDS(data.frame(Package = 'none', "
                     "Maintainer = 'none'), 'web/packages/packages.rds')")
        (self.folder / ".Rprofile").write_text(
            f"options(repos = c(CRAN = 'file://{self.folder}'))\n")
        settings = {"R_MAKEVARS_USER": f"{self.folder}/Makevars",
                    "R_LIBS": f"{self.folder}/stanmathgpu.Rcheck",
                    "R_USER_CACHE_DIR": str(self.folder),
                    "_R_CHECK_CRAN_INCOMING_REMOTE_": "false",
                    "_R_CHECK_FORCE_SUGGESTS_": str(vignette),
                    "_R_CHECK_SYSTEM_CLOCK_": "false"}
        self.succeed(*launcher, "make", "r-package", f"VIGNETTE={vignette}",
                     f"DIST_FOLDER={self.folder}", cwd=ROOT, **settings)
        said = self.succeed(
            *launcher, "R", "CMD", "check", "--no-manual",
            "--as-cran" if vignette else "--ignore-vignettes",
            next(self.folder.glob("*.tar.gz")), **settings)
        self.assertNotIn("warning", said.lower())
        built = self.folder / "stanmathgpu.Rcheck/00install.out"
        self.assertNotIn("warning", built.read_text().lower())
        return settings

    @slow
    def test_r_package_as_cran(self):
        prefix = ROOT / "build/brms"
        self.check_r_package("micromamba", "run", "-p", prefix, "env",
                             f"CMDSTAN={prefix}/bin/cmdstan", vignette=True)
        installed = self.folder / "stanmathgpu.Rcheck/stanmathgpu"
        page = (installed / "doc/stanmathgpu.html").read_text()
        self.assertRegex(page, r"## MinorityYes +-[23]\.\d+")
        self.assertRegex(page, r"## 0\.[678]\d+ 0\.9\d+")

    def test_r_package(self):
        settings = self.check_r_package()
        self.succeed("Rscript", HERE / "r_processes.R", HERE / "saved",
                     **settings)
        self.succeed("Rscript", "-e", "".join(samples(ROOT / "doc/r.md", "r")),
                     **settings)
        name = "release_1_1.R"
        self.check_as_released(
            name, self.succeed("Rscript", self.frozen(name), **settings))

        self.succeed("g++", "-shared", "-fPIC", HERE / "small_device.cpp")
        self.succeed("Rscript", "-e", FILLING_WITH_GARBAGE, **settings,
                     LD_PRELOAD=str(self.folder / "a.out"))

        (self.folder / "client/src").mkdir(parents=True)
        for name, text in LINKING_TO.items():
            (self.folder / "client" / name).write_text(text)
        self.succeed("R", "CMD", "INSTALL", "client", **settings)
        self.succeed("Rscript", "-e",
                     "library(client); stopifnot(.C('root', 9)[[1]] == 3)",
                     **settings)
