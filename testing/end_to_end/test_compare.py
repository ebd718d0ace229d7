"""`nvbench compare`, and the names under which scripts call it."""

import shutil
import signal
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import BIN, DEVICE, EXACT, HOST, ROOT, refused, run, standin, table_rows
from stored_runs import TOOL, State, compared, sweep, verdicts, write

SIDES = ("ref.json", "new.json")


def write_sides(before, after, **options):
    write("ref.json", before, **options)
    write("new.json", after, **options)


def names(comparison):
    return [state["state"] for state in comparison["states"]]


def differences(comparison):
    return {each["subject"]: (each["reference"], each["new"]) for each in comparison["differences"]}


@pytest.mark.parametrize("has_samples", [False, True])
def test_each_state_gets_a_change_an_interval_and_a_verdict(has_samples):
    after = [State({"N": n}, 100e-6 * f) for n, f in enumerate([1.1, 0.9, 1], start=1)]
    write_sides(sweep(4), [*after, State({"N": 4}, noise=0.25)], has_samples=has_samples)
    result = compared(*SIDES, status=3)
    assert verdicts(result) == ["SLOW", "FAST", "SAME", "AMBG"]
    slow = result["states"][0]
    assert (slow["benchmark"], slow["state"]) == ("copy", "Device=0 N=1")
    assert 0.09 < slow["low"] < slow["change"] < slow["high"] < 0.11
    assert result["states"][3]["reason"] == "too noisy"
    assert verdicts(compared(*SIDES, "--threshold", "15"))[:3] == ["SAME"] * 3


def test_a_spike_does_not_hide_a_large_regression_among_many_states():
    write("ref.json", sweep(300), has_samples=True)
    write("new.json", [State({"N": 1}, 200e-6, spike=8), *sweep(300)[1:]], has_samples=True)
    found = verdicts(compared(*SIDES, status=3))
    assert (found[0], found.count("SLOW")) == ("SLOW", 1)


def test_only_a_regression_fails_however_many_there_are():
    write_sides(sweep(256, samples=20), sweep(256, 1.2, samples=20))
    assert verdicts(compared(*SIDES, status=3)) == ["SLOW"] * 256
    assert verdicts(compared(*SIDES, "--no-fail")) == ["SLOW"] * 256
    assert verdicts(compared(*reversed(SIDES))) == ["FAST"] * 256


@pytest.mark.parametrize("has_samples", [False, True])
def test_one_sample_a_side_decides_nothing(has_samples):
    write_sides(sweep(1, samples=1), sweep(1, 2, samples=1), has_samples=has_samples)
    (state,) = compared(*SIDES, status=2)["states"]
    assert (state["verdict"], state["reason"], state["low"]) == ("AMBG", "too few samples", None)
    assert state["change"] == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("metric", ["cold", "nv/cold/bw/item_rate"])
def test_a_lower_clock_is_not_blamed_on_the_code(metric):
    after = [State({"N": n}, s, hz=1.7e9) for n, s in [(1, 105e-6), (2, 120e-6)]]
    write_sides(sweep(2), after)
    result = compared(*SIDES, "--metric", metric, status=3)
    assert verdicts(result) == ["AMBG", "SLOW"]
    assert result["states"][0]["reason"] == "the SM clock differs by -5.6%"


@pytest.mark.parametrize("metric", ["cold", "nv/cpu_only/bw/item_rate"])
def test_cpu_times_are_judged_at_equal_clocks(metric):
    def write_run(name, hz, factors):
        clock = {"nv/cpu_only/cpu_clock_rate/mean": (hz, "frequency")}
        times = enumerate(factor * 400e3 / hz for factor in factors)
        write(name, [State({"N": n}, s, is_cpu_only=True, more=clock) for n, s in times])

    for run_number, hz in enumerate([3.0e9, 3.1e9, 3.2e9, 3.3e9, 3.4e9]):
        write_run(f"old/{run_number}.json", hz, [1, 1, 1])
        write_run(f"new/{run_number}.json", hz * 1.2, [1.1, 1, 0.9])
    result = compared("old", "new", "--metric", metric, status=3)
    assert verdicts(result) == ["SLOW", "AMBG", "FAST"]
    reasons = [state["reason"] for state in result["states"]]
    assert reasons == ["the CPU clock differs by +20.0%"] * 3
    assert result["states"][0]["change"] * (1 if "rate" in metric else -1) > 0
    opposite = "--lower-is-better" if "rate" in metric else "--higher-is-better"
    turned = compared("old", "new", "--metric", metric, opposite, status=3)
    assert verdicts(turned) == ["AMBG", "AMBG", "SLOW"]
    summary = run(TOOL, "compare", "old", "new", "--metric", metric, status=3).out
    assert "Ambiguous:   1\n    - the CPU clock differs: 1\n" in summary


