"""The C++ API, seen through the results of programs that use it."""

import pytest
from harness import (
    DEVICE,
    EXACT,
    HOST,
    MAINS,
    figure,
    load,
    parse,
    refused,
    run,
    run_states,
    standin,
    states,
    statuses,
)


def listed_axes(benchmark):
    listing = parse(run(HOST, "-b", benchmark, "--jsonlist-benches").out, validate=False)
    return listing["benchmarks"][0]["axes"]


def test_types_are_named_as_in_nvbench():
    (axis,) = listed_axes("names")
    assert [(value["input_string"], value["description"]) for value in axis["values"]] == [
        ("U8", "uint8_t"),
        ("F64", "double"),
        ("opaque", ""),
        ("Named", "a named type"),
        ("BoxI32", "boxed"),
        ("std::pair<int, float>", ""),
        ("7", "std::integral_constant<unsigned int, 7u>"),
        ("Green", "a color"),
        ("1", "nvbench::enum_type<(shape)1, shape>"),
        ("1", "nvbench::enum_type<true, bool>"),
    ]


def test_unnamed_type_axes_get_default_names():
    assert [axis["name"] for axis in listed_axes("order")] == ["T", "U", "A", "B"]
    assert [axis["name"] for axis in listed_axes("five")] == ["T0", "T1", "T2", "T3", "T4"]


def test_last_type_axis_and_first_value_axis_vary_fastest():
    expected = [
        (f"T={t} U={u} A={a} B={b}", f"{t};{u};", 3 * i + u - 1)
        for i, t in enumerate(["I32", "F32"])
        for u in (1, 2, 3)
        for b in "xy"
        for a in (1, 2)
    ]
    found = run_states(HOST, "-b", "order")
    assert [
        (s["name"], figure(s, "instantiated"), s["type_config_index"]) for s in found
    ] == expected


def test_a_subset_of_types_calls_the_matching_functions():
    found = run_states(
        HOST, "-b", "order", "-a", "T=F32", "-a", "U=[3,2]", "-a", "A=1", "-a", "B=x"
    )
    assert [(figure(s, "instantiated"), s["type_config_index"]) for s in found] == [
        ("F32;2;", 4),
        ("F32;3;", 5),
    ]
    assert [value["is_active"] for value in load()["benchmarks"][0]["axes"][1]["values"]] == [
        False,
        True,
        True,
    ]


def test_every_way_to_register_runs():
    names = [
        "overloaded",
        "pointer",
        "templated<int, 2>",
        "looped_a",
        "looped_b",
        "local_typed",
        "by_hand",
    ]
    found = run_states(HOST, *[part for name in names for part in ("-b", name)])
    assert statuses(found) == ["passed"] * len(names)


def test_a_held_summary_stays_valid_while_others_are_added():
    assert "1 passed" in run(HOST, "-b", "host_fault", "-a", "Kind=holds_a_summary").out


def test_cpu_timer_gives_seconds():
    (state,) = run_states(HOST, "-b", "own_timer")
    assert 0.002 <= figure(state, "slept") < 120


def test_getters():
    found = run_states(HOST, "-b", "getters")
    assert [state["axis_values"][2]["value"] for state in found] == ["0.1", "0.2", "0.3"]
    assert [
        figure(found[0], tag)
        for tag in ("description", "values", "defaults", "benchmark", "settings")
    ] == [
        "getters [N=2^3 S{ct} %=s Q=0.1]",
        "8s0.100000",
        "5ff8",
        "getters3",
        "stdrel3 0.005000",
    ]


def test_a_custom_criterion_takes_flags_and_gets_fresh_defaults():
    scope = ("-b", "counts_calls", "--stopping-criterion", "fixed")
    found = run_states(HOST, *scope, "--fixed-count", "40", "--fixed-label", "x", *scope)
    assert [figure(state, "nv/cpu_only/sample_size") for state in found] == [40, 25]
    assert [figure(state, "calls") for state in found] == [41, 26]
    assert found[0]["measurements"]["cpu_only"]["method"]["criterion_params"] == {
        "fixed-count": 40,
        "fixed-label": "x",
        "fixed-scale": 1,
    }
    assert "--fixed-count" in run(HOST, "--help").out


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("exponent", ["'mistaken'", "'Size'", "1024"]),
        ("same_axis", ["'mistaken'", "'N'"]),
        ("stride", ["range(1, 5, 0)", "stride"]),
        ("criterion", ["'mistaken'", "did you mean 'entropy'"]),
        ("parameter", ["'mistaken'", "did you mean 'precision'"]),
        ("type_names", ["'mistaken'", "2 names for 0"]),
        ("too_many", ["mistaken", "10"]),
    ],
)
def test_a_mistake_in_a_declaration_is_refused(mistake, words):
    sentence = refused(HOST, "-b", "mistaken", "--json", "out.json", env={"MISTAKE": mistake})
    assert all(word in sentence for word in words), sentence


