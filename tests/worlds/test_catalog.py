import pytest

from gridplay.errors import GridplayError
from gridplay.files.maps.map_editing import blank_map
from gridplay.training.run import Run
from gridplay.worlds.catalog import (
    LARGEST_FILE,
    TITLES,
    defaults,
    describe,
    describe_text,
    make_world,
    redescribe,
    settings_for,
)


def test_names_may_be_typed_loosely():
    assert describe("MountainCar") == describe("mountain_car") == describe("mountain-car")


@pytest.mark.parametrize("name", [*TITLES, "gym:FrozenLake-v1"])
def test_settings_remember_their_world(name):
    assert redescribe(settings_for(name)) == describe(name)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("SF\nHG", "map"),
        ("1: wind up\nS 1 1\n. 1 G", "map"),
        ("2: wind up 2\nS 2 G", "map"),
        ("0,5\n0,5", "matrix"),
        ("Our rooms\n,S,G\nS,0,5\nG,0,5", "matrix"),
        (". . 5\n. . 5\n0 . 5", "matrix"),
    ],
)
def test_a_map_is_told_from_a_matrix(text, kind):
    assert describe_text("mine.txt", text)["kind"] == kind


def test_a_large_map_gets_a_run_long_enough_to_learn_it():
    run = Run(defaults(describe_text("large", blank_map(100, 100))))
    run.advance(10**9)
    assert run.score().mean_return == 25 - 197


def test_a_world_outlives_its_file(tmp_path):
    path = tmp_path / "tiny.map"
    path.write_text("gamma: 0.5\nS.G", encoding="utf-8-sig")
    settings = settings_for(str(path))
    path.unlink()
    assert (make_world(settings).title, defaults(redescribe(settings)).gamma) == ("tiny", 0.5)


@pytest.mark.parametrize("name", ["cliff", "blobs", "slippery"])
def test_a_file_named_like_a_built_in_gets_none_of_its_defaults(tmp_path, name):
    for file in (name, "other"):
        (tmp_path / file).write_text("S.G")
    assert (
        settings_for(str(tmp_path / name)).episodes
        == settings_for(str(tmp_path / "other")).episodes
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no world or file"),
        (b"\xff\xfe\x00\x81\x81", "UTF-8"),
        (b"." * (LARGEST_FILE + 1), "limit"),
    ],
    ids=["missing", "binary", "huge"],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, content, message):
    if content:
        (tmp_path / "a.map").write_bytes(content)
    with pytest.raises(GridplayError, match=message):
        describe(str(tmp_path / "a.map"))
