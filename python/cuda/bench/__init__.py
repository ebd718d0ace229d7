"""Benchmarks GPU and CPU code from Python."""

from cuda.bench._paths import (
    get_nvbench_cmake_dir,
    get_nvbench_include_dir,
    get_nvbench_library_dir,
    get_nvbench_prefix,
    get_nvbench_program,
)

__all__ = [
    "get_nvbench_cmake_dir",
    "get_nvbench_include_dir",
    "get_nvbench_library_dir",
    "get_nvbench_prefix",
    "get_nvbench_program",
]


def load_ipython_extension(shell: object) -> None:
    """What `%load_ext cuda.bench` calls. It adds the `%%nvbench` cell magic."""
    from cuda.bench.notebook.magic import register  # noqa: PLC0415 - it imports IPython.

    register(shell)
