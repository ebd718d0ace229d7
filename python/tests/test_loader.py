import harness


def test_the_extension_loads_on_the_standin(run_script):
    script = "import cuda.bench._nvbench as extension; print(extension.__file__)"
    assert "/_nvbench.cpython" in run_script(script, standin=harness.EXACT).out
