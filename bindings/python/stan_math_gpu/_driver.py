"""The driver of the extra `cpu`, for a machine that has none."""

import os
from importlib import util
from pathlib import Path

SETTINGS = "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH"


def offer_cpu_driver() -> None:
    """The loader reads the environment, which Stan models inherit too."""
    if any(name in os.environ for name in SETTINGS) or any(
            Path("/etc/OpenCL/vendors").glob("*.icd")):
        return
    package = util.find_spec("pocl_binary_distribution")
    if package and package.origin:
        packages = Path(package.origin).parents[1]
        driver, = packages.glob("pyopencl/.libs/libpocl*.so")
        os.environ["OCL_ICD_VENDORS"] = str(driver)
        os.environ["PATH"] = os.pathsep.join(
            [*os.get_exec_path(), str(Path(__file__).parent / "linker")])
