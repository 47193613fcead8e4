"""What a user of cmdstanpy sees, whose models were first built plain."""

import importlib
import json
import os
from pathlib import Path

cmdstanpy = importlib.import_module("cmdstanpy")
package = importlib.import_module("stan_math_gpu")
QUICK = {"TARGET_ARCH": "-O0"}
FIT = {"data": json.loads(Path("data.json").read_text()), "chains": 1,
       "iter_warmup": 30, "iter_sampling": 30, "seed": 1,
       "show_progress": False}

plain = cmdstanpy.CmdStanModel(stan_file="marginal.stan", cpp_options=QUICK)
assert "STAN_MATH_GPU" not in plain.exe_info()
options = package.cmdstan_options(**QUICK)
model = cmdstanpy.CmdStanModel(stan_file="marginal.stan", cpp_options=options)
assert model.exe_info()["STAN_MATH_GPU"] == "true"
built = os.path.getmtime(model.exe_file)
model = cmdstanpy.CmdStanModel(stan_file="marginal.stan", cpp_options=options)
assert os.path.getmtime(model.exe_file) == built

print("== small", flush=True)
model.sample(**FIT)
print("== required", flush=True)
os.environ["STAN_MATH_GPU_REQUIRE"] = "true"
try:
    model.sample(**FIT)
except RuntimeError as error:
    print(error)
print("== device", flush=True)
os.environ["STAN_MATH_GPU_THRESHOLD"] = "0"
fit = model.sample(**FIT, show_console=True)
assert "# stan_math_gpu = true" in Path(fit.csv_files[0]).read_text()
assert cmdstanpy.from_csv(fit.csv_files).stan_variable("rho").min() > 0
print("== plain", flush=True)
del os.environ["STAN_MATH_GPU_REQUIRE"]
Path("mean.stan").write_text("parameters { real m; } model { m ~ normal(0, 1);"
                             "} generated quantities { real twice = 2 * m; }")
model = cmdstanpy.CmdStanModel(stan_file="mean.stan", cpp_options=options)
assert model.exe_info()["STAN_MATH_GPU"] == "false"
fit = model.sample(**FIT)
again = model.generate_quantities(FIT["data"], previous_fit=fit)
assert again.stan_variable("twice").shape == (30,)
