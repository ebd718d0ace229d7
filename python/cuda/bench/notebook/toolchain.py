"""Finds the compiler, and the library and the architectures that go with it."""

from __future__ import annotations

import functools
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from cuda.bench._paths import get_nvbench_include_dir, get_nvbench_library_dir, get_nvbench_prefix
from cuda.bench.notebook.errors import CellError

_TARGET_OPTION = re.compile(r"(-arch|--gpu-architecture|-gencode|--generate-code)(=|$)")


@dataclass(frozen=True)
class Toolchain:
    compiler: str
    version: str
    # None for a package without CUDA, whose compiler is the host's.
    cuda_major: int | None

    @property
    def library_dir(self) -> Path:
        return get_nvbench_library_dir(self.cuda_major)

    def command(self, source: str, options: list[str]) -> list[str]:
        """Compiles and links. `options` replace the defaults of the same kind."""

        def unless_given(default: str, *names: str) -> list[str]:
            return [] if any(each.startswith(names) for each in options) else [default]

        if self.cuda_major is None:
            inputs = ["-x", "c++", source, "-x", "none"]
        elif any(map(_TARGET_OPTION.match, options)):
            inputs = [source]
        else:
            targets = _architectures(self.cuda_major, os.environ.get("CUDA_VISIBLE_DEVICES"))
            inputs = [*(f"-gencode=arch=compute_{each},code=sm_{each}" for each in targets), source]
        return [
            self.compiler,
            *unless_given("-std=c++17", "-std", "--std"),
            *unless_given("-O3", "-O", "--optimize"),
            f"-I{get_nvbench_include_dir(self.cuda_major)}",
            "-I.",
            f"-L{self.library_dir}",
            *inputs,
            *options,
            "-lnvbench_main",
            "-lnvbench",
        ]


@functools.cache
def _architectures(cuda_major: int, _visible_devices: str | None) -> list[int]:
    """Those of the GPUs. A child asks, so that the notebook's own process never starts CUDA."""
    query = "from cuda.bench import _nvbench; print(*_nvbench.device_architectures())"
    answer = subprocess.run(
        [sys.executable, "-c", query],
        env={
            **os.environ,
            "PYTHONPATH": os.pathsep.join(sys.path),
            "NVBENCH_CUDA_MAJOR": str(cuda_major),
        },
        capture_output=True,
        text=True,
        check=False,
    )
    if answer.returncode != 0:
        raise CellError(f"The GPUs could not be listed; give -arch yourself.\n{answer.stderr}")
    # With no GPU, CPU-only benchmarks still run, and the others fail with the reason.
    return sorted(set(map(int, answer.stdout.split())))


def _find(variable: str, name: str, folders: list[str]) -> str:
    wanted = os.environ.get(variable) or name
    search_path = os.pathsep.join([os.environ.get("PATH", os.defpath), *folders])
    if (found := shutil.which(wanted, path=search_path)) is None:
        raise CellError(
            f"%%nvbench needs a compiler, and '{wanted}' was not found; "
            f"put {name} on the PATH, or give its path with %env {variable}=..."
        )
    return found


def find_toolchain() -> Toolchain:
    has_cuda = get_nvbench_prefix().name != "cpu"
    if has_cuda:
        toolkit = os.environ.get("CUDA_HOME") or "/usr/local/cuda"
        compiler = _find("CUDACXX", "nvcc", [f"{toolkit}/bin"])
    else:
        compiler = _find("CXX", "c++", [])
    asked = subprocess.run([compiler, "--version"], capture_output=True, text=True, check=False)
    if not has_cuda:
        return Toolchain(compiler, asked.stdout, None)
    if (release := re.search(r"release (\d+)\.", asked.stdout)) is None:
        raise CellError(f"'{compiler}' is not a working nvcc; set CUDACXX to one.")
    try:
        get_nvbench_prefix(int(release[1]))
    except FileNotFoundError as error:
        raise CellError(f"{error} Set CUDACXX to another nvcc than '{compiler}'.") from None
    return Toolchain(compiler, asked.stdout, int(release[1]))
