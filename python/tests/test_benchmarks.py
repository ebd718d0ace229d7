"""The API of benchmarks, run in this process as a notebook would run it."""

import functools
import gc
import itertools
import json
import sys
import time
import weakref
from unittest import mock

import cuda.bench as bench
import harness
import pytest


@pytest.fixture(autouse=True)
def _start_with_no_benchmarks():
    bench.clear_benchmarks()


def idle(state):
    state.exec(lambda launch: None)


def on_cpu(fn=idle):
    return bench.register(fn).set_is_cpu_only()


def run(*arguments, status=0):
    command = ["--run-once", "--json", "out.json", *arguments]
    assert bench.run_all_benchmarks(command, exit_on_failure=False) == status
    return harness.states(harness.load())


def names(*arguments):
    return [state["name"] for state in run(*arguments)]


def test_decorators_count_from_the_top_and_leave_the_function():
    seen = []

    @bench.option.name("renamed")
    @bench.register()
    @bench.axis.int64("I", range(1, 3))
    @bench.axis.power_of_two("P", [4])
    @bench.axis.add_float64_axis("F", (each for each in [1]))
    @bench.axis.string("S", ["a"])
    @bench.option.is_cpu_only()
    @bench.option.set_timeout(duration_seconds=3)
    def sweep(state):
        assert state.get_benchmark().get_name() == "renamed"
        assert (state.get_timeout(), state.has_device()) == (3, False)
        assert state.get_int64_or_default("absent", 7) == 7
        seen.append(state.get_axis_values())
        idle(state)

    assert names() == ["I=1 P=2^4 F=1 S=a", "I=2 P=2^4 F=1 S=a"]
    assert seen[0] == {"I": 1, "P": 16, "F": 1.0, "S": "a"}
    assert sweep.__name__ == "sweep"


def test_every_setter_has_its_decorators():
    for method in dir(bench.Benchmark):
        if method.startswith("set_"):
            assert getattr(bench.option, method) is getattr(bench.option, method[4:])


def test_sparse_sweeps_and_tags():
    zipped = on_cpu().set_name("zipped").add_tags(["slow"])
    zipped.add_int64_axis("A", [1, 2, 3]).add_string_axis("B", ["x", "y", "z"])
    zipped.zip_axes(["A", "B"]).run_only_on_request("A", [3])
    cases = on_cpu().add_cases(["M", "Q"], [(1, 0.5), (2, 1), (3, 2)])
    cases.keep_if(lambda values: values["M"] != 2)
    assert (zipped.get_config_count(), cases.get_config_count()) == (2, 2)
    assert names() == ["A=1 B=x", "A=2 B=y", "M=1 Q=0.5", "M=3 Q=2"]
    assert names("--tag", "slow", "-a", "A=3") == ["A=3 B=z"]


@pytest.mark.parametrize(
    ("method", "values", "complaint"),
    [
        ("add_int64_axis", [1.5], "takes int64 values, but got 1.5"),
        ("add_int64_axis", ["1"], "takes int64 values, but got '1'"),
        ("add_int64_axis", [2**63], "takes integers of up to 64 bits"),
        ("add_int64_axis", 4, "takes a sequence, but got 4"),
        ("add_string_axis", "abc", "takes a sequence, but got 'abc'"),
        ("add_float64_axis", [None], "takes integers, floats or strings, but got None"),
    ],
)
def test_values_of_the_wrong_kind_are_refused(method, values, complaint):
    with pytest.raises(TypeError, match=f"The axis 'N' {complaint}"):
        getattr(on_cpu(), method)("N", values)


def test_endless_cases_are_refused():
    with pytest.raises(ValueError, match="add_cases takes up to"):
        on_cpu().add_cases([], itertools.repeat(()))


