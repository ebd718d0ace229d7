"""`nvbench ab`, on scripts that stand for two builds."""

import os
import signal
import time
from pathlib import Path

import pytest
from harness import (
    BIN,
    DEVICE,
    EXACT,
    HOST,
    finish,
    orders,
    refused,
    run,
    script,
    skip_without_cuda,
    standin,
    start,
)
from stored_runs import TOOL, compared, verdicts

SWEEP = ("--", "-b", "plain", "--no-batch")


@pytest.fixture(autouse=True)
def _leaves_no_temporary_files(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setenv("TMPDIR", str(folder))
    yield
    assert list(folder.iterdir()) == []


def logging_script(name, body):
    """It gets `$result` to write, and logs its other arguments in `calls`, which `$call` counts."""
    log = f'result=$2; shift 2; echo "{name} $*" >> calls; call=$(wc -l < calls)'
    script(name, f"{log}\n{body}")
    return name


def build(name, kernel_us="100", before=""):
    skip_without_cuda()
    model = (
        f'--no-sleep --idle-gap-us 1e12 --noise 0.02 --seed "$call" --kernel-us $(({kernel_us}))'
    )
    program = f'"{standin()[0]}" {model} -- "{DEVICE}" --json "$result" "$@"'
    return logging_script(name, f"{before}\nexec {program}")


def ab(*arguments, **options):
    return compared(*arguments, command=(TOOL, "ab"), **options)


def calls():
    return Path("calls").read_text().splitlines()


def test_drift_is_cancelled_and_a_slowdown_found():
    # Each process is 3% slower than the one before.
    old = build("old", "100 + 3 * call")
    assert verdicts(ab(old, build("same", "100 + 3 * call"), "--seed", 1, *SWEEP)) == ["SAME"]
    new = build("new", "(100 + 3 * call) * 105 / 100")
    (state,) = ab(old, new, "--seed", 1, *SWEEP, status=3)["states"]
    assert state["low"] < 0.05 < state["high"]


def test_a_program_may_be_a_command_or_have_a_blank_in_its_path():
    Path(build("old")).rename("an old one")
    new = f"LENGTH=110 sh {build('new', 'LENGTH')}"
    assert verdicts(ab("./an old one", new, "--seed", 1, *SWEEP, status=3)) == ["SLOW"]
    assert "would replace the input" in refused(TOOL, "ab", new, new, "--json", "new")
    assert "not found" in run(TOOL, "ab", "absent x", new, *SWEEP, status=2).err


def test_it_runs_whole_on_the_stand_in():
    command = (*standin(*EXACT), TOOL, "ab")
    assert set(verdicts(compared(DEVICE, DEVICE, *SWEEP, command=command))) == {"SAME"}


def test_the_order_is_balanced_and_follows_the_seed():
    def order(seed):
        Path("calls").unlink(missing_ok=True)
        result = ab(build("a"), build("b"), "--seed", seed, "--max-rounds", 3, *SWEEP)
        assert f"--seed {seed}." in result["notes"][0]
        return "".join(line[0] for line in calls())

    first = order(1)
    assert {first[i : i + 4] for i in (0, 4, 8)} <= {"abba", "baab"}
    assert first == order(1) != order(2)


def restless(name, before=""):
    """Its states of 200 to 300 us never settle. Each process adds those it runs to the trail."""
    skip_without_cuda()
    variables = 'TRAIL=trail ONLY="200 300" FACTORS=$((1 + call * call * call % 7))'
    program = f'"{standin()[0]}" {" ".join(EXACT)} -- "{BIN / "nvbench.test.visits"}"'
    return logging_script(name, f'{before}\n{variables} exec {program} --json "$result" "$@"')


def states_by_process(old, new, *arguments):
    sweep = ("--", "--no-batch", "-a", "Us=[100,200,300,400]", *arguments)
    result = ab(old, new, "--max-rounds", 4, "--no-fail", "--seed", 1, *sweep)
    assert "--max-rounds" in result["notes"][-1]
    return verdicts(result), orders()


def test_later_rounds_run_only_what_is_undecided():
    judged, ran = states_by_process(restless("a"), restless("b"))
    assert judged == ["SAME", "AMBG", "AMBG", "SAME"]
    whole = [100, 200, 300, 400]
    # The last two trace the launches.
    assert ran == [whole] * 12 + [[200, 300]] * 4 + [whole] * 2


def test_the_states_of_a_shard_stay_in_it():
    _, (first, *_, last_round, _, _) = states_by_process(
        restless("a"), restless("b"), "--shard", "1/2"
    )
    assert last_round == [us for us in first if us in (200, 300)] != first


@pytest.mark.parametrize("deafness", ["unset NVBENCH_ROUND", ': > "${NVBENCH_ROUND:-/dev/null}"'])
def test_if_one_program_runs_other_states_both_run_whole(deafness):
    judged, ran = states_by_process(restless("a"), restless("b", deafness))
    assert judged == ["SAME", "AMBG", "AMBG", "SAME"]
    assert ran[-6:] == [[100, 200, 300, 400]] * 6


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("echo 'no such GPU' >&2; exit 7", "'new' exited with status 7: no such GPU."),
        ("kill -SEGV $$", "'new' was ended by a signal (Segmentation fault)."),
        ("true", "'new' wrote no result"),
        ('echo "{" > "$result"', "'new' wrote a result that cannot be read"),
    ],
)
def test_a_failing_program_is_reported_with_its_cause(body, cause):
    assert cause in run(TOOL, "ab", build("old"), logging_script("new", body), *SWEEP, status=2).err


def test_a_failed_state_is_reported():
    result = ab(HOST, HOST, "--no-fail", "--", "-b", "host_fault", "-a", "Kind=throw", status=2)
    assert "out of luck" in result["not_compared"][0]["reason"]


HANGS_IN_ROUND_TWO = '[ "$call" -lt 5 ] || { echo $$ > pid; mv pid hung; exec sleep 100; }'


def test_an_interrupt_ends_the_program_and_reports_what_is_known():
    programs = [build(name, before=HANGS_IN_ROUND_TWO) for name in ("old", "new")]
    process = start(TOOL, "ab", *programs, *SWEEP)
    while not Path("hung").exists() and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    outcome = finish(process, 130)
    assert "too few rounds" in outcome.out
    assert outcome.err == "The comparison was interrupted.\n"
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("hung").read_text()), 0)


def test_the_time_limit_ends_a_hung_program():
    hung = logging_script("hung", "sleep 100")
    assert "--max-time" in run(TOOL, "ab", hung, hung, "--max-time", "100ms", status=1).err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((HOST,), "two programs"),
        ((HOST, "missing"), "'missing' cannot be run"),
        ((HOST, "."), "is a folder"),
        ((HOST, HOST, "--max-rounds", "2"), "at least 3 rounds"),
        ((HOST, HOST, "-b", "axes"), "no option '-b'"),
        ((HOST, HOST, "--", "--baseline", "old.json"), "leave out --baseline"),
        ((HOST, HOST, "--", "--baseline=old.json"), "leave out --baseline"),
    ],
)
def test_refusals(arguments, cause):
    assert cause in refused(TOOL, "ab", *arguments)
