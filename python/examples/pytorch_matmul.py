"""Times a PyTorch matrix product in one line, and then over a sweep."""

import sys

import cuda.bench as bench
import torch


@bench.register()
@bench.axis.power_of_two("N", [9, 11])
@bench.axis.string("Type", ["float16", "float32"])
def matmul(state: bench.State) -> None:
    n = state.get_int64("N")
    a = torch.ones(n, n, dtype=getattr(torch, state.get_string("Type")), device="cuda")
    product = torch.empty_like(a)
    state.add_flops(2 * n**3)
    # PyTorch launches on its own current stream, and that is timed.
    state.exec(lambda launch: torch.matmul(a, a, out=product))
    state.verify("product", lambda: (product == n).all().item())


if __name__ == "__main__":
    x = torch.rand(1024, 1024, device="cuda")
    print(bench.measure(lambda: x @ x))
    bench.run_all_benchmarks(sys.argv)
