"""Run by test_clients.py, beside the built module."""

import sys
import threading
import time
import unittest

import gpulinalg
import numpy as np

A = np.random.default_rng(1).normal(size=(70, 70))
S = A @ A.T + np.eye(70)


class Module(unittest.TestCase):
    def test_matches_numpy(self):
        for found, wanted in [
                (gpulinalg.cholesky(S), np.linalg.cholesky(S)),
                (gpulinalg.solve(A, S), np.linalg.solve(A, S)),
                (gpulinalg.multiply(A[::2], S.T), A[::2] @ S.T)]:
            np.testing.assert_allclose(found, wanted, rtol=1e-9, atol=1e-9)

    def test_raises(self):
        with self.assertRaisesRegex(ValueError, "not positive definite"):
            gpulinalg.cholesky(-S)

    def test_releases_the_gil(self):
        # With switching off, the other thread runs only if the GIL is let go.
        ticks = []
        done = threading.Event()

        def tick():
            while not done.is_set():
                ticks.append(1)
                time.sleep(0.0001)

        big = np.asfortranarray(np.eye(600))
        sys.setswitchinterval(1000)
        other = threading.Thread(target=tick)
        other.start()
        before = len(ticks)
        gpulinalg.cholesky(big)
        during = len(ticks) - before
        done.set()
        other.join()
        self.assertGreater(during, 0)


if __name__ == "__main__":
    unittest.main()
