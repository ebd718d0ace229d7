"""The %%nvbench magic in a real kernel, on the stand-in. Most tests share one compiled cell."""

import base64
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import harness
import pytest
from cuda.bench.notebook.child import _Relay
from notebook_kernel import Kernel

HAS_CUDA = not harness.has_feature("NO_CUDA")
needs_cuda = pytest.mark.skipif(not HAS_CUDA, reason="the build has no CUDA")

CELL = r"""
#include "answer.hpp"
#include <cstdio>
#include <unistd.h>

void host(nvbench::state &state) {
  const auto mode = state.get_string("Mode{io}");
  if (mode == "crash") *static_cast<volatile int *>(nullptr) = 0;
  if (mode == "hang") std::puts("hanging"), pause();
  for (int i = 0; mode == "flood" && i < 50000; ++i) std::printf("line %d\n", i);
  state.add_summary("answer").set_int64("value", ANSWER);
  state.exec([](nvbench::launch &) {});
}
NVBENCH_BENCH(host).set_is_cpu_only(true).set_timeout(0.01).add_string_axis("Mode{io}", {"pass"});

#ifdef __CUDACC__
__global__ void nothing() {}
void device(nvbench::state &state) {
  state.add_summary("compiled for").set_int64("value", __CUDA_ARCH_LIST__);
  state.exec([](nvbench::launch &launch) { nothing<<<1, 1, 0, launch.get_stream()>>>(); });
}
NVBENCH_BENCH(device).add_int64_power_of_two_axis("N", {4, 8});
#endif
"""
# A double of the profilers, which runs the program.
PROFILER = f"""#!{sys.executable} -S
import json, os, sys
print(json.dumps(sys.argv[1:]), flush=True)
command = sys.argv[[word.endswith("/cell") for word in sys.argv].index(True):]
os.execv(command[0], command)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("a book")
    (made / "answer.hpp").write_text("#define ANSWER 42\n")
    (made / "bin").mkdir()
    (made / "bin" / "ncu").write_text(PROFILER)
    (made / "bin" / "ncu").chmod(0o755)
    return made


@pytest.fixture(scope="module")
def start_kernel(folder, tmp_path_factory):
    started = []

    def start():
        environment = {
            **os.environ,
            "PATH": f"{folder / 'bin'}:{os.environ['PATH']}",
            "IPYTHONDIR": str(folder / "ipython"),
            "XDG_CACHE_HOME": str(folder / "cache"),
            # The stand-in can replace only the shared runtime.
            "NVCC_APPEND_FLAGS": "-cudart shared",
        }
        launcher = harness.standin(*harness.EXACT, "--kernel-us", 25) if HAS_CUDA else ()
        started.append(Kernel(tmp_path_factory.mktemp("k"), launcher, environment))
        assert not started[-1].run(f"%cd -q {folder}\n%load_ext cuda.bench\nimport io").error
        return started[-1]

    yield start
    for each in started:
        each.stop()


@pytest.fixture(scope="module")
def kernel(start_kernel):
    return start_kernel()


def magic(line, body=CELL):
    return f"%%nvbench {line}\n{body}"


def was_compiled(cell):
    assert not cell.error, cell.error
    return "Compiling..." in cell.statuses


@needs_cuda
def test_a_cell_gives_a_table_a_chart_and_a_value(kernel):
    cell = kernel.run(magic("-b device --columns +median"))
    assert (cell.error, cell.printed, cell.statuses[-1]) == ("", "", "")
    (table,) = cell.shown("text/html")
    assert all(part in table for part in ("<td>2^8 = 256</td>", "25.000 us", "Median"))
    (chart,) = cell.shown("image/png")
    assert base64.b64decode(chart).startswith(b"\x89PNG")
    assert kernel.value("_ is nvbench_result") == "True"
    assert float(kernel.value("_['device'][1].mean")) == pytest.approx(25e-6)
    assert kernel.value("_['device'][1].summaries['compiled for'].value") == "900"


def test_a_crash_fails_one_state_and_is_shown(kernel):
    cell = kernel.run(magic("--result kept -b host -a 'Mode{io}=[crash,pass]'"))
    assert not cell.error
    assert "Fail" not in cell.printed
    assert "Failed: host [Mode{io}=crash]" in cell.shown("text/html")[0]
    assert kernel.value("[state.status for state in kept['host']]") == "['failed', 'passed']"


def test_an_interrupt_keeps_the_finished_states(kernel):
    cell = kernel.run(magic("-b host -a Mode{io}=[pass,hang,pass]"), interrupt_at="hanging")
    assert cell.error == "Interrupted. The finished states are in `nvbench_result`."
    assert "2 of 3 states did not run" in cell.shown("text/html")[0]
    assert kernel.value("len(nvbench_result['host'])") == "1"


def test_what_the_program_prints_is_passed_on_within_bounds(kernel):
    listed = kernel.run(magic("--list"))
    assert ("Mode{io}" in listed.printed, listed.error, listed.outputs) == (True, "", [])
    flooded = kernel.run(magic("-b host -a Mode{io}=flood")).printed
    assert flooded.startswith("line 0\nline 1\n")
    assert flooded.endswith("line 49999\n")
    assert "characters are left out" in flooded
    refused = kernel.run(magic("-b hots"))
    assert "did you mean 'host'?" in refused.printed
    assert refused.error == "The program ended with status 1."


def test_progress_is_told_from_output_wherever_a_read_ends(capsys):
    line = "[1/2] 0%".ljust(80)
    written = f"a  b\n{' ' * 80}\r{line}\r\x1b[Kc \r".encode()
    for cut in range(len(written)):
        progress = []
        relay = _Relay(progress.append)
        relay.take(written[:cut])
        relay.take(written[cut:])
        relay.finish()
        assert (capsys.readouterr().out, progress) == ("a  b\nc \r", [line.rstrip()])


def test_a_profiler_gets_its_arguments_and_leaves_no_result(kernel):
    cell = kernel.run(magic("""--profiler ncu --profiler-args "--set full -o '$a b'" -b host"""))
    assert (cell.error, cell.outputs) == ("", [])
    (words,) = [json.loads(line) for line in cell.printed.splitlines() if line.startswith("[")]
    assert words[5:9] == ["--set", "full", "-o", "$a b"]
    assert words[10:] == ["--profile", "--quiet", "-b", "host"]


def test_compiler_errors_name_the_cells_lines(kernel):
    body = "int fine = DEFINED;\n\nint wrong = undeclared;\n"
    error = kernel.run(magic("--compiler-args '-DDEFINED=1 -O0'", body)).error
    assert error.startswith(("cell.cu(4): error", "cell.cu:4:13: error"))
    assert "DEFINED" not in error


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("-b 'open", "No closing quotation"),
        ("--result 1st", "not a Python name"),
        ("--profiler gprof", "write nsys or ncu"),
        ("--profiler-args -x", "needs --profiler"),
        ("--compiler-args", "needs a value"),
    ],
)
def test_a_bad_line_gets_one_sentence(kernel, line, cause):
    (message,) = kernel.run(magic(line)).error.splitlines()
    assert cause in message


def test_two_kernels_compile_once_after_a_header_changes(kernel, start_kernel, folder):
    kernel.run(magic("-b host"))
    assert not was_compiled(kernel.run(magic("-b host --min-samples 5")))
    (folder / "answer.hpp").write_text("#define ANSWER 43\n")
    kernels = [kernel, start_kernel()]
    with ThreadPoolExecutor() as threads:
        cells = threads.map(lambda each: each.run(magic("-b host")), kernels)
    assert sorted(map(was_compiled, cells)) == [False, True]
    for each in kernels:
        assert each.value("nvbench_result['host'][0].summaries['answer'].value") == "43"


def test_a_kernel_that_lacks_matplotlib_or_a_compiler(start_kernel):
    bare = start_kernel()
    bare.run("import sys; sys.modules['matplotlib'] = None")
    _, report = bare.run(magic("-b host")).shown("text/html")
    assert report.startswith('<iframe sandbox="allow-scripts"')
    bare.run("%env CUDACXX=absent\n%env CXX=absent")
    assert "'absent' was not found" in bare.run(magic("")).error
