"""What %%nvbench builds runs on a real GPU. This needs nvcc, but no IPython."""

import os

import pytest
from cuda.bench import _nvbench
from cuda.bench.notebook.build import build
from cuda.bench.notebook.child import Ending, run_child
from cuda.bench.notebook.toolchain import find_toolchain
from cuda.bench.results import BenchmarkResult

pytestmark = pytest.mark.skipif(not _nvbench.device_architectures(), reason="there is no GPU")

CELL = """
#include <nvbench/test_kernels.cuh>
void sleeps(nvbench::state &state) {
  state.exec([](nvbench::launch &launch) {
    nvbench::sleep_kernel<<<1, 1, 0, launch.get_stream()>>>(500e-6);
  });
}
NVBENCH_BENCH(sleeps);
"""


def test_a_cell_times_a_kernel_of_known_length(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    toolchain = find_toolchain()
    program = build(CELL, [], toolchain, print)
    libraries = f"{toolchain.library_dir}:{os.environ.get('LD_LIBRARY_PATH', '')}"
    file = tmp_path / "result.json"
    command = [str(program), f"--json={file}"]
    ending = run_child(command, {**os.environ, "LD_LIBRARY_PATH": libraries}, print)
    assert ending == Ending(status=0, was_interrupted=False)
    assert BenchmarkResult.from_json(file)["sleeps"][0].mean == pytest.approx(500e-6, rel=0.03)
