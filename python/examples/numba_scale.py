"""Times a Numba kernel on the default stream, and then on the stream that a state offers."""

import sys

import cuda.bench as bench
import numpy
from numba import cuda

ELEMENTS = 1 << 22


@cuda.jit
def double(source, target):
    place = cuda.grid(1)
    if place < source.size:
        target[place] = 2 * source[place]


def make_arrays():
    source = cuda.to_device(numpy.ones(ELEMENTS, dtype=numpy.float32))
    return source, cuda.to_device(numpy.zeros(ELEMENTS, dtype=numpy.float32))


@bench.register()
@bench.axis.int64("Threads", [64, 256])
@bench.option.devices([0])  # Numba stays with the device that it started on.
def scale(state: bench.State) -> None:
    threads = state.get_int64("Threads")
    source, target = make_arrays()
    stream = cuda.external_stream(state.get_stream().addressof())
    state.add_element_count(ELEMENTS)
    state.exec(lambda launch: double[ELEMENTS // threads, threads, stream](source, target))
    state.verify("doubled", lambda: numpy.all(target.copy_to_host() == 2))


if __name__ == "__main__":
    ones, twos = make_arrays()
    print(bench.measure(lambda: double[ELEMENTS // 256, 256](ones, twos)))
    bench.run_all_benchmarks(sys.argv)
