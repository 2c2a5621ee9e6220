import os

import pytest
from helpers import FIRE


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path):
    """Every test starts in an empty folder that holds a small, quick fire.yaml."""
    before = os.getcwd()
    os.chdir(tmp_path)
    (tmp_path / "fire.yaml").write_text(FIRE)
    yield
    os.chdir(before)
