"""Runs the built programs as users do. CTest sets NVBENCH_BIN and NVBENCH_STANDIN_LIBRARY."""

import array
import base64
import csv
import functools
import io
import json
import os
import shutil
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("NVBENCH_BIN", ROOT / "build" / "bin"))
HOST = BIN / "nvbench.test.host"
DEVICE = BIN / "nvbench.test.device"
TOOL = BIN / "nvbench"
DOUBLES = BIN.parent / "testing" / "doubles"
MAINS = BIN / "nvbench.test.mains"

# Exact times whatever else the machine is doing, and no waiting for them.
EXACT = ("--no-sleep", "--idle-gap-us", "1e12")

# A sanitizer would turn a planned SIGSEGV into an exit status. Its guess at the thread-local
# storage of a library that is loaded late, as CUPTI is, can crash the search for leaks.
for _name in ("ASAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS"):
    os.environ.setdefault(_name, "handle_segv=0:intercept_tls_get_addr=0")
# It needs a large file and a stack to work with.
starves_tsan = pytest.mark.skipif(
    "thread" in os.environ.get("NVBENCH_SANITIZE", ""), reason="ThreadSanitizer cannot run so"
)


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@functools.cache
def has_feature(name):
    """Whether the build defines NVBENCH_ and then `name`."""
    header = BIN.parent / "include" / "nvbench" / "detail" / "features.cuh"
    return f"#define NVBENCH_{name}\n" in header.read_text()


def skip_without_cuda():
    if has_feature("NO_CUDA"):
        pytest.skip("the build has no CUDA")


def skip_without_device_code():
    """Adds the binary utilities that scripts/setup installs, for a toolkit that lacks them."""
    skip_without_cuda()
    for name in ("cuobjdump", "nvdisasm"):
        if not shutil.which(name):
            os.environ["PATH"] += f":{ROOT}/.tools/{name}/nvidia/cu13/bin"
        if not shutil.which(name):
            pytest.skip(f"there is no {name}; run scripts/setup")


def _default_signals():
    """A shell starts background jobs, which a test run may be, with interrupts ignored."""
    for number in (signal.SIGINT, signal.SIGHUP, signal.SIGQUIT):
        signal.signal(number, signal.SIG_DFL)


def start(*command, env=None, **options):
    if DEVICE in command or standin()[0] in command:
        skip_without_cuda()
    # The machine may have a GPU, and these tests are about having none.
    environment = {**os.environ, "CUDA_VISIBLE_DEVICES": "", **(env or {})}
    options = {
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.PIPE,
        "preexec_fn": _default_signals,
        **options,
    }
    return subprocess.Popen([str(part) for part in command], env=environment, **options)


def finish(process, status=0):
    """Waits for the process and checks its exit status, unless `status` is None."""
    try:
        out, err = process.communicate(timeout=120)
    finally:
        process.kill()
    outcome = Outcome(process.returncode, (out or b"").decode(), (err or b"").decode())
    assert status is None or outcome.status == status, outcome.out[-3000:] + outcome.err[-3000:]
    return outcome


def run(*command, status=0, **options):
    return finish(start(*command, **options), status)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def trail():
    """The lines that programs have left in the file `trail`, if the variable TRAIL named it."""
    return Path("trail").read_text().splitlines() if Path("trail").exists() else []


def script(path, body):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(f"#!/bin/sh\n{body}\n")
    Path(path).chmod(0o755)


def standin(*options):
    """The start of a command that runs what follows on the stand-in runtime."""
    return (ROOT / "scripts" / "on-standin", *options, "--")


def refused(*command, **options):
    """Checks that the command is refused in one line with no file touched, and returns the line."""
    before = {path: path.stat().st_mtime_ns for path in Path().rglob("*")}
    outcome = run(*command, status=1, **options)
    assert outcome.out == ""
    assert outcome.err.count("\n") == 1
    assert {path: path.stat().st_mtime_ns for path in Path().rglob("*")} == before
    return outcome.err


@functools.cache
def _validator():
    import jsonschema  # noqa: PLC0415 - slow to import, and many tests do without it.

    schema = json.loads((ROOT / "docs" / "results.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def parse(text, validate=True):
    """Reads strict JSON, and checks it against the published schema."""

    def reject(constant):
        raise ValueError(f"{constant} is not JSON")

    document = json.loads(text, parse_constant=reject)
    if validate:
        _validator().validate(document)
    return document


def load(path="out.json", validate=True):
    return parse(Path(path).read_text(encoding="utf-8"), validate)


def states(document):
    return [state for benchmark in document["benchmarks"] for state in benchmark["states"]]


def run_states(*command, status=0, validate=False, **options):
    run(*command, "--json", "out.json", status=status, **options)
    return states(load(validate=validate))


def statuses(of_states):
    return [state["status"] for state in of_states]


def summary(state, tag):
    (found,) = [each for each in state["summaries"] if each["tag"] == tag]
    return found


def figure(state, tag):
    (entry,) = [each for each in summary(state, tag)["data"] if each["name"] == "value"]
    return {"int64": int, "float64": float, "string": str}[entry["type"]](entry["value"])


def floats(data):
    return array.array("f", base64.b64decode(data) if isinstance(data, str) else data).tolist()


def read_csv(text):
    return list(csv.reader(io.StringIO(text, newline=""), strict=True))


def table_rows(markdown):
    """The cells of each Markdown table's heading and rows, still escaped."""
    lines = [line for line in markdown.split("\n") if line.startswith("| ")]
    return [[cell.strip() for cell in line[2:-2].split(" | ")] for line in lines]


def text_benchmark_index():
    """That benchmark takes its name from the environment, so tests select it by index."""
    listing = parse(run(HOST, "--jsonlist-benches").out, validate=False)
    return [each["name"] for each in listing["benchmarks"]].index("text")


def orders():
    """The values of `Us` that each process of nvbench.test.visits left in the trail."""
    by_process = {}
    for process, us in map(str.split, trail()):
        by_process.setdefault(process, []).append(int(us))
    return list(by_process.values())
