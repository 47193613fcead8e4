"""Builds gp.stan with cmdstanpy, loads it again, and fits it."""

import importlib
import os

cmdstanpy = importlib.import_module("cmdstanpy")
built = cmdstanpy.CmdStanModel(stan_file="gp.stan", cpp_options={"O": 0})
modified = os.path.getmtime(built.exe_file)
model = cmdstanpy.CmdStanModel(stan_file="gp.stan")
assert os.path.getmtime(model.exe_file) == modified
fit = model.optimize({"N": 3, "x": [0, 1, 3], "y": [0.5, 0.1, -1]}, seed=1,
                     show_console=True)
assert fit.optimized_params_dict["rho"] > 0
