"""Pickles, forks and missing devices, each in a process of its own."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import gaussian_process

import stan_math_gpu
from stan_math_gpu import GaussianProcessRegressor, Matrix

SAVED = Path(__file__).parents[1] / "saved"
TRY = """
def attempt():
    try:
        linalg.inv([[2.0]])
    except DeviceError as error:
        print(error, flush=True)
"""


def run(code, given=b"", **environment):
    start = "import os, pickle, sys\nfrom stan_math_gpu import *\n" + TRY
    return subprocess.run(
        [sys.executable, "-c", start + code], input=given, timeout=200,
        env={**os.environ, **environment}, stdout=subprocess.PIPE,
        check=True).stdout.decode()


def test_pickles_open_in_a_new_process():
    model = GaussianProcessRegressor(alpha=0.1).fit([[0], [1]], [1, 3])
    saved = pickle.dumps((Matrix([[1, 2], [3, 4]]).T[0], model))
    said = run("m, gp = pickle.load(sys.stdin.buffer)\n"
               "print(m @ m, gp.predict([[0.5]])[0])", saved)
    assert_allclose([*map(float, said.split())], [10, *model.predict([[0.5]])])


def test_format_1_opens():
    m, model = pickle.loads((SAVED / "format_1.pickle").read_bytes())
    assert_array_equal(m, [[1, 2, 3], [4, 5, 6]])
    assert m.dtype == "float32"
    assert_allclose(model.predict([[0.5]], return_std=True),
                    [[2.0685169588062386], [0.29541512394407554]])
    with pytest.raises(ValueError, match="Upgrade"):
        m.__setstate__({"format": 99})


def test_format_2_opens():
    """It has X = [[0], [1], [2]], and y = [1, 3, 2] or its classes."""
    mask, near, classes = pickle.loads(
        (SAVED / "format_2.pickle").read_bytes())
    assert np.asarray(mask).tolist() == [False, True, True]
    x, y = [[0], [1], [2]], np.array([1, 3, 2])
    theirs = gaussian_process.GaussianProcessRegressor(alpha=0.1).fit(x, y)
    assert near.neighbors == 2
    assert_allclose(near.predict([[0.5]]), theirs.predict([[0.5]]), 1e-4)
    theirs = gaussian_process.GaussianProcessClassifier().fit(x, y > 1)
    assert_allclose(classes.predict_proba(x), theirs.predict_proba(x), 1e-6)


def test_a_missing_driver(tmp_path):
    said = run("attempt()", OCL_ICD_VENDORS=str(tmp_path),
               OCL_ICD_FILENAMES="")
    assert "Install your GPU's driver" in said


def test_a_fork_before_and_after_use():
    fork = "if os.fork() == 0:\n attempt()\n os._exit(0)\nos.wait()\n"
    assert run(fork) == ""
    assert "start a new process" in run("attempt()\n" + fork)


def test_a_device_that_is_known_to_be_wrong():
    said = run("attempt()", RUSTICL_ENABLE="llvmpipe",
               OCL_ICD_VENDORS="/etc/OpenCL/vendors/rusticl.icd")
    assert "llvmpipe" in said and "gives wrong results" in said


def test_a_pickle_opens_without_a_device(tmp_path):
    said = run("m = pickle.load(sys.stdin.buffer)\n"
               "print(m.shape, m.dtype, pickle.loads(pickle.dumps(m)))",
               pickle.dumps(Matrix([1, 2], "f4")),
               OCL_ICD_VENDORS=str(tmp_path), OCL_ICD_FILENAMES="")
    assert said == "(2,) float32 Matrix([1., 2.], dtype=float32)\n"


def test_a_matrix_goes_to_a_forked_pool():
    said = run("import multiprocessing, numpy\n"
               "m = Matrix([[1, 2], [3, 4]])\n"
               "with multiprocessing.get_context('fork').Pool(1) as pool:\n"
               " print(pool.apply(numpy.trace, [m]))\n"
               " try: pool.apply(linalg.inv, [m])\n"
               " except DeviceError as error: print(error)")
    assert said.startswith("5.0") and "start a new process" in said


def test_the_stubs_and_cmdstans_files_ship():
    folder = Path(stan_math_gpu.__file__).parent
    assert (folder / "py.typed").exists() and (folder / "_core.pyi").exists()
    fragment = Path(stan_math_gpu.cmdstan_options()["MAKEFILES"])
    assert os.access(fragment.parent / "compile_model.sh", os.X_OK)