def test_the_spellings_of_cuda_bench(monkeypatch):
    @bench.register()
    @bench.option.name(value="decorated")
    @bench.option.is_cpu_only(value=1)
    @bench.option.min_samples(count=3)
    @bench.option.cold_warmup_runs(count=2)
    @bench.option.run_once(value=True)
    @bench.option.throttle_threshold(threshold=0.5)
    @bench.axis.int64(name="N", values=[1])
    def spelled(state):
        assert (state.get_min_samples(), state.get_cold_warmup_runs()) == (3, 2)
        assert (state.get_device(), state.has_printers()) == (None, True)
        assert state.get_short_description(False).endswith(" [N=1]")
        assert state.get_axis_values_as_string(color=False) == "N=1"
        state.set_throttle_threshold(throttle_fraction=0.25)
        state.set_disable_blocking_kernel(disable_blocking_kernel=1)
        assert (state.get_throttle_threshold(), state.get_disable_blocking_kernel()) == (0.25, True)
        state.add_summary(name="Column", value=1)
        state.exec(lambda launch: None, batched=0, sync=1)

    chained = bench.register(spelled).set_name(name="chained").set_is_cpu_only(is_cpu_only=True)
    chained.set_min_samples(min_samples_count=3).set_cold_warmup_runs(cold_warmup_runs=2)
    chained.set_run_once(run_once=True)
    with pytest.raises(TypeError):
        chained.set_run_once("no")
    monkeypatch.setattr(sys, "argv", ["script.py", "--its-own-flag"])
    assert bench.run_all_benchmarks() == 0
    assert bench.__version__ in harness.run(harness.BIN / "nvbench", "--version").out


@pytest.mark.parametrize("seconds", [0, float("nan"), float("inf")])
def test_a_batch_target_time_that_means_nothing_is_refused(seconds):
    with pytest.raises(ValueError, match="batch_target_time"):
        bench.register(lambda state: None).set_batch_target_time(seconds)


def test_counts_and_summaries():
    def counted(state):
        state.add_element_count(1000, column_name="Elements")
        state.add_global_memory_reads(64)
        state.add_flops(2000)
        idle(state)
        mean = state.get_summary("nv/cpu_only/time/cpu/mean")["value"]
        state.add_summary("Twice", 2 * mean, hint="duration")
        state.update_summary("nv/cpu_only/time/cpu/min", hide=None, name="Least")

    on_cpu(counted)
    (state,) = run("--csv", "out.csv")
    mean = harness.figure(state, "nv/cpu_only/time/cpu/mean")
    assert harness.figure(state, "nv/python/Twice") == 2 * mean
    assert harness.figure(state, "nv/cpu_only/bw/counter/FLOP") == pytest.approx(2000 / mean)
    with open("out.csv") as table:
        assert {"Elements", "Twice (sec)", "Least (sec)"} < set(next(table).strip().split(","))


def test_an_exception_fails_one_state_with_its_traceback(capsys):
    def launcher(n, launch):
        return 1 / (n - 2)

    def divide(state):
        state.exec(functools.partial(launcher, state.get_int64("N")))

    on_cpu(divide).add_int64_axis("N", [1, 2, 3])
    states = run(status=2)
    assert harness.statuses(states) == ["passed", "failed", "passed"]
    assert states[1]["skip_reason"].startswith(f"ZeroDivisionError: division by zero ({__file__}:")
    printed = capsys.readouterr()
    assert "Fail: ZeroDivisionError" in printed.out
    for text in (printed.err, harness.figure(states[1], "nv/python/traceback")):
        assert text.index("in divide") < text.index("in launcher")
    assert harness.statuses(run("--allow-failures")) == harness.statuses(states)


def test_a_benchmark_can_catch_its_launcher_s_own_exception_and_skip():
    def cautious(state):
        try:
            state.exec(lambda launch: {}["key"])
        except KeyError:
            state.skip(reason="no key")

    on_cpu(cautious)
    assert [(each["status"], each["skip_reason"]) for each in run()] == [("skipped", "no key")]


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda state: None, "without calling state.exec"),
        (lambda state: (idle(state), idle(state)), "state.exec twice"),
        (lambda state: state.exec(lambda launch: idle(state)), "state.exec twice"),
        (lambda state: state.get_int64("n"), "no axis 'n'"),
        (lambda state: state.exec(lambda launch, timer: None, timer=True), "takes a timer but"),
        (
            lambda state: state.exec(lambda launch, timer: timer.stop(), timer=True),
            "no timer.start",
        ),
        (lambda state: state.set_stream(5), "must have __cuda_stream__"),
        (lambda state: bench.run_all_benchmarks([]), "already under way"),
        (lambda state: (idle(state), state.verify("sum", lambda: False)), "check 'sum' failed."),
        (lambda state: state.verify("sum", lambda: 1 / 0), "'sum' failed: ZeroDivisionError"),
        (lambda state: state.get_input(lambda: 1 / 0), "ZeroDivisionError"),
        (lambda state: state.get_input("x", [], int), "takes a factory and its arguments"),
        (lambda state: state.get_input(sum, [1]), "arguments that cannot change"),
    ],
)
def test_mistakes_fail_their_state(mistake, complaint):
    on_cpu(mistake)
    on_cpu()
    failed, passed = run(status=2)
    assert complaint in failed["skip_reason"]
    assert harness.statuses([failed, passed]) == ["failed", "passed"]


