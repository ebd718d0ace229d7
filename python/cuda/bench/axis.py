"""Decorators that declare a sweep, each also under the name of its method of `Benchmark`."""

from cuda.bench._nvbench import Benchmark as _Benchmark
from cuda.bench._registry import decorator_for as _decorator_for

int64 = add_int64_axis = _decorator_for(_Benchmark.add_int64_axis)
int64_power_of_two = add_int64_power_of_two_axis = _decorator_for(
    _Benchmark.add_int64_power_of_two_axis
)
float64 = add_float64_axis = _decorator_for(_Benchmark.add_float64_axis)
string = add_string_axis = _decorator_for(_Benchmark.add_string_axis)
cases = add_cases = _decorator_for(_Benchmark.add_cases)
zipped = zip_axes = _decorator_for(_Benchmark.zip_axes)
on_request = run_only_on_request = _decorator_for(_Benchmark.run_only_on_request)
power_of_two = int64_power_of_two
keep_if = _decorator_for(_Benchmark.keep_if)
