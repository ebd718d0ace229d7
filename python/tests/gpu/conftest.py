"""These tests take cuda.bench from wherever Python finds it."""

import pytest


@pytest.fixture(autouse=True)
def _work_in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
