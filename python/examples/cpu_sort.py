"""Times host code, which needs no GPU."""

import random
import sys

import cuda.bench as bench

seed = bench.Flag("seed", 1, "Seed of the keys.")


@bench.register()
@bench.option.is_cpu_only()
@bench.option.timeout(1)
@bench.axis.int64("Elements", [100, 1000])
def sort(state: bench.State) -> None:
    count = state.get_int64("Elements")
    keys = random.Random(seed.get()).sample(range(count), count)
    state.add_element_count(count)
    state.exec(lambda launch: sorted(keys))
    state.verify("order", lambda: sorted(keys) == list(range(count)))


if __name__ == "__main__":
    bench.run_all_benchmarks(sys.argv)
    print(bench.measure(lambda: sum(range(1000)), cpu=True))
