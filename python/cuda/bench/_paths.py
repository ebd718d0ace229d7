"""Where the package keeps what C++ benchmarks are built with.

`cuda_major` is the version of the toolkit that will build them. It defaults to the version of the
loaded extension. One that the package lacks raises `FileNotFoundError`.
"""

from pathlib import Path

from cuda.bench import _loader, _nvbench


def get_nvbench_prefix(cuda_major: int | None = None) -> Path:
    """The installation prefix of the C++ library."""
    if cuda_major is None:
        return Path(_nvbench.__file__).parent
    variants = _loader.built_variants()
    if (prefix := variants.get(int(cuda_major))) is None:
        raise FileNotFoundError(
            f"{_loader.describe(variants)}, so it has no library for CUDA {cuda_major}."
        )
    return Path(prefix)


def get_nvbench_include_dir(cuda_major: int | None = None) -> Path:
    """The folder that holds `nvbench/nvbench.cuh`."""
    return get_nvbench_prefix(cuda_major) / "include"


def get_nvbench_library_dir(cuda_major: int | None = None) -> Path:
    """The folder of `libnvbench.so` and `libnvbench_main.a`."""
    return get_nvbench_prefix(cuda_major) / "lib"


def get_nvbench_cmake_dir(cuda_major: int | None = None) -> Path:
    """The value of `nvbench_DIR` with which CMake's `find_package(nvbench)` finds the library."""
    return get_nvbench_library_dir(cuda_major) / "cmake" / "nvbench"


def get_nvbench_program() -> Path:
    """The `nvbench` program that was installed with this package, whatever is on the PATH."""
    # Installers put scripts in the `bin` of a folder above the package; which one varies.
    for folder in get_nvbench_prefix().parents:
        if (program := folder / "bin" / "nvbench").is_file():
            return program
    raise FileNotFoundError("The nvbench program is missing; install the nvbench package again.")