def test_any_callable_is_a_benchmark():
    on_cpu(functools.partial(idle))
    on_cpu(mock.Mock(side_effect=idle, _nvbench_declared=()))
    assert harness.statuses(run()) == ["passed"] * 2


def test_stopping_skips_what_remains():
    def stops(state):
        raise bench.StopRunnerLoop("enough")

    on_cpu(stops).add_int64_axis("N", [1, 2])
    reasons = [state["skip_reason"] for state in run()]
    assert reasons == ["enough", "An earlier state stopped the run: enough"]


def test_what_is_kept_beyond_its_call_raises():
    kept = []

    def hoarder(state):
        def launcher(launch, timer):
            timer.start()
            kept.extend([launch.get_stream, timer.start, timer.stop])
            timer.stop()

        state.exec(launcher, timer=True)
        kept.extend([state.get_axis_values, state.get_timeout, lambda: idle(state)])

    on_cpu(hoarder)
    run()
    assert len(kept) == 6
    for use in kept:
        with pytest.raises(bench.NVBenchRuntimeError, match="only during the call"):
            use()


def test_inputs_are_shared_and_then_freed():
    class Data:
        pass

    made = []

    def make(size):
        made.append(weakref.ref(data := Data()))
        return data

    def shares(state):
        data = state.get_input(make, size=state.get_int64("Size"))
        idle(state)
        state.verify("its own", lambda: made[state.get_int64("Size") - 1]() is data)
        state.verify("by assertion", lambda: None)

    on_cpu(shares).add_int64_axis("Variant", [1, 2, 3]).add_int64_axis("Size", [1, 2])
    assert len(run()) == 6
    assert [each() for each in made] == [None, None]


def test_inputs_are_told_apart_by_factory_and_exact_arguments():
    seen = []

    def shares(state):
        seen.append([state.get_input(lambda x: [x], each) for each in (1, 1.0, True, 0.0, -0.0)])
        size = state.get_int64("Size")
        assert state.get_input(lambda: size) == state.get_input(lambda own=size: own) == size
        idle(state)

    on_cpu(shares).add_int64_axis("Size", [1, 2])
    assert len(run()) == 2
    assert repr(seen[0]) == "[[1], [1.0], [True], [0.0], [-0.0]]"
    assert all(first is second for first, second in zip(*seen, strict=True))


def test_an_argument_whose_fields_change_is_another_input():
    class Shape:
        size = 0

    shape = Shape()

    def shares(state):
        shape.size = state.get_int64("Size")
        assert state.get_input(lambda of: of.size, shape) == shape.size
        idle(state)

    on_cpu(shares).add_int64_axis("Size", [1, 2])
    assert [state["status"] for state in run()] == ["passed"] * 2


def test_a_check_outlives_the_set_up_and_its_own_errors():
    buffers = {name: [0] for name in ("first", "right", "idle", "odd")}

    def adding(name, amount):
        return lambda: buffers[name].__setitem__(0, buffers[name][0] + amount) or buffers[name]

    functions = {
        "first": adding("first", 1),
        "right": adding("right", 1),
        "idle": adding("idle", 0),
    }
    found = bench.best(
        {**functions, "odd": list},
        check=lambda output, expected: output[0] == expected[0],
        setup=lambda: [each.__setitem__(0, 0) for each in buffers.values()],
        cpu=True,
        max_seconds=0.02,
    )
    assert set(found.failures) == {"idle", "odd"}


def test_a_criterion_in_python_takes_flags():
    def make_rule(params):
        seen = []
        return lambda seconds: seen.append(seconds) or len(seen) >= params["wanted"]

    bench.register_criterion("counted", lambda params: None, {"wanted": 12})
    bench.register_criterion("counted", make_rule, {"wanted": 12})
    on_cpu().set_stopping_criterion("counted")
    bench.run_all_benchmarks("--wanted 17 --json out.json")
    (state,) = harness.states(harness.load())
    assert harness.figure(state, "nv/cpu_only/sample_size") == 17


def test_own_flags(capsys):
    bench.Flag("density", 0.1, "Replaced below.")
    density = bench.Flag("density", 0.5, "Share of non-zeros.", bounds=(0, 1))
    verbose = bench.Flag("chatty", False, "Say more.")
    with pytest.raises(bench.NVBenchRuntimeError, match="has no value until"):
        density.get()
    on_cpu()
    run("--density", "0.25")
    assert (density.get(), verbose.get()) == (0.25, False)
    with pytest.raises(bench.NVBenchRuntimeError, match="out of range"):
        run("--density", "2")
    assert bench.run_all_benchmarks("--help") == 0
    assert "Share of non-zeros." in capsys.readouterr().out


