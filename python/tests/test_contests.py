"""compare and best, inputs and setups, and what autotuners call. No time here is a GPU's."""

import operator
import sys
import textwrap
import time
from importlib.util import find_spec
from pathlib import Path

import cuda.bench as bench
import harness
import pytest

DOUBLES = Path(__file__).parent / "doubles"
PRELUDE = f"""
import sys, warnings
sys.path.insert(0, {str(DOUBLES)!r})
warnings.simplefilter("error")
warnings.filterwarnings("ignore", ".*The host is too busy")
from collections import Counter
from functools import partial
from math import inf, isclose
from libraries import *
from pretend import Tensor, cuda as torch, pretend_triton
import cuda.bench as bench
def kernel(microseconds):
    return lambda *arguments: torch.sleep(microseconds)
def is_near(seconds, microseconds):
    return isclose(seconds * 1e6, microseconds, rel_tol=0.01)
def error_of(call):
    try:
        call()
    except Exception as error:
        return error
"""
NOISY = (*harness.EXACT, "--noise", 0.02)
QUICKLY = {"cpu": True, "max_seconds": 0.01}
needs_triton = pytest.mark.skipif(
    not (find_spec("triton") or (harness.ROOT / ".tools" / "triton").is_dir()),
    reason="scripts/setup test installs Triton",
)


@pytest.fixture
def on_gpu(run_script):
    def run(source, standin=harness.EXACT):
        return run_script(PRELUDE + textwrap.dedent(source), standin=standin)

    return run


def test_equals_tie_and_a_small_gain_wins(on_gpu):
    source = """
        for _ in range(5):
            tie = bench.compare([kernel(50), kernel(50)], max_seconds=9)
            assert tie.fastest is None and set(tie.unbeaten) == {0, 1}, tie
        order = []
        named = {
            name: lambda name=name, us=us: (order.append(name), torch.sleep(us))
            for name, us in {"theirs": 51.5, "<mine>": 50, "slow": 100}.items()
        }
        found = bench.compare(named, max_seconds=9, flops=5e7, bytes=5e6)
        low, high = found.speedups["<mine>"].interval
        assert found.fastest == found.pick == "<mine>" and 1.02 < low < 1.03 < high < 1.04, found
        assert is_near(found.times["slow"].mean, 100)
        assert isclose(found.times["<mine>"].flops_per_second, 1e12, rel_tol=0.01)
        taken = 3 * len(found.times["slow"].samples)
        rounds = [tuple(order[at : at + 3]) for at in range(3, 3 + taken, 3)]
        assert len(set(rounds)) == 6 and all(len(set(each)) == 3 for each in rounds)
        assert "<mine>" not in found._repr_html_() and "&lt;mine&gt;" in found._repr_html_()
        print(found)
    """
    shown = on_gpu(source, NOISY).out
    assert "Fastest: <mine>." in shown and "GB/s" in shown and "99% interval" in shown


def test_drift_and_a_change_of_clock_name_no_winner(on_gpu):
    source = """
        for _ in range(3):
            found = bench.compare([partial(work_on, 0)] * 2, max_seconds=9)
            assert found.fastest is None and is_near(found.speedups[1].ratio, 1e6), found
            print(found.times[0].set_aside, max(found.times[0].samples))
    """
    on_gpu(source, (*NOISY, "--drift", 30))
    counts, longest = zip(
        *map(
            str.split, on_gpu(source, (*harness.EXACT, "--throttle", "5:40:0.5")).out.splitlines()
        ),
        strict=True,
    )
    assert int(counts[0]) > 0 and max(map(float, longest)) < 10.1e-6


def test_the_guards_of_one_measurement_hold_for_each_function(on_gpu):
    on_gpu(
        """
        other = Stream()
        astray = lambda: (torch.sleep(10), sleep_on(other.handle, 20000))
        assert "outlasts" in str(error_of(lambda: bench.compare([kernel(20), astray])))
        synchronize()
        assert "ran nothing" in str(error_of(lambda: bench.compare([kernel(20), int])))
        found = bench.best([kernel(30), astray, int, kernel(20)])
        assert found.fastest == 3 and set(found.failures) == {1, 2}, found

        found = bench.compare([kernel(20), lambda: (torch.sleep(40), synchronize())])
        assert found.fastest == 0 and found.times[1].warning_codes == ("gate_stalled",), found
    """,
        ("--idle-gap-us", "1e12"),
    )


