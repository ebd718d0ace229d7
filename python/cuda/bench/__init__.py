"""Benchmarks GPU and CPU code from Python."""

from cuda.bench import axis, option
from cuda.bench._flags import Flag
from cuda.bench._measure import Measurement, measure
from cuda.bench._nvbench import (
    Benchmark,
    CudaStream,
    Launch,
    NVBenchRuntimeError,
    State,
    StopRunnerLoop,
    Timer,
    register_criterion,
)
from cuda.bench._paths import (
    get_nvbench_cmake_dir,
    get_nvbench_include_dir,
    get_nvbench_library_dir,
    get_nvbench_prefix,
    get_nvbench_program,
)
from cuda.bench._registry import clear_benchmarks, register
from cuda.bench._run import run_all_benchmarks

__all__ = [
    "Benchmark",
    "CudaStream",
    "Flag",
    "Launch",
    "Measurement",
    "NVBenchRuntimeError",
    "State",
    "StopRunnerLoop",
    "Timer",
    "axis",
    "clear_benchmarks",
    "get_nvbench_cmake_dir",
    "get_nvbench_include_dir",
    "get_nvbench_library_dir",
    "get_nvbench_prefix",
    "get_nvbench_program",
    "measure",
    "option",
    "register",
    "register_criterion",
    "run_all_benchmarks",
]


def load_ipython_extension(shell: object) -> None:
    """What `%load_ext cuda.bench` calls. It adds the `%%nvbench` cell magic."""
    from cuda.bench.notebook.magic import register  # noqa: PLC0415 - it imports IPython.

    register(shell)