def test_the_overlap_is_compared_and_the_rest_listed():
    write("ref.json", sweep(3), ("gone", sweep(1)))
    write("new.json", ("added", sweep(1)), [*sweep(4)[:0:-1]])
    result = compared(*SIDES, status=2)
    assert names(result) == ["Device=0 N=2", "Device=0 N=3"]
    assert [(each["title"], each["state"], each["reason"]) for each in result["not_compared"]] == [
        ("copy", "Device=0 N=1", "only in the reference"),
        ("gone", "Device=0 N=1", "only in the reference"),
        ("added", "Device=0 N=1", "only in the new run"),
        ("copy", "Device=0 N=4", "only in the new run"),
    ]
    printed = run(TOOL, "compare", *SIDES, status=2).out
    assert "- `gone [Device=0 N=1]`: only in the reference" in printed


def test_axes_match_by_value_in_any_order():
    write_sides([State({"A": 1, "B": 2.0})], [State({"B": 2, "A": 1})])
    assert verdicts(compared(*SIDES)) == ["SAME"]
    run(HOST, "-b", "axes", "-a", "P[pow2]=4", "--json", "ref.json")
    run(HOST, "-b", "axes", "-a", "P=16", "--json", "new.json")
    result = compared(*SIDES, "--no-fail")
    assert (len(result["states"]), result["not_compared"]) == (4, [])


def test_a_retuned_kernel_meets_the_old_one():
    before = [State({"Block": 128, "N": n}) for n in (1, 2)]
    times = {(256, 1): 80, (512, 1): 90, (256, 2): 150, (512, 2): 120}
    after = [State({"Block": b, "Items": 2, "N": n}, us * 1e-6) for (b, n), us in times.items()]
    write_sides(before, after)
    flags = ("--ignore-axis", "Block,Items")
    result = compared(*SIDES, *flags, status=3)
    assert [each["change"] for each in result["states"]] == pytest.approx([-0.2, 0.2], abs=0.01)
    assert differences(result) == {"Axis Block": ("128", "256, 512")}
    assert "2 left out" in result["notes"][0]
    assert "did you mean 'Block'?" in refused(TOOL, "compare", *SIDES, "--ignore-axis", "Blok")

    after[1].skip = "Unexpected error: wrong"
    write("new.json", after)
    assert compared(*SIDES, *flags, "--no-fail", status=2)["not_compared"][0]["has_failed"]


def test_benchmarks_with_one_name_stay_apart():
    write("ref.json", sweep(1), sweep(1, 2))
    write("new.json", sweep(1), sweep(1, 3))
    result = compared(*SIDES, status=3)
    assert [(each["title"], each["verdict"]) for each in result["states"]] == [
        ("copy", "SAME"),
        ("copy (2)", "SLOW"),
    ]


def test_other_devices_are_compared_and_shown():
    write("ref.json", sweep(1))
    write("new.json", sweep(1, device=1), gpus=("GPU A", "GPU B"))
    result = compared(*SIDES)
    assert verdicts(result) == ["SAME"]
    assert differences(result) == {"GPU": ("GPU A", "GPU B"), "GPU index": ("0", "1")}
    assert r"[0] GPU A -> [1] GPU B" in run(TOOL, "compare", *SIDES).out


