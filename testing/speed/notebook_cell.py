#!/usr/bin/env python3
"""Times a %%nvbench cell in a real kernel on the stand-in runtime, from sending it to its chart."""

import os
import sys
import tempfile
import time
from pathlib import Path

from programs import BIN, ROOT, on_standin

sys.path.append(str(ROOT / "python" / "tests"))
from notebook_kernel import Kernel

CELL = """
__global__ void add_one(int *numbers) { ++numbers[blockIdx.x * blockDim.x + threadIdx.x]; }

void add(nvbench::state &state) {
  const auto count = state.get_int64("N");
  int *numbers = nullptr;
  cudaMalloc(&numbers, count * sizeof(int));
  state.exec([&](nvbench::launch &launch) {
    add_one<<<count / 256, 256, 0, launch.get_stream()>>>(numbers);
  });
  cudaFree(numbers);
}
NVBENCH_BENCH(add).add_int64_power_of_two_axis("N", {12, 16, 20});
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        environment = {
            **os.environ,
            "PYTHONPATH": str(BIN.parent / "python"),
            "XDG_CACHE_HOME": folder,
            "NVCC_APPEND_FLAGS": "-cudart shared",
        }
        kernel = Kernel(Path(folder), on_standin("--no-sleep"), environment)
        kernel.run("%load_ext cuda.bench")
        for title, cells in [
            ("the kernel's first cell", [CELL]),
            ("an edited cell", [f"{CELL}// {n}" for n in range(3)]),
            (
                "with nvbench.cuh whole",
                [f"#include <nvbench/nvbench.cuh>{CELL}// {n}" for n in range(3)],
            ),
            ("a cached cell", [CELL] * 5),
        ]:
            times = []
            for cell in cells:
                start = time.perf_counter()
                outcome = kernel.run(f"%%nvbench\n{cell}")
                times.append(time.perf_counter() - start)
                assert outcome.shown("image/png"), outcome
            print(f"{title}: {min(times):.2f} s", flush=True)
        kernel.stop()


if __name__ == "__main__":
    main()