def test_a_mistake_does_not_stop_other_benchmarks():
    assert statuses(run_states(HOST, "-b", "pointer", env={"MISTAKE": "exponent"})) == ["passed"]


def test_device_objects():
    first, second, only = run_states(
        *standin(*EXACT, "--devices", "2"), DEVICE, "-b", "device_objects", "-b", "second_device"
    )
    assert [
        (s["device"], figure(s, "id"), figure(s, "is_active")) for s in (first, second, only)
    ] == [(0, 0, 1), (1, 1, 1), (1, 1, 1)]
    device = load()["devices"][0]
    assert [figure(first, tag) for tag in ("devices", "sms", "total", "ready")] == [
        2,
        device["number_of_sms"],
        device["global_memory_size"],
        1,
    ]
    assert figure(first, "timer") == pytest.approx(250e-6)
    assert figure(first, "nv/cold/time/gpu/mean") == pytest.approx(50e-6)
    assert "batch" not in first["measurements"]


def test_summaries_can_be_read_after_exec():
    found = run_states(*standin(*EXACT), DEVICE, "-b", "kernel_sweep")
    assert [figure(state, "batch") for state in found] == pytest.approx([10e-6] * 4)


def test_a_bare_word_is_taken_for_a_benchmark_unless_it_is_a_flags_name():
    assert "put -b before" in refused(HOST, "sum")
    assert "did you mean '--list'?" in refused(HOST, "list")


def test_hooks_run_in_order():
    outcome = run(MAINS, "--rmm_mode", "pool", "-q", env={"MAIN": "hooks"})
    order = "+pre,+post,argv,args,parse_pre,parse_post 1,finalize_pre,-post,finalize_post,-pre"
    assert outcome.err.splitlines() == order.split(",")


@pytest.mark.parametrize("output", [("--json", "stdout"), ("--json=-",), ("--json", "/dev/stdout")])
def test_what_a_hook_prints_stays_out_of_data_on_stdout(output):
    outcome = run(MAINS, *output, "-a", "Kind=[crash,ok]", env={"MAIN": "hooks"}, status=2)
    assert statuses(states(parse(outcome.out))) == ["failed", "passed"]
    assert outcome.err.count("pre is ready") == 2


def test_a_hook_that_takes_an_output_flag_for_itself_keeps_stdout():
    assert "a page of its own" in run(MAINS, "--html=-", env={"MAIN": "hooks"}).out


def test_a_hooks_exception_reaches_the_custom_catch():
    assert run(MAINS, "--throw", env={"MAIN": "hooks"}, status=42).err.endswith("-post\n-pre\n")


@pytest.mark.parametrize("main", ["bare", "composed"])
def test_any_main_gets_the_exit_statuses(main):
    env = {"MAIN": main}
    run(MAINS, env=env)
    run(MAINS, "-a", "Kind=throw", env=env, status=2)
    run(MAINS, "-a", "Kind=throw", "--allow-failures", env=env)
    assert "--timeout" in refused(MAINS, "--timout", "1", env=env)


def test_a_main_can_read_and_change_finished_states():
    found = run_states(MAINS, "-a", "Kind=[a,b]", env={"MAIN": "composed"})
    assert [figure(state, "twice") for state in found] == [2, 2]


def test_an_exception_in_main_loses_no_results():
    outcome = run(
        MAINS, "--json", "out.json", env={"MAIN": "composed", "THROW_BEFORE_RESULTS": "1"}, status=1
    )
    assert "main gave up" in outcome.err
    assert statuses(states(load())) == ["passed"]