def test_bad_arguments_raise_and_the_next_run_works(capsys):
    on_cpu()
    with pytest.raises(bench.NVBenchRuntimeError, match="--timeout"):
        bench.run_all_benchmarks(["program", "--timout", "1"])
    assert capsys.readouterr() == ("", "")
    assert bench.run_all_benchmarks(["--list"]) == 0
    assert "idle" in capsys.readouterr().out
    assert harness.statuses(run()) == ["passed"]


def test_data_on_stdout_stays_valid_while_benchmarks_print(capsys):
    on_cpu(lambda state: (print("chatter"), idle(state)))
    bench.run_all_benchmarks("--run-once --json -")
    print("after")
    printed = capsys.readouterr()
    assert json.loads(printed.out.removesuffix("after\n"))["benchmarks"]
    assert "chatter" in printed.err


def test_a_name_is_replaced_only_at_a_prompt(monkeypatch):
    on_cpu().add_int64_axis("N", [1])
    on_cpu().add_int64_axis("N", [2])
    assert names() == ["N=1", "N=2"]
    monkeypatch.setattr(sys, "ps1", ">>> ", raising=False)
    on_cpu().add_int64_axis("N", [3])
    on_cpu().add_int64_axis("N", [4]).set_name("other")
    on_cpu().add_int64_axis("N", [5])
    assert names() == ["N=4", "N=5"]


def test_measure_on_the_cpu():
    found = bench.measure(lambda: time.sleep(0.002), cpu=True, samples=5.0)
    assert (found.kind, len(found.samples)) == ("cpu_only", 5)
    assert min(found.samples) >= 0.002
    assert found.mean == pytest.approx(sum(found.samples) / 5)
    assert found.interval[0] < found.mean < found.interval[1]
    assert min(found.samples) <= found.median * (1 + 1e-6)
    assert found.mean_us == pytest.approx(1000 * found.mean_ms)
    assert " ms +/- " in repr(found)


def test_measure_gives_up_on_noise_only_after_ten_samples():
    pauses = iter([0.001, 0] * 1000)
    found = bench.measure(lambda: time.sleep(next(pauses)), cpu=True, max_seconds=1e-6)
    assert len(found.samples) == 10
    assert "timed out" in found.warnings[0]
    assert not bench.measure(lambda: time.sleep(next(pauses)), cpu=True).warnings


@pytest.mark.parametrize("error", [KeyError("mine"), KeyboardInterrupt()])
def test_measure_raises_the_function_s_own_exception(error):
    calls = iter(range(5))

    def fails_later():
        if next(calls, None) is None:
            raise error

    with pytest.raises(type(error)) as raised:
        bench.measure(fails_later, cpu=True)
    assert raised.value is error
    assert raised.traceback[-1].name == "fails_later"
    assert gc.isenabled()


@pytest.mark.parametrize(
    ("options", "kind", "complaint"),
    [
        ({"precision": 5}, ValueError, "a fraction"),
        ({"samples": 0}, ValueError, "more than 0"),
        ({"samples": 2.5}, ValueError, "samples is a count"),
        ({"warmup_runs": -1}, ValueError, "warmup_runs is a count"),
        ({"batch": True}, ValueError, "for the GPU"),
        ({"cache": "hot"}, bench.NVBenchRuntimeError, "not a choice for cache"),
    ],
)
def test_measure_refuses_bad_options(options, kind, complaint):
    with pytest.raises(kind, match=complaint):
        bench.measure(int, cpu=True, **options)


def test_measure_refuses_a_function_whose_call_does_nothing():
    def generator():
        yield

    async def coroutine():
        pass

    for each in (generator, coroutine):
        with pytest.raises(TypeError, match="runs none of its body"):
            bench.measure(each, cpu=True)


def test_garbage_is_collected_between_samples_and_never_in_one():
    is_inside = False
    collections = []

    def litter():
        nonlocal is_inside
        is_inside = True
        for _ in range(1000):
            cycle = []
            cycle.append(cycle)
        is_inside = False

    gc.callbacks.append(lambda *_: collections.append(is_inside))
    try:
        bench.measure(litter, cpu=True, samples=1000, warmup_runs=0)
    finally:
        gc.callbacks.pop()
    assert len(collections) > 6
    assert not any(collections)
    assert gc.isenabled()
