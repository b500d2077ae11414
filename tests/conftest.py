import json
import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


def missing(reason):
    """Skip for want of something optional, except in CI, where nothing is optional."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    """The reference material that is kept beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        missing("the reference data in ../shared is not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def reference(shared):
    return json.loads((shared / "reference-values.json").read_text(encoding="utf-8"))
