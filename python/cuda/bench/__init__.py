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
