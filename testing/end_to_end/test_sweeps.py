"""Zips, cases, predicates, values on request and checked getters."""

import signal
from pathlib import Path

import pytest
from harness import TOOL, figure, load, refused, run, run_states, states
from sweep_support import SMALL, SWEEPS, listed_count, names, ran, without_times


def axis_flags(*axes):
    return [word for axis in axes for word in ("-a", axis)]


@pytest.mark.parametrize(
    ("benchmark", "axes", "expected"),
    [
        ("zipped", [], "M=1 S=a N=2^6; M=2 S=a N=2^5; M=1 S=b N=2^6; M=2 S=b N=2^5"),
        ("zipped", ["S=z"], "M=1 S=z N=2^6; M=2 S=z N=2^5"),
        ("zipped", ["S=a", "M=2"], "M=2 S=a N=2^5"),
        ("zipped", ["S=a", "N=64"], "M=1 S=a N=2^6"),
        ("zipped", ["S=a", "N[pow2]=4"], "M=3 S=a N=2^4"),
        ("zipped", ["S=a", "M=[2,1]", "N=[32,64]"], "M=1 S=a N=2^6; M=2 S=a N=2^5"),
        ("zipped", ["S=a", "M=[1,9]", "N=[7,8]"], "M=1 S=a N=7; M=9 S=a N=8"),
        ("cases", [], "M=2 Q=0.5 S=x; M=1 Q=1 S=y; M=2 Q=1 S=y"),
        ("cases", ["M=2"], "M=2 Q=0.5 S=x; M=2 Q=1 S=y"),
        ("cases", ["M=2", "Q=1"], "M=2 Q=1 S=y"),
        ("cases", ["M=1", "Q=0.5", "S=x"], "M=1 Q=0.5 S=x"),
        ("triangle", [], "A=1 B=2; A=2 B=2; A=1 B=3; A=2 B=3; A=3 B=3"),
        ("triangle", ["A=[3,9]", "B=[4,8]"], "A=3 B=4; A=3 B=8"),
        ("requested", [], "T=I8; T=F64"),
        ("requested", ["T=[F32,F64]"], "T=F32; T=F64"),
        ("zipped_types", [], "T=I8 Bytes=1; T=F32 Bytes=4; T=F64 Bytes=8"),
        ("zipped_types", ["Bytes=[4,8]"], "T=F32 Bytes=4; T=F64 Bytes=8"),
    ],
)
def test_what_runs_is_what_is_listed_counted_and_stored(benchmark, axes, expected):
    args = ("-b", benchmark, *axis_flags(*axes))
    wanted = [f"{benchmark} [{name}]" for name in expected.split("; ")]
    assert ran(*args, "--json", "out.json") == wanted
    stored = load(validate=False)
    assert names(stored) == wanted
    assert {figure(state, "count") for state in states(stored)} == {len(wanted)}
    assert listed_count(*args) == len(wanted)
    if benchmark != "requested":
        listing = run(SWEEPS, *args, "--list").out.split("### States\n\n")[1]
        assert listing.split("\n\n")[0] == "\n".join(f"* `{n}`" for n in expected.split("; "))


def test_a_thinned_type_axis_runs_the_right_instantiations():
    found = run_states(SWEEPS, "-b", "requested", "-b", "zipped_types", "-a", "Bytes=[4,8]")
    assert [figure(state, "size") for state in found] == [1, 8, 4, 8]


def test_a_predicate_that_keeps_nothing_is_pointed_out():
    assert "keep_if accepts none" in run(SWEEPS, "-b", "triangle", "-a", "A=9").err


def test_the_listing_offers_values_on_request():
    out = run(SWEEPS, "-b", "requested", "--list").out
    assert "* `T` : type, and only on request `F32`\n" in out


