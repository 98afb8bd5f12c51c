from pathlib import Path

import pytest

from standalone.benchmarks.offloading import Application


@pytest.fixture(scope="module")
def application(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Application:
    build = Path(request.config.getoption("--build")).resolve()
    if not (build / "bin" / "g4_offload").exists():
        pytest.skip("this build has no Geant4; run `make test-geant4`")
    return Application(build, tmp_path_factory.mktemp("offload"))