def test_a_race_spends_little_on_losers_and_goes_on_after_failures(on_gpu):
    source = """
        calls = Counter()
        def candidate(index):
            calls[index] += 1
            if index == 5 or (index == 7 and calls[index] == 3):
                raise KeyError(index)
            torch.sleep(300 if index == 7 else 400 if index == 40 else 450 + 9 * index)
        found = bench.best([partial(candidate, index) for index in range(60)])
        assert found.fastest == 40 and is_near(found.times[40].mean, 400), found
        assert [each.args for each in found.failures.values()] == [(5,), (7,)]
        assert len(found.dropped) + len(found.times) == 58
        assert sum(calls[index] for index in found.dropped) < 3 * len(found.dropped)

        fatal = error_of(lambda: bench.best([kernel(20), lambda: fault_on(0)]))
        assert "IllegalAddress" in str(fatal), fatal
    """
    on_gpu(source, NOISY)


def test_host_functions_are_compared_and_raced():
    functions = {"sleep": lambda: time.sleep(0.001), "quick": int, "broken": lambda: 1 / 0}
    with pytest.raises(ZeroDivisionError):
        bench.compare(functions, **QUICKLY)
    with pytest.raises(ZeroDivisionError):
        bench.best([functions["broken"]] * 2, **QUICKLY)
    found = bench.best(functions, **QUICKLY)
    assert (found.pick, list(found.failures)) == ("quick", ["broken"])
    assert "Failed: broken: ZeroDivisionError" in str(found)


def test_an_interrupt_is_no_failure_of_a_candidate():
    def interrupted():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bench.best([int, interrupted], **QUICKLY)


def test_a_wrong_function_cannot_win():
    sorts = {"right": list.sort, "lazy": lambda keys: None, "also right": sorted}
    options = {"check": operator.eq, "inputs": lambda: [3, 1, 2], **QUICKLY}
    with pytest.raises(AssertionError, match="'lazy' does not agree with 'right'"):
        bench.compare(sorts, **options)
    found = bench.best(sorts, **options)
    assert list(found.failures) == ["lazy"] and found.pick != "lazy"


SHARED = [1]


