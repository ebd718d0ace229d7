"""Google Benchmark's JSON, and what Conbench's reader makes of it."""

import shutil
from pathlib import Path

import pytest
from harness import HOST, ROOT, TOOL, load, parse, run, states, text_benchmark_index

RECORDED = ROOT / "testing/end_to_end/fixtures/h100/usual_copy.json"


def entries(*command, **options):
    document = parse(run(*command, "--gbench-json", "-", **options).out, validate=False)
    return {each["name"]: each for each in document["benchmarks"]}


def test_conbench_reads_the_gpus_times(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / ".tools" / "benchadapt")
    monkeypatch.setenv("CONBENCH_PROJECT_REPOSITORY", "repository")
    adapters = pytest.importorskip("benchadapt.adapters", reason="run scripts/setup")
    command = [str(TOOL), "show", str(RECORDED), "-q", "--gbench-json", "out.json"]
    read = adapters.GoogleBenchmarkAdapter(command, "out.json").run()
    assert {(each.tags["name"], each.stats["unit"]) for each in read} == {("copy", "ns")}
    assert {each.tags["params"]: each.stats["data"] for each in read} == {
        f"Words:{words}{suffix}": [pytest.approx(1e9 * state["measurements"][kind]["mean"])]
        for words, state in zip((2**16, 2**22, 2**28), states(load(RECORDED, False)), strict=True)
        for kind, suffix in (("cold", ""), ("batch", "/batch"))
    }


def test_a_run_and_show_write_the_same():
    run(HOST, "-b", "axes", "--json", "out.json", "--gbench-json", "run.json")
    run(TOOL, "show", "out.json", "--gbench-json", "shown.json")
    assert Path("run.json").read_text() == Path("shown.json").read_text()
    document = load("run.json", validate=False)
    assert document["context"]["caches"] == []
    assert document["benchmarks"][0]["name"] == "axes/N:1/P:16/Q:0.5/S:a"


def test_declared_counts_give_rates():
    found = entries(HOST, "-b", "declares", "-a", "What=[elements,bytes]", "-a", "Count=5")
    elements, moved = found.values()
    assert elements["items_per_second"] == pytest.approx(10e9 / elements["real_time"])
    assert moved["bytes_per_second"] == pytest.approx(13e9 / moved["real_time"])


def test_namesakes_stay_apart():
    assert list(entries(HOST, "-b", "twin")) == ["twin/N:1", "twin#2/M:2"]


def test_a_failed_state_has_no_time_to_plot():
    found = entries(HOST, "-b", "host_fault", "-a", "Kind=throw,none", status=2)
    assert list(found) == ["host_fault/Kind:none/N:1/PauseUs:0"]


def test_users_text_and_prints_leave_the_json_valid():
    text = 'a"\\\nb'
    found = entries(HOST, "-b", text_benchmark_index(), "-b", "prints", env={"TEXT": text})
    assert {name.split("/")[0] for name in found} == {text, "prints"}


def test_a_folder_of_results_may_hold_such_a_file():
    for side in ("old", "new"):
        Path(side).mkdir()
        shutil.copy(RECORDED, side)
    run(TOOL, "show", RECORDED, "--gbench-json", "new/dashboard.json")
    assert "dashboard.json" in run(TOOL, "compare", "old", "new").err


def test_warnings_are_the_label():
    (entry,) = entries(HOST, "-b", "sleeps", "--precision", 1e-9, "--timeout", 0.01).values()
    assert "timed out" in entry["label"]
