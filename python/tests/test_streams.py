"""The GPU path, on the stand-in runtime. Work on a stream that is not timed would go missing."""

import textwrap
from pathlib import Path

import harness
import pytest
from cupti_harness import needs_cupti, with_double
from pytest import approx

PRELUDE = f"""
import sys, warnings
sys.path.insert(0, {str(Path(__file__).parent / "doubles")!r})
warnings.simplefilter("error")
warnings.filterwarnings("ignore", ".*The host is too busy")
from libraries import *
import cuda.bench as bench
"""
# Waits take their time here.
WAITING = ("--idle-gap-us", "1e12")


@pytest.fixture
def on_gpu(run_script):
    def run(*parts, arguments=(), standin=harness.EXACT, **options):
        source = "\n".join([PRELUDE, *map(textwrap.dedent, parts)])
        return run_script(source, *arguments, standin=standin, **options)

    return run


@pytest.fixture
def sweep(on_gpu):
    def run(*parts, arguments=(), **options):
        arguments = ("--json", "out.json", *arguments)
        on_gpu(*parts, "bench.run_all_benchmarks(sys.argv)", arguments=arguments, **options)
        return harness.states(harness.load())

    return run


def microseconds(state, kind="cold"):
    return state["measurements"][kind]["mean"] * 1e6


# The set-up, a call that takes 100 us, and whether two streams must be tied together for it.
SITUATIONS = {
    "no library": ("", "sleep_on(0, 100)", False),
    "torch not started": ("Torch().has_started = False", "sleep_on(0, 100)", False),
    "torch default": ("torch = Torch()", "torch.sleep(100)", False),
    "torch side": ("torch = Torch(); torch.handle = Stream().handle", "torch.sleep(100)", False),
    "cupy side": ("cupy = Cupy(); cupy.handle = Stream().handle", "cupy.sleep(100)", False),
    "cupy per thread": ("cupy = Cupy(); cupy.handle = 2", "cupy.sleep(100)", False),
    "torch beside a blocking cupy": (
        "torch = Torch(); Cupy().handle = Stream(blocking=True).handle",
        "torch.sleep(100)",
        False,
    ),
    "cupy beside a side torch": (
        "cupy = Cupy(); Torch().handle = Stream().handle",
        "cupy.sleep(100)",
        True,
    ),
    "numba beside a side torch": (
        "sys.modules['numba.cuda'] = sys; Torch().handle = Stream().handle",
        "sleep_on(0, 100)",
        True,
    ),
    "both on side streams": (
        "torch = Torch(); torch.handle = Stream().handle\n"
        "cupy = Cupy(); cupy.handle = Stream().handle",
        "(torch.sleep(20), cupy.sleep(100))",
        True,
    ),
}


@pytest.mark.parametrize("situation", SITUATIONS)
def test_the_streams_that_libraries_use_are_timed(sweep, situation):
    set_up, call, is_tied = SITUATIONS[situation]
    plain, timed = sweep(
        set_up,
        f"""
        found = bench.measure(lambda: {call})
        assert abs(found.mean_us - 100) < 0.1, found
        assert len(found.warnings) == {int(is_tied)}, found.warnings

        def with_timer(launch, timer):
            {call}
            timer.start()
            {call}
            timer.stop()
            {call}

        bench.register(lambda state: state.exec(lambda launch: {call}))
        bench.register(lambda state: state.exec(with_timer, timer=True))
        """,
    )
    assert microseconds(plain) == approx(100, abs=0.1)
    assert microseconds(plain, "batch") == approx(100, abs=0.1)
    assert microseconds(timed) == approx(100, abs=0.1)
    assert len(plain["warnings"]) == is_tied


def test_a_stream_that_was_handed_out_is_timed_beside_a_current_one(sweep):
    (state,) = sweep("""
        torch = Torch()
        torch.handle = Stream().handle

        @bench.register()
        def both(state):
            own = state.get_stream().addressof()
            assert own not in (0, torch.handle)
            state.exec(lambda launch: (sleep_on(own, 10), torch.sleep(50)))
    """)
    assert microseconds(state) == approx(50, abs=0.1)


def test_a_launcher_gets_a_stream_that_can_be_captured(sweep):
    (state,) = sweep("""
        Torch()

        @bench.register()
        @bench.option.graph()
        def captured(state):
            state.exec(lambda launch: sleep_on(launch.get_stream().__cuda_stream__()[1], 30))
    """)
    assert microseconds(state, "graph") == approx(30, abs=0.1)


def test_a_given_stream_is_timed_alone(sweep):
    (state,) = sweep("""
        Torch().handle = Stream().handle
        given = Stream()
        found = bench.measure(lambda: sleep_on(given.handle, 40), stream=given)
        assert abs(found.mean_us - 40) < 0.1 and not found.warnings, found

        @bench.register()
        def own(state):
            state.set_stream(given)
            assert state.get_stream().addressof() == given.handle
            state.exec(lambda launch: sleep_on(launch.get_stream().addressof(), 40), batched=False)
    """)
    assert (microseconds(state), state["warnings"]) == (approx(40, abs=0.1), [])
    assert list(state["measurements"]) == ["cold"]