@pytest.mark.parametrize(
    ("functions", "options", "complaint"),
    [
        ({}, {}, "there are none"),
        (int, {}, "by name"),
        ({"a": 5}, {}, "by name"),
        ([int], {"batch": True}, "but not batch"),
        ([int], {"check": True}, "check takes a function"),
        ([int], {"inputs": [1]}, "inputs takes a function"),
        ([int], {"flops": -1}, "work of one call"),
        ([lambda: None] * 2, {"check": operator.eq}, "needs an output"),
        ([lambda: SHARED] * 2, {"check": operator.eq}, "the same buffer"),
    ],
)
def test_bad_arguments_are_named(functions, options, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        bench.compare(functions, cpu=True, **options)


def test_a_setup_comes_before_each_call_and_gets_its_inputs():
    log = []
    bench.measure(
        lambda *pair: log.append(("call", *pair)),
        setup=lambda *pair: log.append(("setup", *pair)),
        inputs=lambda: (object(), 7),
        cpu=True,
        exact_calls=20,
    )
    assert [each[0] for each in log] == ["setup", "call"] * 20
    assert [each[1:] for each in log[::2]] == [each[1:] for each in log[1::2]]
    assert len({each[1] for each in log}) == 16 and {each[2] for each in log} == {7}
    with pytest.raises(ValueError, match="with a setup cannot be batched"):
        bench.measure(int, setup=int, graph=True)


def test_only_inputs_that_exceed_l2_are_called_cold(on_gpu):
    on_gpu("""
        assert is_near(bench.measure(kernel(20), setup=kernel(400)).mean, 20)

        def measured(inputs, **options):
            seen = set()
            def call(*arguments):
                seen.add(id(arguments[0]))
                torch.sleep(200)
            found = bench.measure(call, inputs=inputs, graph=True, max_seconds=0.001, **options)
            assert is_near(found.graph.mean, 200) and torch.handle == 0
            return found.graph.cache, len(seen), "not_cold" in found.warning_codes

        shared = Tensor(1 << 28)
        assert measured(lambda: (Tensor(1 << 22), {"out": [Tensor(1 << 22)]})) == ("cold", 6, False)
        assert measured(lambda: (Tensor(64), shared)) == ("hot", 16, True)
        assert measured(lambda: shared, bytes=1 << 30) == ("hot", 1, True)
        assert measured(object, bytes=1 << 30) == ("cold", 2, False)
        few = iter([Tensor(1 << 20) for _ in range(3)] * 99)
        assert "could fit in L2" in str(error_of(lambda: measured(few.__next__)))

        stream = Stream()
        handle = stream.handle
        found = bench.measure(partial(sleep_on, handle, 30), stream=handle, graph=True)
        assert is_near(found.mean, 30) and found.graph.cache == "hot"
        for _ in range(2):
            found = bench.measure(partial(sleep_on, 0, 30), stream=0, graph=True)
            assert found.graph is None and found.warning_codes == ("not_measured",)
    """)


def test_a_tuner_may_measure_in_a_set_up_and_in_a_warm_up(on_gpu):
    on_gpu("""
        import functools, json
        def self_tuning():
            tune = functools.cache(lambda: bench.best({us: kernel(us) for us in (60, 40)}).pick)
            return lambda *launch: torch.sleep(tune())
        assert is_near(bench.measure(self_tuning()).mean, 40)
        assert bench.compare([kernel(50), self_tuning()]).fastest == 1
        assert "warm-up" in str(error_of(lambda: bench.measure(self_tuning(), warmup_runs=0)))

        @bench.register()
        def tuned(state):
            assert isclose(bench.do_bench(kernel(70)), 0.07, rel_tol=0.01)
            state.exec(self_tuning())
        bench.run_all_benchmarks("--run-once")
        bench.run_all_benchmarks("--no-batch --json out.json")
        (state,) = json.loads(Path("out.json").read_text())["benchmarks"][0]["states"]
        assert is_near(state["measurements"]["cold"]["mean"], 40)
    """)


def test_the_hooks_of_helion_and_inductor_give_milliseconds(on_gpu):
    on_gpu("""
        times = bench.helion_benchmark([kernel(30), kernel(20)], repeat=100, desc="Verifying")
        assert [round(each, 4) for each in times] == [0.03, 0.02]
        inductor = partial(bench.inductor_benchmark, None, warmup=25, rep=100, device="cuda")
        assert round(inductor(kernel(30)), 4) == 0.03
        def rejected():
            raise RuntimeError("CUDA error: invalid configuration argument")
        assert inductor(rejected) == inf
    """)


@needs_triton
def test_with_triton(on_gpu):
    on_gpu("""
        import inspect, triton, triton.testing
        from triton.runtime.errors import OutOfResources

        calls = Counter()
        def launch(kernel, data, grid, warmup, block, **options):
            calls[block] += 1
            if block in (0, -1):
                raise ValueError("A bug.") if block else OutOfResources(2, 1, "shared memory")
            torch.sleep(300 + 10 * abs(block - 17))
        pretend_triton(launch)

        defaults = lambda f: [(p.name, p.default) for p in inspect.signature(f).parameters.values()]
        assert defaults(bench.do_bench) == defaults(triton.testing.do_bench)
        for options in [
            {}, {"quantiles": [0.5]}, {"quantiles": (0.5, 0, 1)},
            *({"return_mode": each} for each in ("min", "max", "median", "all")),
        ]:
            ours = bench.do_bench(kernel(50), 1, 3, **options)
            theirs = triton.testing.do_bench(kernel(50), 1, 3, **options)
            assert type(ours) is type(theirs)
            assert isclose(*(x[-1] if type(x) is list else x for x in (ours, theirs)), rel_tol=1e-3)
        weight = Tensor()
        def backward():
            assert weight.grad is None
            weight.grad = torch.sleep(50) or 1
        bench.do_bench(backward, grad_to_none=[weight])

        @triton.jit
        def work(data, block: triton.language.constexpr):
            pass
        def tuner(blocks, **options):
            configs = [triton.Config({"block": each}) for each in blocks]
            return triton.autotune(configs, ["data"], **options)(work)

        plain = tuner([0, 10, 18], do_bench=bench.do_bench)
        plain[(1,)](1)
        assert plain.best_config.kwargs == {"block": 18}

        def prune(configs, named, **others):
            return [each for each in configs if each.kwargs["block"] != named["data"]]
        raced = bench.race_configs(tuner(range(50), prune_configs_by={"early_config_prune": prune}))
        calls.clear()
        raced[(1,)](3)
        timings = {config.kwargs["block"]: each for config, each in raced.configs_timings.items()}
        assert raced.best_config.kwargs == {"block": 17}
        assert timings[0][0] == inf and 3 not in timings
        assert isclose(timings[17][0], 0.3, rel_tol=1e-3) and calls[49] == 2
        raced[(1,)](17)
        assert raced.best_config.kwargs["block"] in (16, 18)
        assert "A bug" in str(error_of(lambda: bench.race_configs(tuner([1, -1]))[(1,)](1)))
        assert "directly above" in str(error_of(lambda: bench.race_configs(work)))
    """)


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        ("head_to_head", "Fastest: torch."),
        ("fresh_inputs", "cold graph"),
        pytest.param("triton_autotune", "num_stages", marks=needs_triton),
    ],
)
def test_example(example, expected):
    script = harness.ROOT / "python" / "examples" / f"{example}.py"
    command = (*harness.standin(*harness.EXACT), sys.executable, DOUBLES / "pretend.py", script)
    assert expected in harness.run(*command).out