@pytest.mark.parametrize(
    ("benchmark", "axes", "cause"),
    [
        ("zipped", ["M=7"], "no case has 'M=7'"),
        ("zipped", ["M=[1,2]", "N=64"], "no case with the other values given has 'M=2'"),
        ("zipped", ["M=[1,2]", "N=[32,64]"], "could pick declared cases or pair"),
        ("zipped", ["M=3"], "runs only on request"),
        ("zipped_types", ["T=[F32,I8]", "Bytes=[2,3]"], "one, if it holds types"),
        ("uneven", [], "'A' has 2 values and 'B' has 1"),
        ("unknown", [], "zip_axes names 'Z'"),
        ("twice", [], "'B' is zipped twice"),
        ("ragged", [], "case 2 of add_cases has 1 values for 2 names"),
        ("mixed", [], "both strings and numbers"),
        ("unlisted", [], "names 3, which the axis 'A' does not list"),
        ("throwing", [], "keep_if predicate failed for throwing [A=2]"),
        ("triangle", ["A=[1:1e5]", "B=[1:1e5]"], "past the limit of 100000000"),
    ],
)
def test_refusals(benchmark, axes, cause):
    assert cause in refused(SWEEPS, "-b", benchmark, *axis_flags(*axes), "--json", "out.json")


def test_the_state_limit_counts_a_zip_once():
    long_axes = axis_flags("M=[1:20000]", "Q=[1:20000]", "S=x")
    assert "equally many" in refused(SWEEPS, "-b", "cases", *long_axes)
    assert listed_count("-b", "zipped", *axis_flags("M=[1:20000]", "N=[1:20000]")) == 40000


def test_sparse_results_survive_the_reader():
    run(SWEEPS, *SMALL, "--shuffle", "--repetitions", 2, "--json", "out.json", "--csv", "out.csv")
    run(TOOL, "show", "out.json", "--json", "again.json", "--csv", "again.csv")
    assert load("again.json", validate=False) == load()
    assert Path("again.csv").read_text() == Path("out.csv").read_text()


def test_a_merge_joins_the_cases_of_zips():
    for name, selection in (("a", "M=2"), ("b", "M=1")):
        run(SWEEPS, "-b", "cases", "-a", selection, "--json", f"{name}.json")
    run(TOOL, "merge", "a.json", "b.json", "-o", "out.json")
    merged = load()
    assert [s["name"] for s in states(merged)] == ["M=2 Q=0.5 S=x", "M=2 Q=1 S=y", "M=1 Q=1 S=y"]
    assert {(a["zip"], len(a["values"])) for a in merged["benchmarks"][0]["axes"]} == {(1, 3)}


def test_states_that_were_never_planned_are_not_missing_from_a_merge():
    stop = {"AT": "triangle [A=1 B=3]", "RAISE": str(signal.SIGINT.value)}
    ran("-b", "triangle", "--json", "cut.json", status=128 + signal.SIGINT, **stop)
    assert load("cut.json")["meta"]["partial"]
    ran("-b", "triangle", "-a", "B=3", "--json", "rest.json")
    ran("-b", "triangle", "--json", "whole.json")
    run(TOOL, "merge", "cut.json", "rest.json", "-o", "out.json")
    merged = load(validate=False)
    assert not merged["meta"]["partial"]
    assert without_times(merged) == without_times(load("whole.json", validate=False))


@pytest.mark.parametrize(
    ("wanted", "axis", "fitting", "unfitting"),
    [
        ("int", "I", [-(2**31), 2**31 - 1], [-(2**31) - 1, 2**31]),
        ("int64", "I", [-(2**63), 2**62], []),
        ("size", "I", [0, 2**62], [-1]),
        ("bool", "I", [0, 1], [-1, 2]),
        ("enum", "I", [255], [256]),
        ("float_of_int", "I", [2**24], [2**24 + 1]),
        ("float", "F", [0, 0.5], [1e39, 1e-60]),
        ("int_of_float", "F", [], [1]),
        ("double_of_string", "F", [], [1]),
    ],
)
def test_a_value_that_does_not_fit_fails_its_state(wanted, axis, fitting, unfitting):
    flags = axis_flags(f"As={wanted}", f"{axis}={fitting + unfitting}")
    found = run_states(SWEEPS, "-b", "getters", *flags, status=2 if unfitting else 0)
    assert [figure(state, "got") for state in found[: len(fitting)]] == fitting
    reasons = [state["skip_reason"] for state in found[len(fitting) :]]
    assert ["does not fit" in reason for reason in reasons] == [True] * len(unfitting)