def test_measuring_nothing_is_an_error(on_gpu):
    outcome = on_gpu("s = Stream(); bench.measure(lambda: sleep_on(s.handle, 1))", status=1)
    assert "NVBenchRuntimeError: The function ran nothing on the timed stream" in outcome.err


@pytest.mark.parametrize("device", [0, 1])
def test_work_that_strays_is_an_error_unless_it_is_allowed(on_gpu, device):
    outcome = on_gpu(
        f"""
        runtime.cudaSetDevice({device})
        hidden = Stream()
        runtime.cudaSetDevice(0)

        def work():
            sleep_on(0, 20)
            runtime.cudaSetDevice({device})
            sleep_on(hidden.handle, 250)
            runtime.cudaSetDevice(0)

        print(round(bench.measure(work, allow_background_work=True).mean_us))
        bench.measure(work, samples=1)
        """,
        standin=(*harness.EXACT, "--devices", "2"),
        status=1,
    )
    assert outcome.out == "20\n"
    assert "NVBenchRuntimeError: Work on another stream or device outlasts" in outcome.err
    assert "allow_background_work=True" in outcome.err


def test_joined_work_that_could_start_early_is_timed_whole(on_gpu):
    on_gpu(
        """
        import time
        side = Stream()

        def joined():
            sleep_on(side.handle, 250)
            join(0, side.handle)
            time.sleep(1e-3)

        assert abs(bench.measure(joined).mean_us - 250) < 3
        found = bench.compare([joined, lambda: sleep_on(0, 100)], max_seconds=9)
        assert found.fastest == 1 and abs(found.times[0].mean_us - 250) < 3, found
        """,
        standin=("--idle-gap-us", "500"),
    )


def test_a_function_that_leaves_another_device_current_is_told_so(on_gpu):
    source = "bench.measure(lambda: (sleep_on(0, 20), runtime.cudaSetDevice(1)))"
    outcome = on_gpu(source, standin=(*harness.EXACT, "--devices", "2"), status=1)
    assert "left device 1 current" in outcome.err


@pytest.mark.parametrize("slow_calls", [5, 8, 10])
def test_the_default_length_outlasts_a_warm_up(on_gpu, slow_calls):
    source = f"""
        calls = []
        found = bench.measure(
            lambda: calls.append(sleep_on(0, 6000 if len(calls) < {slow_calls} else 3000))
        )
        assert abs(found.mean_us - 3000) < 1, found
    """
    on_gpu(source, standin=WAITING)


def test_a_negative_count_is_named(sweep):
    (state,) = sweep("bench.register(lambda state: state.add_element_count(-5))", status=2)
    assert "cannot be negative" in state["skip_reason"]


def test_a_measurement_says_why_it_stopped(on_gpu):
    on_gpu(
        """
        calls = []
        work = lambda: calls.append(sleep_on(0, 10))
        found = bench.measure(work, exact_calls=20)
        assert (len(calls), found.stop_reason) == (20, "criterion")
        found = bench.measure(work, precision=0.001)
        assert found.stop_reason == "criterion" and found.interval[1] <= 1.001 * found.mean
        found = bench.measure(work, precision=1e-6, max_seconds=0.01)
        assert found.stop_reason == "timeout" and "timed out" in found.warnings[0]
        """,
        standin=(*harness.EXACT, "--noise", "0.02"),
    )


def test_a_sweep_on_another_device_does_not_occupy_the_first(sweep):
    sweep(
        "bench.register(lambda s: s.exec(lambda launch: sleep_on(0, 10)))",
        arguments=("-d", "1"),
        standin=(*harness.EXACT, "--devices", "2", "--counts", "counts.json"),
    )
    assert harness.load("counts.json", validate=False)["contexts"] == 1


def test_a_function_that_waits_or_compiles_is_still_timed(on_gpu):
    on_gpu("""
        import functools, time

        def waits():
            sleep_on(0, 100)
            synchronize()

        declared, found = bench.measure(waits, sync=True), bench.measure(waits)
        assert abs(declared.mean_us - 100) < 0.1 and not declared.warnings, declared
        assert abs(found.mean_us - 100) < 0.1 and "pass sync=True" in found.warnings[0], found

        compile_once = functools.cache(lambda: time.sleep(0.3))
        found = bench.measure(lambda: (compile_once(), sleep_on(0, 100)))
        assert abs(found.mean_us - 100) < 0.1 and not found.warnings, found
    """)


