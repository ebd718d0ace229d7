"""What the public headers compile, and what they say when they do not."""

import pytest
from projects import CUDA_INCLUDE, CXX, NVCC, ROOT, run

HEADERS = sorted(path.name for path in (ROOT / "nvbench").glob("*.cuh"))
NEED_NVCC = ["test_kernels.cuh"]
WARNINGS = ("-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Werror")


def check_syntax(source, *flags, status=0):
    includes = ("-I", ROOT, "-isystem", CUDA_INCLUDE)
    command = (CXX, "-std=c++17", "-fsyntax-only", *WARNINGS, *includes, *flags, "-xc++", "-")
    return run(*command, input=source, status=status)


@pytest.mark.parametrize("standard", ["c++17", "c++20"])
@pytest.mark.parametrize("header", [name for name in HEADERS if name not in NEED_NVCC])
def test_each_header_compiles_alone(header, standard):
    assert check_syntax(f"#include <nvbench/{header}>", f"-std={standard}", "-Wpedantic") == ""


@pytest.mark.parametrize("standard", ["c++17", "c++20"])
def test_nvcc_compiles_every_header(standard, tmp_path):
    source = tmp_path / "headers.cu"
    source.write_text("".join(f"#include <nvbench/{name}>\n" for name in NEED_NVCC + HEADERS))
    flags = (f"-std={standard}", "-arch=sm_75", "--Werror=all-warnings", "-I", ROOT)
    assert run(NVCC, *flags, "-c", source, "-o", tmp_path / "headers.o") == ""


def test_do_not_optimize_keeps_unused_work(tmp_path):
    """Compared after the last optimiser of each side: the host's compiler, and ptxas."""

    def code_sizes(use):
        source = tmp_path / "unused.cu"
        source.write_text(f"""
            #include <nvbench/do_not_optimize.cuh>
            #ifdef __CUDACC__
            __global__
            #endif
            void work(const double *in) {{ {use}(in[0] / in[1] / in[2]); }}""")
        cubin = tmp_path / "unused.cubin"
        run(NVCC, "-std=c++17", "-arch=sm_75", "-I", ROOT, "-cubin", source, "-o", cubin)
        host = run(CXX, "-std=c++17", "-O2", "-I", ROOT, "-S", "-xc++", source, "-o", "-")
        return host.count("div"), cubin.stat().st_size

    dropped, kept = code_sizes("(void)"), code_sizes("nvbench::do_not_optimize")
    assert (dropped[0], kept[0]) == (0, 2)
    assert kept[1] > dropped[1] + 1000


def test_lean_headers_leave_out_the_standard_headers():
    source = "#include <nvbench/nvbench.cuh>\nvoid print() { std::cout << 1; }"
    check_syntax(source)
    assert "cout" in check_syntax(source, "-DNVBENCH_LEAN_HEADERS", status=1)


def test_an_older_standard_is_named():
    output = check_syntax("#include <nvbench/config.cuh>", "-std=c++14", status=1)
    assert "NVBench needs C++17 or later" in output


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        ("[] {}", "The launcher must take (nvbench::launch&)."),
        ("[](launch &, auto &) {}", "To take a timer too, pass exec_tag::timer."),
        ("exec_tag::timer, [](launch &) {}", "With exec_tag::timer, the launcher must take"),
        ("exec_tag::gpu | exec_tag::no_gpu, [](launch &) {}", "contradict each other: keep one."),
    ],
)
def test_the_first_error_for_a_misused_exec_is_a_sentence(arguments, sentence):
    source = f"""
        #include <nvbench/nvbench.cuh>
        using namespace nvbench;
        void benchmark(state &s) {{ s.exec({arguments}); }}"""
    output = check_syntax(source, "-DNVBENCH_LEAN_HEADERS", status=1)
    assert sentence in next(line for line in output.splitlines() if "error" in line)


def test_the_first_error_for_a_type_axis_that_is_no_list_is_a_sentence():
    source = """
        #include <nvbench/nvbench.cuh>
        template <typename T> void benchmark(nvbench::state &, nvbench::type_list<T>) {}
        NVBENCH_BENCH_TYPES(benchmark, NVBENCH_TYPE_AXES(int, float));"""
    output = check_syntax(source, "-DNVBENCH_LEAN_HEADERS", status=1)
    assert "must be a list" in next(line for line in output.splitlines() if "error" in line)
