import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from hdselect.cli import main


@pytest.fixture(scope="session")
def simulated():
    """The folder of simulated fixtures."""
    return Path(__file__).parent.parent / "test-data"


@pytest.fixture(scope="session")
def real_data():
    """The folder of public cohorts, which are not part of this repository."""
    if not os.environ.get("HDSELECT_DATA"):
        pytest.skip("HDSELECT_DATA does not name a folder of real cohorts")
    return Path(os.environ["HDSELECT_DATA"])


@pytest.fixture(scope="session")
def run():
    """Run the real command, and check its exit status."""

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(main, [str(a) for a in arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke
