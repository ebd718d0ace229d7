"""What watches a run: NVML, an NVTX tool and the profilers. None changes a setting."""

from __future__ import annotations

import re
import sqlite3
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from .report import Report, mhz
from .runner import Runner, State

MACHINE_FIGURES = ("sm_clock_rate", "power_limit", "temperature", "throttle_reasons")
TWO_STATES = "-b spin -a Microseconds=10,20"
LABELS = [f"spin [Device=0 Method=plain Microseconds={length}]" for length in (10, 20)]


def figures_of(state: State, prefix: str = "nv/machine/") -> dict[str, str]:
    return {
        summary["tag"].removeprefix(prefix): summary["data"][0]["value"]
        for summary in state.record["summaries"]
        if summary["tag"].startswith(prefix)
    }


def machine(runner: Runner, report: Report) -> None:
    double = runner.build / "testing/doubles/libnvidia-ml.so.1"
    environment = {"LD_PRELOAD": str(double)} if runner.is_rehearsal else {}

    def measure(arguments: str, timeout: float = 15) -> list[State]:
        return list(runner.measure(arguments, timeout, environment).values())

    (state,) = measure("-b burn")
    figures = report.readings["machine"] = figures_of(state)
    listed = ", ".join(f"{name} {value}" for name, value in figures.items())
    report.expect("NVML's figures", listed or "none", all(f in figures for f in MACHINE_FIGURES))
    if not figures:
        return
    reported = float(figures.get("sm_clock_rate", 0))
    measured = float(figures_of(state, "nv/batch/")["sm_clock_rate/mean"])
    report.expect(
        "its clock is the busy one",
        f"{mhz(reported)}, measured {mhz(measured)}",
        abs(reported - measured) <= 0.05 * measured,
    )
    others = figures.get("other_processes", "not reported")
    report.expect("other processes, when alone", others, others == "0")

    ages = [float(figures_of(each)["age"]) for each in measure("-b spin -a Microseconds=[1:40]")]
    report.note("readings in 40 quick states", f"{ages.count(0)}, up to {max(ages):.3f} s old")

    # Each goes on until its timeout, so the longer run is still there when the shorter one reads.
    endless = "-b spin --no-batch --stopping-criterion stdrel --min-time 1000"
    with ThreadPoolExecutor() as pool:
        neighbour = pool.submit(measure, endless, 6)
        others = figures_of(measure(endless, 3)[0]).get("other_processes", "not reported")
        neighbour.result()
    report.expect("other processes, beside one", others, others == "1")


def nvtx(runner: Runner, report: Report) -> None:
    listener = runner.build / "testing/doubles/nvtx_listener.so"
    if not listener.exists():
        report.note("ranges and names", "the toolkit has no NVTX headers", "n/a")
        return
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "calls")
        environment = {"NVTX_INJECTION64_PATH": str(listener), "NVTX_LISTENER_LOG": str(log)}
        runner.measure(TWO_STATES, environment=environment)
        calls = [line.split("\t") for line in log.read_text(encoding="utf-8").splitlines()]
    ranges = [call[1] for call in calls if call[0] == "domain push"]
    report.require("ranges", "; ".join(ranges), ranges == ["spin", *LABELS])
    named = {call[0] for call in calls if not call[0].startswith("domain")}
    report.require(
        "names", ", ".join(sorted(named)), named == {"device", "event", "stream", "thread"}
    )


def run_under(
    runner: Runner, report: Report, tool: str, tool_arguments: str, states: str = TWO_STATES
) -> str | None:
    """What the tool printed, unless it cannot be used here."""
    command: list[str | Path] = [
        runner.build / "bin/nvbench",
        "profile",
        "--tool",
        tool,
        "--tool-args",
        tool_arguments,
    ]
    if runner.is_rehearsal:
        command += ["--tool-path", "/bin/echo"]  # A real tool would use a real GPU.
    finished = runner.run(
        [*command, runner.program("benchmarks"), "-q", "-d", "0", *states.split()]
    )
    printed = finished.stdout + finished.stderr
    for sign, cause in (
        (f"There is no {tool}", "not installed"),
        ("ERR_NVGPUCTRPERM", "no right to counters"),
    ):
        if sign in printed:
            report.note(tool, cause, "n/a")
            return None
    runner.log.write(finished.stdout)
    report.expect(f"{tool} ran", f"status {finished.returncode}", finished.returncode == 0)
    return printed


def column(database: Path, table: str, name: str) -> list[str]:
    """nsys leaves out a table that would be empty."""
    with closing(sqlite3.connect(database)) as rows:
        if not rows.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchone():
            return []
        return [str(value) for (value,) in rows.execute(f"SELECT {name} FROM {table}")]


def _judge_capture(report: Report, tool: str, captures: int, printed: str) -> None:
    labelled = sum(label in printed for label in LABELS)
    report.expect(
        f"{tool} captures each state once",
        f"{captures} kernels and {labelled} labels for {len(LABELS)} states",
        captures == labelled == len(LABELS),
    )


def profile(runner: Runner, report: Report) -> None:
    with tempfile.TemporaryDirectory() as folder:
        arguments = f"--sample=none --cpuctxsw=none --export=sqlite -o '{folder}/report'"
        if run_under(runner, report, "nsys", arguments) is not None:
            kernels, texts = 0, []
            for path in Path(folder).glob("*.sqlite"):
                kernels += len(column(path, "CUPTI_ACTIVITY_KIND_KERNEL", "start"))
                texts += column(path, "NVTX_EVENTS", "text")
            _judge_capture(report, "nsys", kernels, "\n".join(texts))
    metric = "gpu__time_duration.sum"
    if (printed := run_under(runner, report, "ncu", f"--metrics {metric}")) is not None:
        _judge_capture(report, "ncu", len(re.findall(rf"^\s*{metric}\s", printed, re.M)), printed)
