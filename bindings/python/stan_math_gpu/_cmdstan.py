"""What cmdstanpy and BridgeStan need to build a model for the device."""

import atexit
import functools
import re
import shlex
import shutil
import tempfile
from importlib import import_module, util
from pathlib import Path
from typing import Any

SWITCH = "STAN_MATH_GPU_AUTO"
# Every model built with the switch has this, and says itself where it runs.
MARK = b"stan_math_gpu = "


def get_include() -> str:
    """The folder of the C++ headers."""
    return str(Path(__file__).parent / "include")


@functools.cache
def _include_for_make() -> Path:
    """make skips a file whose path has a space, without a word."""
    if re.fullmatch(r"[\w./+-]+", get_include()):
        return Path(get_include())
    folder = tempfile.mkdtemp(prefix="stan_math_gpu_")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    link = Path(folder) / "include"
    link.symlink_to(get_include())
    return link


@functools.cache
def _rebuild_plain_models() -> None:
    """cmdstanpy reuses any executable that is newer than its source, whatever
    the options. This makes it build one again that lacks our switch."""
    compilation = import_module("cmdstanpy.compilation")
    compile_stan_file = compilation.compile_stan_file

    @functools.wraps(compile_stan_file)
    def compile_afresh(src: Any, force: bool = False,
                       stanc_options: Any = None, cpp_options: Any = None,
                       *more: Any, **options: Any) -> Any:
        built = Path(src).with_suffix(compilation.EXTENSION)
        if (cpp_options or {}).get(SWITCH) is True and built.is_file():
            force = force or MARK not in built.read_bytes()
        return compile_stan_file(src, force, stanc_options, cpp_options,
                                 *more, **options)

    for module in (compilation, import_module("cmdstanpy")):
        setattr(module, "compile_stan_file", compile_afresh)


def build_options() -> dict[str, Any]:
    """CmdStan's make variables. A model links a wheel's own OpenCL loader."""
    fragment = _include_for_make() / "stan/math/gpu/cmdstan/cmdstan.mk"
    options = {SWITCH: True, "MAKEFILES": str(fragment)}
    bundled = Path(__file__).parent.with_suffix(".libs")
    for loader in bundled.glob("libOpenCL*"):
        options["STAN_MATH_GPU_LIBS"] = shlex.join(
            [str(loader), f"-Wl,-rpath,{bundled}"])
    return options


def cmdstan_options(**more: Any) -> dict[str, Any]:
    """cmdstanpy's cpp_options that run a Stan program on the device, with
    any more of your own. CmdStan's make/local needs no change, and a model
    that was built without them is built again."""
    if util.find_spec("cmdstanpy"):
        _rebuild_plain_models()
    return {**build_options(), **more}


def bridgestan_options(**more: Any) -> list[str]:
    """The same as BridgeStan's make_args, or nutpie's extra_compile_args."""
    return [f"{name}={value}"
            for name, value in {**build_options(), **more}.items()]
