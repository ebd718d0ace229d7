"""Work that the timed stream does not wait for, on the stand-in runtime."""

import pytest
from harness import DEVICE, EXACT, run, standin
from measuring_support import cold, doubts, exactly, measure

TWO_DEVICES = (*EXACT, "--devices", 2)


def beside(axes, *flags, model=TWO_DEVICES, status=0):
    chosen = [word for axis in axes.split() for word in ("-a", axis)]
    (state,), _ = measure("side_work", "-d", 0, *chosen, *flags, model=model, status=status)
    return state


@pytest.mark.parametrize("device", [0, 1])
@pytest.mark.parametrize("how", ["unjoined", "seldom", "seldom_sync", "tagged_sync", "timer"])
@pytest.mark.parametrize("flags", ["", "--no-batch"])
def test_it_fails_the_state_and_names_the_remedy(how, device, flags):
    state = beside(f"How={how} SideDevice={device}", *flags.split(), status=2)
    assert "cudaStreamWaitEvent" in state["skip_reason"]
    assert "--allow-background-work" in state["skip_reason"]


@pytest.mark.parametrize("axes", ["TimedUs=0", "TimedUs=0 SideUs=3", "TimedUs=20 SideUs=22"])
def test_it_is_found_when_alone_and_when_it_only_adds_up_in_a_batch(axes):
    assert "outlasts" in beside(axes, status=2)["skip_reason"]


# Each call of the framework's own then has a cost, as on a GPU.
COSTLY = (*TWO_DEVICES, "--event-overhead-us", 1, "--launch-us", 3)


@pytest.mark.parametrize("device", [0, 1])
@pytest.mark.parametrize("how", ["unjoined", "tagged_sync", "timer"])
@pytest.mark.parametrize(("side", "model"), [(23, TWO_DEVICES), (32, COSTLY)])
def test_a_few_microseconds_are_found_without_a_batch(how, device, side, model):
    axes = f"How={how} SideDevice={device} SideUs={side}"
    assert "outlasts" in beside(axes, "--no-batch", model=model, status=2)["skip_reason"]


# Here the device runs on while the host pauses.
UNHURRIED = ("--devices", 2, "--idle-gap-us", 500)


@pytest.mark.parametrize("device", [0, 1])
def test_it_is_found_though_it_ends_before_the_launcher_does(device):
    state = beside(f"PauseMs=1 SideDevice={device}", model=UNHURRIED, status=2)
    assert "outlasts" in state["skip_reason"]


@pytest.mark.parametrize("device", [0, 1])
def test_joined_work_does_not_start_before_the_gate_opens(device):
    state = beside(f"How=joined PauseMs=1 SideDevice={device}", "--no-batch", model=UNHURRIED)
    assert cold(state)["mean"] == pytest.approx(250e-6, rel=0.01)
    assert cold(state)["set_aside"]["early_start"] > 0
    assert "streams_tied" in state["warning_codes"]


def test_a_head_start_is_found_in_noise():
    flags = ("-a", "How=joined", "-a", "PauseMs=1", "-a", "TimedUs=100", "-a", "SideUs=[115:122]")
    model = (*UNHURRIED, "--noise", 0.05)
    found, _ = measure("side_work", "-d", 0, *flags, *exactly(30), model=model)
    assert all("streams_tied" in state["warning_codes"] for state in found)


def test_work_that_the_launcher_waits_for_behind_the_gate_is_timed():
    state = beside("How=awaited_untagged", "--no-batch")
    assert cold(state)["mean"] == pytest.approx(250e-6)
    assert "gate_stalled" in state["warning_codes"]


@pytest.mark.parametrize("how", ["forked", "awaited", "after_timer"])
@pytest.mark.parametrize("noise", [0, 0.3])
def test_sound_launchers_pass_however_noisy_and_whatever_the_check_costs(how, noise):
    model = (*TWO_DEVICES, "--event-overhead-us", 4, "--launch-us", 5, "--noise", noise)
    flags = ("-a", f"How={how}", "-a", "SideUs=[1:40]", "-a", "TimedUs=40", *exactly(5))
    found, _ = measure("side_work", "-d", 0, *flags, model=model)
    assert not any("streams_tied" in state.get("warning_codes", []) for state in found)


def test_it_is_found_in_real_time_too():
    assert "outlasts" in beside("SideUs=20000", model=(), status=2)["skip_reason"]


def test_a_profiled_run_finds_it_and_a_single_call_doubts_it():
    assert "outlasts" in beside("", "--profile", status=2)["skip_reason"]
    (warning,) = beside("", "--run-once")["warnings"]
    assert "seems to outlast" in warning


@pytest.mark.parametrize("device", [0, 1])
@pytest.mark.parametrize("how", ["forked", "awaited"])
def test_each_remedy_gives_the_whole_time(how, device):
    state = beside(f"How={how} SideDevice={device}")
    assert (cold(state)["mean"], doubts(state)) == (pytest.approx(250e-6), [])


def test_background_work_can_be_allowed():
    assert cold(beside("", "--allow-background-work"))["mean"] == pytest.approx(20e-6)


def test_clean_up_after_the_timer_is_not_blamed_on_the_next_call():
    assert cold(beside("How=after_timer"))["mean"] == pytest.approx(20e-6)


def test_work_that_ends_sooner_is_covered():
    assert cold(beside("SideUs=10"))["mean"] == pytest.approx(20e-6)


def test_a_launcher_that_launches_nothing_passes():
    assert "Nothing seems to have run" in beside("TimedUs=0 SideUs=0")["warnings"][0]


@pytest.mark.parametrize(
    ("how", "words"),
    [("left_current", "left device 1 current"), ("given", "cannot be used on device 0")],
)
def test_a_mix_up_of_devices_is_named(how, words):
    reason = beside(f"How={how} SideDevice=1 SideUs=0", status=2)["skip_reason"]
    assert words in reason and "cudaLaunchKernel" not in reason


def test_a_kernel_that_left_the_timed_stream_unseen_does_not_pass_as_faster():
    command = (*standin(*EXACT, "--event-overhead-us", 3), DEVICE, "-b", "moved", "--no-batch")
    command += ("--allow-background-work",)
    run(*command, "--json", "old.json")
    moved = run(*command, "--baseline", "old.json", env={"MOVED": "1"}, status=2)
    assert "may not have been timed" in moved.out + moved.err
