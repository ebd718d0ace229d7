"""The experiments that run benchmarks.cu as any user would, and judge its JSON."""

from __future__ import annotations

import time
from statistics import fmean, stdev

from .report import Report, mhz, ratio, us
from .runner import Runner, State, StepError

PRECISION = 0.005
PRECISION_SECONDS = 50e-9
# What events and a launch may add to a kernel, and what a coarse timer may take away.
MAX_EXCESS_SECONDS = 6e-6
MAX_SHORTFALL_SECONDS = 1.024e-6
AIMED_SPEED_UP = 20
LONG_METHOD = "--stopping-criterion stdrel --batch-target-time 0.5 --cache dirty"


def _keep(report: Report, states: dict[str, State], label: str = "") -> None:
    readings = report.readings.setdefault(report.step, {})
    for name, state in states.items():
        if state.has_passed:
            report.keep_trace(label + name, state.samples())
            readings[label + name] = {
                kind: {key: value for key, value in taken.items() if not _is_bulky(key)}
                for kind, taken in state.record["measurements"].items()
            } | {"wall_seconds": state.wall_seconds()}


def _is_bulky(key: str) -> bool:
    return key in ("samples", "cpu_samples", "sm_clock_runs")


def agree(mean: float, reference: float) -> bool:
    return abs(mean - reference) <= max(0.01 * reference, PRECISION_SECONDS)


def change(mean: float, reference: float) -> str:
    return f"{ratio(mean, reference) - 1:+.2%}"


def spin(runner: Runner, report: Report) -> None:
    lengths = (2, 10, 100, 1000, 10_000)
    states = runner.measure(
        f"-b spin -a Method=plain,timer,sync,stream0 -a Microseconds={','.join(map(str, lengths))}",
        timeout=1,
    )
    _keep(report, states)
    for length in lengths:
        means = {
            "cold": states[f"spin-plain-{length}"].mean(),
            "batch": states[f"spin-plain-{length}"].mean("batch"),
        } | {way: states[f"spin-{way}-{length}"].mean() for way in ("timer", "sync", "stream0")}
        excess = {way: mean - length * 1e-6 for way, mean in means.items()}
        report.expect(
            f"{length} us: excess in us",
            ", ".join(f"{way} {seconds * 1e6:+.2f}" for way, seconds in excess.items()),
            all(
                -MAX_SHORTFALL_SECONDS <= excess[way] <= MAX_EXCESS_SECONDS + length * 1e-9
                for way in ("cold", "batch", "timer")
            ),
        )
    largest = states["spin-plain-10"].measured()["method"]["largest_block"]
    report.expect("samples are taken in blocks", f"up to {largest} at 10 us", largest >= 16)
    pairs = {
        length: (states[f"spin-plain-{length}"].mean(), states[f"spin-timer-{length}"].mean())
        for length in lengths[:-1]
    }
    report.expect(
        "blocks agree with single samples",
        ", ".join(f"{length} us {change(*pair)}" for length, pair in pairs.items()),
        all(agree(*pair) for pair in pairs.values()),
    )


def stalls(runner: Runner, report: Report) -> None:
    # Under the gate's own limit of 30 s, so a state that passes was rescued by the watchdog.
    common = "--hang-timeout 10 --no-batch"
    serialised = {"CUDA_LAUNCH_BLOCKING": "1", "NVBENCH_STANDIN_LAUNCH_BLOCKING": "1"}
    compiled = {"CUDA_FORCE_PTX_JIT": "1", "CUDA_CACHE_DISABLE": "1"}
    cases = [
        ("", "benchmarks", "-b stall", {}),
        ("serialised ", "benchmarks", "-b spin", serialised),
        ("JIT ", "benchmarks", "-b stall -a Cause=late_load", compiled),
    ]
    if runner.program("thrust").exists():
        cases.append(("", "thrust", "", {}))
    else:
        report.note("untagged_thrust", "not built", "n/a")
    for label, program, arguments, environment in cases:
        states = runner.measure(f"{common} {arguments}", 0.2, environment, program)
        for name, state in states.items():
            try:
                way = "gated" if state.measured()["method"]["gated"] else "ungated"
                figure = f"{us(state.mean())} {way}, in {state.wall_seconds():.2f} s"
            except StepError as error:
                figure = str(error)
            report.require(label + name, figure, state.has_passed)