def test_measure_takes_only_what_is_asked_for_and_prints_nothing(on_gpu):
    outcome = on_gpu("""
        calls = []
        def work():
            calls.append(sleep_on(0, 100))

        found = bench.measure(work, samples=20)
        # One call warms up, and four look for work on other streams.
        assert (len(calls), len(found.samples), found.batch) == (25, 20, None)
        assert abs(bench.measure(work, batch=True).batch.mean_us - 100) < 0.1
        assert not {"torch", "cupy", "numpy"} & set(sys.modules)
    """)
    assert outcome.out + outcome.err == ""
    assert [path.name for path in Path().iterdir()] == ["script.py"]


@needs_cupti
def test_kernel_time(sweep):
    (state,) = sweep(
        """
        found = bench.measure(lambda: sleep_on(0, 100), kernel_time=True)
        assert abs(found.kernel.mean_us - 100) < 0.1, found

        @bench.register()
        @bench.option.kernel_time()
        def traced(state):
            state.exec(lambda launch: sleep_on(launch.get_stream().addressof(), 30))
        """,
        env=with_double(),
    )
    assert microseconds(state, "kernel") == approx(30, abs=0.1)


def test_every_measurement_is_told_that_its_kernel_time_is_missing(on_gpu):
    on_gpu("""
        for _ in range(2):
            found = bench.measure(lambda: sleep_on(0, 100), kernel_time=True)
            (warning,) = found.warnings
            assert found.kernel is None and warning.startswith("The kernel time is missing: ")
            assert "Later states" not in warning
    """)


@pytest.mark.parametrize(
    ("standin", "call", "advice"),
    [
        (("--event-overhead-us", "3"), "sleep_on(0, 1)", "kernel_time=True leaves that out"),
        (("--throttle", "0:0:0.5"), "sleep_on(0, 100)", "cooling and clock settings."),
        (("--throttle", "40:0:0.9", "--noise", "0.3"), "sleep_on(0, 100)", "did not come back"),
        (("--idle-gap-us", "0"), "(time.sleep(0.0005), sleep_on(0, 10))", "graph=True"),
    ],
)
def test_measure_gives_advice_in_its_own_terms(on_gpu, standin, call, advice):
    source = f"import time; print(*bench.measure(lambda: {call}, batch=True).warnings)"
    told = on_gpu(source, standin=standin).out
    assert advice in told
    assert "--" not in told


def test_max_seconds_waits_for_ten_batched_calls_too(on_gpu):
    on_gpu("""
        found = bench.measure(lambda: sleep_on(0, 2000), batch=True, max_seconds=1e-6)
        assert min(len(found.samples), len(found.batch.samples)) >= 10, found.batch
    """)


def test_an_exception_behind_the_gate_is_raised_and_frees_the_stream(on_gpu):
    on_gpu("""
        steps = iter(range(30))
        try:
            bench.measure(lambda: (sleep_on(0, 10), next(steps)), samples=100)
        except StopIteration:
            assert abs(bench.measure(lambda: sleep_on(0, 10)).mean_us - 10) < 0.1
        else:
            raise AssertionError
    """)


def test_the_current_device_is_used_and_kept(sweep):
    states = sweep(
        """
        assert runtime.cudaSetDevice(1) == 0
        seen = set()
        bench.measure(lambda: (seen.add(current_device()), sleep_on(0, 10)))
        assert seen == {1}

        @bench.register()
        def everywhere(state):
            assert state.has_device() and state.get_device() == current_device()
            state.exec(lambda launch: sleep_on(launch.get_stream().addressof(), 10))

        bench.run_all_benchmarks("-q")
        assert current_device() == 1
        """,
        standin=(*harness.EXACT, "--devices", "3"),
    )
    assert [state["device"] for state in states] == [0, 1, 2]


def test_other_threads_run_while_the_engine_waits(on_gpu):
    on_gpu(
        """
        import threading, time
        ticks = []
        def tick():
            while True:
                ticks.append(time.sleep(0.001))
        threading.Thread(target=tick, daemon=True).start()
        sys.setswitchinterval(1000)
        bench.measure(lambda: sleep_on(0, 200_000), samples=1, warmup_runs=0)
        assert len(ticks) > 5
    """,
        standin=WAITING,
    )


def test_a_ruined_context_keeps_the_process_and_the_finished_states(sweep):
    source = """
        with open("starts", "a") as starts:
            starts.write("x")

        @bench.register()
        @bench.axis.int64("N", [1, 2, 3])
        def faulty(state):
            is_bad = state.get_int64("N") == 2
            state.exec(lambda launch: fault_on(0) if is_bad else sleep_on(0, 10))
    """
    assert harness.statuses(sweep(source, status=2)) == ["passed", "failed"]
    assert "lost its CUDA context" in Path("out.json").read_text()
    assert Path("starts").read_text() == "x"
    resumed = sweep(source, arguments=["--resume"], status=2)
    assert harness.statuses(resumed) == ["passed", "failed", "passed"]
