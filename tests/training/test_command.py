import shlex
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridplay.cli.parser import parse
from gridplay.cli.worlds import settings_in
from gridplay.errors import GridplayError
from gridplay.settings import FIELDS, changed, differences
from gridplay.settings.fields import agents_for, policies_for
from gridplay.settings.presets import preset_names
from gridplay.training.command import command_for
from gridplay.worlds.catalog import TITLES, defaults, describe_text, settings_for

FREE = [f for f in FIELDS.values() if f.about.group and f.name not in ("agent", "policy")]


def settings_of(command):
    return settings_in(parse(shlex.split(command)[1:]))


def values_of(field, kind):
    if field.choices or field.type is bool:
        return st.sampled_from(field.choices or [True, False])
    if field.about.form:
        return st.sampled_from([None, "120,84", "0/8/8,4"])
    numbers = (st.integers if field.whole else st.floats)(*field.limits(kind))
    return st.none() | numbers if field.about.unset else numbers


@st.composite
def any_settings(draw):
    world = draw(st.sampled_from(list(TITLES)))
    agent = draw(st.sampled_from(agents_for(settings_for(world).kind)))
    policies = policies_for(settings_for(world, {"agent": agent}))
    asked = {"agent": agent, "policy": draw(st.sampled_from(policies))}
    settings = settings_for(world, asked, draw(st.sampled_from(preset_names(world))))
    fields = draw(st.lists(st.sampled_from(FREE), min_size=5, max_size=40))
    values = {f.name: draw(values_of(f, f.kind_for(settings))) for f in fields}
    if agent == "sarsa" and (values.get("n_step", 1) > 1):  # which has no traces, nor VDBE
        values |= {"trace_decay": 0, "policy": "softmax"}
    return changed(settings, values)


@given(any_settings())
def test_the_command_gives_back_every_setting_that_counts(settings):
    lost = differences(settings, settings_of(command_for(settings)))
    assert [name for name in lost if FIELDS[name].applies(settings)] == []


@pytest.mark.parametrize(
    "command",
    [
        "gridplay train blobs",
        "gridplay train blobs --epsilon 0.2",
        "gridplay train blobs --episodes 1000",
        "gridplay train mountain-car --preset tutorial --bins 40",
        "gridplay train mountain-car --agent dqn --replay off",
        "gridplay train frozen-lake --slip 0",
        "gridplay train gym:FrozenLake-v1",
    ],
)
def test_it_says_no_more_than_it_must(command):
    assert command_for(settings_of(command)) == command


@pytest.mark.skipif(sys.platform == "win32", reason="a POSIX shell's quoting")
@pytest.mark.parametrize("name", ["my maze.map", "it's $HOME; (1).map", "--out.map"])
def test_a_file_name_stays_one_word(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text("gamma: 0.5\nS . G")
    settings = settings_for(str(tmp_path / name))
    assert settings_of(command_for(settings)) == settings


def test_windows_gets_its_own_quotes_or_a_refusal(monkeypatch):
    plain, unsafe = (defaults(describe_text(name, "S . G")) for name in ("a & b.map", "%a%.map"))
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_for(plain) == 'gridplay train "a & b.map"'
    with pytest.raises(GridplayError, match="rename"):
        command_for(unsafe)


def test_a_painted_map_is_not_passed_off_as_the_original():
    with pytest.raises(GridplayError, match="save the map"):
        command_for(changed(settings_for("cliff"), {"source": "S . G"}))