def test_devices_pair_by_identity_unless_chosen():
    write("ref.json", sweep(1) + sweep(1, 2, device=1), gpus=("GPU A", "GPU B"))
    write("new.json", sweep(1, 2) + sweep(1, device=1), gpus=("GPU B", "GPU A"))
    assert verdicts(compared(*SIDES)) == ["SAME", "SAME"]
    chosen = ("--reference-devices", "0,1", "--compare-devices", "0,1")
    assert verdicts(compared(*SIDES, *chosen, status=3)) == ["SLOW", "FAST"]
    assert "device 5" in refused(TOOL, "compare", *SIDES, "--compare-devices", "5")


def test_cpu_only_results_are_compared():
    write_sides(sweep(1, is_cpu_only=True), sweep(1, 1.1, is_cpu_only=True), gpus=())
    result = compared(*SIDES, status=3)
    assert (names(result), verdicts(result)) == (["N=1"], ["SLOW"])


def test_our_own_results_by_each_time_and_with_another_cache_policy():
    for path, seed, time, cache in [("ref.json", 1, 50, "cold"), ("new.json", 2, 55, "warm")]:
        model = standin(*EXACT, "--kernel-us", time, "--noise", 0.02, "--seed", seed)
        run(*model, DEVICE, "-b", "plain", "--cache", cache, "--json", path)
    for metric, heading in [("cold", "GPU Time"), ("batch", "Batch GPU")]:
        result = compared(*SIDES, "--metric", metric, status=3)
        (state,) = result["states"]
        assert (state["metric"], state["change"]) == (heading, pytest.approx(0.1, abs=0.02))
    assert differences(compared(*SIDES, status=3)) == {"Cache policy": ("cold", "warm")}
    assert compared(*SIDES, "--metric", "cpu", "--no-fail")["states"][0]["metric"] == "CPU Time"


def test_a_summary_with_no_spread_needs_several_runs_or_an_assumed_one():
    def write_ratio(path, value):
        write(path, [State({"N": 1}, more={"my/ratio": (value, "")})])

    for path in ["ref.json", "a/1.json", "a/2.json"]:
        write_ratio(path, 2.0)
    for path in ["new.json", "b/1.json", "b/2.json"]:
        write_ratio(path, 3.0)
    metric = ("--metric", "ratio")
    assert compared(*SIDES, *metric, status=2)["states"][0]["reason"] == "no spread is known"
    assert verdicts(compared("ref.json", "a/1.json", *metric)) == ["SAME"]
    assert verdicts(compared(*SIDES, *metric, "--run-spread", "0", status=3)) == ["SLOW"]
    assert verdicts(compared("a", "b", "--metric", "my/ratio", "--higher-is-better")) == ["FAST"]
    write_ratio("ref.json", 0.0)
    (state,) = compared(*SIDES, *metric, status=2)["states"]
    assert (state["verdict"], state["change"]) == ("AMBG", None)


def test_several_runs_a_side_show_their_spread():
    for number, factor in enumerate([1, 1.08, 0.94]):
        write(f"a/{number}.json", sweep(3, factor))
        write(f"b/{number}.json", sweep(3, factor * 1.03))
    assert verdicts(compared("a/0.json", "b/0.json", status=3)) == ["SLOW"] * 3
    result = compared("a", "b")
    assert verdicts(result) == ["AMBG"] * 3
    assert result["states"][0]["new_runs"] == 3
    assert verdicts(compared("--ref", "a/0.json", "--ref", "a/1.json", "b/0.json")) == ["AMBG"] * 3
    assert "twice" in refused(TOOL, "compare", "--ref", "a", "--ref", "a/0.json", "b")


def test_a_side_takes_all_that_a_shells_pattern_gives():
    old, new = ([f"{side}/{number}.json" for number in range(3)] for side in "ab")
    for file, factor in zip(old + new, [1, 1.08, 0.94, 1.03, 1.11, 0.97], strict=True):
        write(file, sweep(1, factor))
    for words, runs in [
        (("--ref", *old, "--new", *new), (3, 3)),
        ((f"--new={new[0]}", new[1], "--ref", old[0]), (1, 2)),
        ((old[0], "--new", *new[:2]), (1, 2)),
        (("--ref", *old, new[0]), (3, 1)),
        (("--new", new[0], old[0]), (1, 1)),
    ]:
        (state,) = compared(*words, "--no-fail")["states"]
        assert (state["reference_runs"], state["new_runs"]) == runs
    assert "each of --ref and --new" in refused(TOOL, "compare", "--ref", *old, *new)


