"""The experiments that run benchmarks.cu as any user would, and judge its JSON."""

from __future__ import annotations

import re

from .report import Report, ratio, us
from .runner import Runner, State, StepError

# What events and a launch may add to a kernel, and what a coarse timer may take away.
MAX_EXCESS_SECONDS = 6e-6
MAX_SHORTFALL_SECONDS = 1.024e-6


def _keep(report: Report, states: dict[str, State]) -> None:
    readings = report.readings.setdefault(report.step, {})
    for name, state in states.items():
        if state.has_passed:
            report.keep_trace(name, state.samples())
            readings[name] = {
                kind: {key: value for key, value in taken.items() if not _is_bulky(key)}
                for kind, taken in state.record["measurements"].items()
            } | {"wall_seconds": state.wall_seconds()}


def _is_bulky(key: str) -> bool:
    return key in ("samples", "cpu_samples", "sm_clock_runs")


def precision_floor(runner: Runner) -> float:
    """The seconds within which a mean is precise enough however short it is."""
    text = runner.run_on_device("benchmarks", "--help").stdout
    if not (found := re.search(r"^ +--precision .*?(\d+)\s+ns", text, re.MULTILINE | re.DOTALL)):
        raise StepError("--help does not give the floor of --precision")
    return 1e-9 * int(found[1])


def agree(state: State, reference: State, floor: float) -> bool:
    """Each cold mean may be off by the precision that it was measured to."""
    precision = float(reference.measured()["method"]["criterion_params"]["precision"])
    return abs(state.mean() - reference.mean()) <= 2 * max(precision * reference.mean(), floor)


def change(mean: float, reference: float) -> str:
    return f"{ratio(mean, reference) - 1:+.2%}"


def spin(runner: Runner, report: Report) -> None:
    lengths = (2, 10, 100, 1000, 10_000)
    states = runner.measure(
        f"-b spin -a Method=plain,timer,sync,stream0 -a Microseconds={','.join(map(str, lengths))}",
        timeout=1,
    )
    _keep(report, states)
    batches = states["spin-plain-1000"].measured("batch")
    searched = batches["sample_count"] * batches["method"]["launches_per_sample"] * batches["mean"]
    report.expect("low power ends the search for a cap", f"after {searched:.2f} s", searched < 0.1)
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


def streams(runner: Runner, report: Report) -> None:
    def measure(how: str, *lengths: int) -> list[State]:
        listed = ",".join(map(str, lengths))
        return list(runner.measure(f"-b two_streams -a How={how} -a SideUs={listed}").values())

    for state in measure("forked", 2, 25, 250):
        is_plain = "streams_tied" not in state.record.get("warning_codes", [])
        report.require(f"{state.name} passes", state.record["status"], state.has_passed)
        report.expect(f"{state.name} needs no wider gate", str(is_plain), is_plain)
    (early,) = measure("early", 250)
    report.expect("work that could start early is timed", us(early.mean()), early.mean() >= 249e-6)
    lengths = (23, 26, 30, 35, 45, 70)
    found = [
        length - 20
        for length, state in zip(lengths, measure("unjoined", *lengths), strict=True)
        if not state.has_passed
    ]
    report.expect("us of untimed work that are found", str(found), 15 in found)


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
