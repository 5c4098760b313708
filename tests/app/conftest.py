import pytest

from gridplay.app.robot import Robot
from gridplay.worlds.catalog import settings_for


@pytest.fixture(scope="module")
def robot(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRIDPLAY_DATA", str(tmp_path_factory.mktemp("data")))
        with Robot(settings_for("blobs")) as robot:
            yield robot
