"""NVML, on its test double. No test may reach a real GPU's settings, and three things see to it:
the double is preloaded, the real GPUs are hidden, and no real GPU has a stand-in device's UUID."""

from pathlib import Path

import pytest
from harness import (
    DEVICE,
    EXACT,
    HOST,
    TOOL,
    figure,
    has_feature,
    load,
    run,
    standin,
    states,
    summary,
)

pytestmark = pytest.mark.skipif(not has_feature("HAS_NVML"), reason="the build has no NVML")

PLAIN = (DEVICE, "-b", "plain", "--no-batch", "--json", "out.json")
NOTE = "are not recorded"


def with_nvml(*command, status=0, devices=1, **answers):
    env = {f"NVML_DOUBLE_{name}": str(value) for name, value in answers.items()}
    env.update(NVML_DOUBLE_LOG="calls")
    return run(*standin(*EXACT, "--devices", devices), *command, env=env, status=status)


def calls(start=""):
    lines = Path("calls").read_text().splitlines() if Path("calls").exists() else []
    return [line for line in lines if line.startswith(start)]


def measured(**answers):
    with_nvml(*PLAIN, **answers)
    (state,) = states(load(validate=False))
    assert figure(state, "nv/cold/time/gpu/mean") == pytest.approx(10e-6, rel=0.01)
    assert figure(state, "nv/machine/age") == 0
    return state


def machine(state):
    tags = [each["tag"] for each in state["summaries"] if each["tag"].startswith("nv/machine/")]
    assert all("hide" in summary(state, tag) for tag in tags)
    return {tag.removeprefix("nv/machine/"): figure(state, tag) for tag in tags}


def test_the_state_is_stored_and_read_back():
    state = measured(REASONS=0x1002, GRAPHICS="77 self")
    assert machine(state) == {
        "sm_clock_rate": 1.98e9,
        "memory_clock_rate": 2.619e9,
        "power_limit": 700,
        "temperature": 41,
        "throttle_reasons": "clock_setting,0x1000",
        "other_processes": 0,
        "graphics_processes": 1,
        "age": 0,
    }
    assert state["warnings"] == []
    assert calls("set") == []
    run(TOOL, "show", "out.json", "--json", "again.json")
    assert states(load("again.json")) == [state]


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        ({"COMPUTE": "self 77"}, "1 other process was"),
        ({"COMPUTE": "77"}, None),  # Our own, under its id outside the container.
        ({"COMPUTE": "0 0 0"}, "2 other processes"),
        ({"COMPUTE": "self" + " 77" * 40}, "40 other processes"),
        ({"REASONS": 0x48}, "(hardware_slowdown,hardware_thermal)"),
        ({"REASONS": 0x4, "SM_MHZ": 1700}, "held the SM clock at 1700 MHz"),
        ({"REASONS": 0x4}, None),
        ({"REASONS": 0x3, "SM_MHZ": 1000}, None),
        ({"CELSIUS": 84}, "at 84 C, and slows down from 87 C"),
        ({"CELSIUS": 83}, None),
        ({"CELSIUS": 83, "OPERATING_CELSIUS": 0, "SLOWDOWN_CELSIUS": -2}, None),
    ],
)
def test_doubts(answers, words):
    warnings = measured(**answers)["warnings"]
    assert [words in warning for warning in warnings] == ([True] if words else [])


def test_what_is_not_reported_is_left_out():
    unsupported = ("SM_MHZ", "MEMORY_MHZ", "MILLIWATTS", "REASONS", "GRAPHICS")
    state = measured(COMPUTE=" ", **dict.fromkeys(unsupported, ""))
    assert set(machine(state)) == {"temperature", "age"}


def test_a_mig_instance_has_its_own_processes_and_the_boards_heat():
    assert machine(measured(KIND="MIG"))["temperature"] == 41
    assert calls("get CELSIUS") == ["get CELSIUS 0000:10:00.0"]
    assert calls("get COMPUTE MIG-")


def test_quick_states_share_a_slow_reading():
    with_nvml(*PLAIN, "-a", "N=[1:20]", "--run-once", CALL_US=3000)
    ages = [machine(state)["age"] for state in states(load(validate=False))]
    assert ages.count(0) == len(calls("get CELSIUS")) < len(ages) == 20


def test_each_device_is_found_by_its_uuid():
    with_nvml(*PLAIN, "-d", "2,0", devices=3)
    uuids = load()["meta"]["context"]["gpu_uuids"]
    assert calls("get CELSIUS") == [f"get CELSIUS {uuids[index]}" for index in (2, 0)]


@pytest.mark.parametrize("answers", [{"INIT_STATUS": 9}, {"KIND": "none"}])
def test_without_nvml_timings_go_on_with_one_note(answers):
    command = (*PLAIN, "-b", "device_fault", "-a", "Kind=[illegal,none]")
    outcome = with_nvml(*command, devices=2, status=2, **answers)
    assert outcome.err.count(NOTE) == 1
    assert machine(states(load())[0]) == {}
    assert states(load())[-1]["status"] == "passed"


def test_cpu_benchmarks_leave_nvml_alone():
    assert NOTE not in with_nvml(HOST, "-b", "sleeps", "--run-once").err
    assert calls() == []


def changes():
    """Each change, with its device's number in place of the UUID."""
    return [f"{line[4:].rpartition(' ')[0]} @{int(line[-2:], 16)}" for line in calls("set")]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("--pm 1", ["persistence 1 @0", "persistence 1 @1"]),
        ("-d 1 --lgc base", ["lock 4294967041 4294967041 @1"]),
        ("-d 0 --lgc max -d 1 --lgc reset", ["lock 1980 1980 @0", "unlock @1"]),
        ("-d 1 --persistence-mode 0 --lock-gpu-clocks none", ["persistence 0 @1", "unlock @1"]),
    ],
)
def test_changes_are_made_instead_of_a_run(arguments, expected):
    outcome = with_nvml(*PLAIN, *arguments.split(), devices=2)
    assert changes() == expected
    assert outcome.out.count("\n") == len(expected)
    assert not Path("out.json").exists()


@pytest.mark.parametrize(
    ("arguments", "answers", "words"),
    [
        ("-d 0,5 --pm 1", {}, "no CUDA device 5"),
        ("--pm 1 --lgc fast", {}, "no such choice"),
        ("--pm 1 --list", {}, "one thing at a time"),
        ("--pm 1", {"devices": 0}, "no device to change"),
        ("--lgc base", {"KIND": "MIG"}, "MIG instance"),
        ("--lgc max", {"MAX_MHZ": ""}, "NVML refused"),
    ],
)
def test_a_refusal_changes_nothing(arguments, answers, words):
    assert words in with_nvml(DEVICE, *arguments.split(), status=1, **answers).err
    assert changes() == []


def test_a_change_needs_root():
    outcome = with_nvml(DEVICE, "--lgc", "base", status=1, CHANGE_STATUS=4)
    assert "only root may" in outcome.err
    assert outcome.out == ""