def _mean_clock(state: State) -> float:
    runs = state.measured()["sm_clock_runs"]
    return fmean(hertz for count, hertz in runs for _ in range(count))


def throttle(runner: Runner, report: Report) -> None:
    states = runner.measure(
        "--no-batch --target-samples 4000 -a Method=timer,plain -b burn -b copy -a KiB=1048576",
        timeout=2.5,
    )
    _keep(report, states)
    for name in ("burn-{}", "copy-{}-1048576"):
        blocks, singles = states[name.format("plain")], states[name.format("timer")]
        slowed = blocks.measured()["dropped_samples"] + blocks.measured()["throttled_samples"]
        report.expect(
            f"{blocks.benchmark}: blocks against single samples",
            f"{mhz(_mean_clock(blocks))} against {mhz(_mean_clock(singles))}, "
            f"mean {change(blocks.mean(), singles.mean())}, {slowed} throttled",
            slowed == 0 and agree(blocks.mean(), singles.mean()),
        )


def spread(runner: Runner, report: Report) -> None:
    runs = []
    for index in range(2 if runner.is_rehearsal else 10):
        runs.append(
            runner.measure(
                "--no-batch -b spin -a Microseconds=10 -b copy -a KiB=4096,262144 -b burn", 1
            )
        )
        _keep(report, runs[-1], f"run{index}-")
    for name in runs[0]:
        means = [run[name].mean() for run in runs]
        center = fmean(means)
        intervals = [each for run in runs if (each := run[name].measured()["interval"])]
        widths = [(each["high"] - each["low"]) / 2 for each in intervals]
        holding = sum(each["low"] <= center <= each["high"] for each in intervals)
        close = sum(
            abs(mean - center) <= max(PRECISION * center, PRECISION_SECONDS) for mean in means
        )
        report.expect(
            f"{name}, {len(runs)} processes",
            f"{us(center)}, stdev {ratio(stdev(means), center):.2%}, "
            f"interval {ratio(sum(widths), len(widths) * center):.2%}; "
            f"{holding} intervals hold it, {close} means are within the precision",
            close >= 0.9 * len(runs),
        )


def headline(runner: Runner, report: Report) -> None:
    sweep = (
        "-b spin -a Microseconds=2,10,50,200,1000,10000 -b copy -a KiB=64,4096,65536,1048576 "
        "-b burn"
    )
    runs, process_seconds = {}, {}
    for label, flags in (("default", ""), ("dirty", "--cache dirty"), ("long", LONG_METHOD)):
        started = time.monotonic()
        runs[label] = runner.measure(f"{flags} {sweep}")
        process_seconds[label] = time.monotonic() - started
        _keep(report, runs[label], f"{label}-")
    report.readings["headline"]["process_seconds"] = process_seconds

    measuring_seconds = {
        label: sum(state.wall_seconds() for state in states.values())
        for label, states in runs.items()
    }
    for what, seconds in (("whole process", process_seconds), ("measuring", measuring_seconds)):
        speed_up = ratio(seconds["long"], seconds["default"])
        report.expect(
            f"{AIMED_SPEED_UP}x sooner: {what}",
            f"{seconds['default']:.2f} s against {seconds['long']:.2f} s, {speed_up:.1f}x",
            speed_up >= AIMED_SPEED_UP,
        )
    for name, long in runs["long"].items():
        quick = runs["dirty"][name]
        report.expect(
            f"{name} within 1%",
            f"cold {us(long.mean())} {change(quick.mean(), long.mean())}, "
            f"batch {us(long.mean('batch'))} {change(quick.mean('batch'), long.mean('batch'))}; "
            f"--cache cold {change(runs['default'][name].mean(), long.mean())}",
            all(abs(ratio(quick.mean(k), long.mean(k)) - 1) <= 0.01 for k in ("cold", "batch")),
        )