@pytest.mark.parametrize("programs", [("sort", "scan"), ("", "")])
def test_folders_keep_programs_apart(programs):
    for side, factors in [("a", (1, 5)), ("b", (1.1, 5))]:
        for name, program, factor in zip("xy", programs, factors, strict=True):
            write(f"{side}/{name}.json", sweep(1, factor), program=program)
    # Only the scripts' names take files of one program for different work.
    command = (TOOL, "compare") if programs[0] else (BIN / "nvbench-compare",)
    assert verdicts(compared("a", "b", status=3, command=command)) == ["SLOW", "SAME"]


def test_other_json_in_a_folder_is_left_out_unless_it_stands_for_a_result():
    for side, factor in [("a", 1), ("b", 1.1)]:
        write(f"{side}/x.json", sweep(1, factor))
        Path(f"{side}/machine.json").write_text('{"host": "h"}')
    Path("b/compile_commands.json").write_text("[]")
    assert run(TOOL, "compare", "a", "b", status=3).err.count("It is left out.") == 3
    assert "no 'benchmarks'" in refused(TOOL, "compare", "a/x.json", "b/machine.json")
    write("a/machine.json", sweep(1))
    assert run(TOOL, "compare", "a", "b", status=1).err.endswith("no 'benchmarks'.\n")


def test_a_file_is_the_same_as_itself_and_the_report_says_why():
    write("ref.json", sweep(2, noise=0.2))
    result = compared("ref.json", shutil.copy("ref.json", "new.json"))
    assert verdicts(result) == ["SAME"] * 2
    assert result["notes"] == ["Both sides hold the very same measurements."]


@pytest.mark.parametrize("command", [(TOOL, "compare"), (BIN / "nvbench-compare-robust",)])
def test_a_failed_state_fails_the_comparison(command):
    write_sides(sweep(2), [*sweep(1), State({"N": 2}, skip="Unexpected error: no memory")])
    (failed,) = compared(*SIDES, "--no-fail", status=2, command=command)["not_compared"]
    assert failed["reason"] == "failed in the new run: Unexpected error: no memory"
    compared(*reversed(SIDES), command=command)

    run(HOST, "-b", "host_fault", "--json", "ref.json")
    run(HOST, "-b", "host_fault", "-a", "Kind=throw", "--json", "new.json", status=2)
    assert "out of luck" in run(*command, *SIDES, status=2).out


def test_a_partial_new_run_fails_the_comparison():
    states = (HOST, "-b", "host_fault", "-a", "N=[1:3]")
    run(*states, "--json", "ref.json")
    run(*states, "--json", "new.json", env={"SIGNAL_AT": f"3 {signal.SIGINT:d}"}, status=130)
    result = compared(*SIDES, "--no-fail", status=2)
    assert (len(result["states"]), result["is_partial"]) == (2, True)
    assert "partial" in compared(*reversed(SIDES), "--no-fail")["notes"][0]


