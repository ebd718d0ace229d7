import random

import pytest

pytest.register_assert_rewrite("harness", "cupti_harness")


@pytest.fixture(autouse=True)
def _work_in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _draw_the_same_noise_in_any_order():
    random.seed(1)
