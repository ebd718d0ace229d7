"""Times CuPy on a stream of its own, and a sort whose input must be restored before each call."""

import sys

import cuda.bench as bench
import cupy


@bench.register()
@bench.axis.power_of_two("Elements", [16, 22])
def sort_in_place(state: bench.State) -> None:
    count = state.get_int64("Elements")
    descending = cupy.arange(count, 0, -1, dtype=cupy.int32)
    keys = cupy.empty_like(descending)
    state.add_element_count(count)

    def launcher(launch: bench.Launch, timer: bench.Timer) -> None:
        cupy.copyto(keys, descending)
        timer.start()
        keys.sort()
        timer.stop()

    # The sort may wait for the device.
    state.exec(launcher, timer=True, sync=True)
    state.verify("order", lambda: bool((keys[:-1] < keys[1:]).all()))


if __name__ == "__main__":
    with cupy.cuda.Stream(non_blocking=True):
        x = cupy.ones(1 << 22, dtype=cupy.float32)
        print(bench.measure(lambda: x * x))
    bench.run_all_benchmarks(sys.argv)