def test_filters():
    states = [State({"T": kind, "N": n}) for kind in ("a", "b") for n in (2, 4, 8)]
    for path in SIDES:
        write(path, states, ("scan", sweep(2)))
    assert len(names(compared(*SIDES, "-a", "T=a"))) == 3
    assert len(names(compared(*SIDES, "-a", "N=2"))) == 3
    assert len(names(compared(*SIDES, "-a", "N=2^3", "-a", "N[pow2]=2", "-a", "T=b"))) == 2
    scoped = ("-b", "copy", "-a", "N=2", "-b", "scan")
    assert len(names(compared(*SIDES, *scoped))) == 4
    assert len(names(compared(*SIDES, *scoped, command=[BIN / "nvbench-compare"]))) == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((*SIDES, "-b", "cpy"), "did you mean 'copy'"),
        ((*SIDES, "-b", "copy", "-b", "scan"), "no benchmark 'scan'"),
        ((*SIDES, "-a", "N=99"), "no state for --axis 'N=99'"),
        ((*SIDES, "-a", "M=1", "--no-fail"), "no state for --axis 'M=1'"),
        ((*SIDES, "-a", "N"), "gives no values"),
        ((*SIDES, "--metric", "batch"), "the metric 'batch'"),
        ((*SIDES, "--metric", "clod"), "did you mean 'cold'?"),
        ((*SIDES, "--metric", "nv/cold/bw/item_rat"), "did you mean 'nv/cold/bw/item_rate'?"),
        ((*SIDES, "--threshold", "-1"), "--threshold"),
        ((*SIDES, "--display", "simpel"), "did you mean 'simple'"),
        ((*SIDES, "--json", "new.json"), "replace the input"),
        ((*SIDES, "--json", "x", "--junit", "x"), "Two outputs"),
        ((*SIDES, "other.json"), "neither side"),
        (("ref.json",), "two files or folders"),
        (("ref.json", "other.json", "--json", "out.json"), "no state in common"),
        (("ref.json", "none.json"), "no state in common"),
        (("ref.json", "empty.json"), "empty.json"),
        (("ref.json", "missing.json"), "missing.json"),
        (("ref.json", "folder"), "holds no .json file"),
    ],
)
def test_refusals(arguments, cause):
    write_sides(sweep(2), sweep(2))
    write("other.json", ("other", sweep(1)))
    write("none.json")
    Path("empty.json").touch()
    Path("folder").mkdir()
    assert cause in refused(TOOL, "compare", *arguments)


def test_reports_keep_users_text_as_text():
    text = '<b>|"x"&\n\uffff'
    before = [State({"S": text}), State({"S": "level"}), State({"S": "bad"})]
    after = [State({"S": text}, 2e-4), before[1], State({"S": "bad"}, skip="Unexpected error: <")]
    write_sides((text, before), (text, after))
    run(TOOL, "compare", *SIDES, "--junit", "out/junit.xml", "--md", "out/review.md", status=2)

    suite = ElementTree.parse("out/junit.xml").getroot()[0]
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [case[0].tag for case in suite] == ["failure", "system-out", "error"]
    assert suite[0].get("classname") == '<b>|"x"& \ufffd'
    shown, folded = Path("out/review.md").read_text().split("<details>")
    assert shown.startswith("### Not passed: 1 slower, 1 failed")
    assert table_rows(shown)[1][0].startswith(r"\<b\>\|")
    assert (table_rows(shown)[1][-2], table_rows(folded)[1][-2]) == ("SLOW", "SAME")


def test_the_page_holds_the_comparison():
    write_sides(sweep(1), sweep(1, 1.1))
    page = run(TOOL, "compare", *SIDES, "--html", "-", status=3).out
    assert page.lower().startswith("<!doctype html>")
    assert '"Device=0 N=1"' in page


def test_a_lost_output_spares_the_others():
    write_sides(sweep(1), sweep(1))
    outcome = run(TOOL, "compare", *SIDES, "--md", "/dev/full", "--json", "out.json", status=1)
    assert "/dev/full" in outcome.err
    assert "SAME" in Path("out.json").read_text()


@pytest.mark.parametrize(
    ("command", "status", "two_percent"),
    [
        ([BIN / "nvbench-compare"], 3, "0.02"),
        ([BIN / "nvbench-compare-legacy"], 3, "0.02"),
        ([BIN / "nvbench-compare-robust", "--display", "simple"], 0, "2"),
        ([sys.executable, "nvbench_compare.py"], 3, "0.02"),
    ],
)
def test_the_names_that_scripts_call(command, status, two_percent):
    shutil.copy(ROOT / "scripts" / "nvbench_compare.py", ".")
    Path("nvbench-compare").symlink_to(TOOL)
    write_sides(sweep(2), [*sweep(1, 1.1), State({"N": 2})])
    flags = ("--no-color", "--ignore-devices", "--threshold-diff", two_percent)
    outcome = run(*command, *SIDES, *flags, status=status)
    headings, row = table_rows(outcome.out)
    assert " ".join(headings) == "N Ref Time Ref Noise Cmp Time Cmp Noise Diff %Diff Status"
    assert (row[0], row[-1]) == ("1", "SLOW")
    assert "- Total Matches: 2" in outcome.out
    assert "\x1b[1;31mSLOW" in run(*command, *SIDES, "--color", status=status).out
    assert "--html" in refused(*command, *SIDES, "--plot")
