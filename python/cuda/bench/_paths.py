"""Where the package keeps what C++ benchmarks are built with."""

from pathlib import Path

from cuda.bench import _nvbench


def get_nvbench_prefix() -> Path:
    """The installation prefix of the C++ library, for the CUDA version that is in use."""
    return Path(_nvbench.__file__).parent


def get_nvbench_include_dir() -> Path:
    """The folder that holds `nvbench/nvbench.cuh`."""
    return get_nvbench_prefix() / "include"


def get_nvbench_library_dir() -> Path:
    """The folder of `libnvbench.so` and `libnvbench_main.a`."""
    return get_nvbench_prefix() / "lib"


def get_nvbench_cmake_dir() -> Path:
    """The value of `nvbench_DIR` with which CMake's `find_package(nvbench)` finds the library."""
    return get_nvbench_library_dir() / "cmake" / "nvbench"


def get_nvbench_program() -> Path:
    """The `nvbench` program that was installed with this package, whatever is on the PATH."""
    # Installers put scripts in the `bin` of a folder above the package; which one varies.
    for folder in Path(__file__).parents:
        if (program := folder / "bin" / "nvbench").is_file():
            return program
    raise FileNotFoundError("The nvbench program is missing; install the nvbench package again.")
