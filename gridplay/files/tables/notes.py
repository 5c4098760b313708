"""The note that an exported table carries, so that it comes back in the world it left.

It reads like `world=frozen-lake&slip=0.0`, and goes where other programs do not look.
"""

from typing import Any
from urllib.parse import parse_qsl, urlencode

from gridplay.files.limits import DAMAGED, Unreadable
from gridplay.settings import FIELDS, Settings
from gridplay.settings.fields import OF_THE_WORLD
from gridplay.worlds import catalog
from gridplay.worlds.catalog import defaults
from gridplay.worlds.env_source import PREFIX

# NumPy and pickle both stop reading at the end of their own data.
TRAILER = b"\n# gridplay "
MOST_NOTE_BYTES = 10 * catalog.LARGEST_FILE
NOTED = (*(n for n in OF_THE_WORLD if FIELDS[n].about.group), "walls_changed", "gamma", "seed")
OF_THE_NETWORK = ("agent", "heads", "dueling", "activation", "scale_inputs", "reward_scale")


def is_built_in(settings: Settings) -> bool:
    """Whether the world's name is enough to make it again."""
    if settings.world not in catalog.TITLES:
        return settings.world.startswith(PREFIX)
    return catalog.describe(settings.world).get("source", "") == settings.source


def note_of(settings: Settings, with_source: bool = True) -> str:
    values: dict[str, Any] = {"world": settings.world}
    usual = defaults(catalog.redescribe(settings))
    for name in NOTED:
        field, value = FIELDS[name], settings[name]
        always = not field.about.live or name in ("slip", "gamma")
        if field.applies(settings) and value is not None and (always or value != usual[name]):
            values[name] = value
    if settings.kind not in ("deep-sea", "bandit"):  # the worlds that their seed shapes
        del values["seed"]
    if not is_built_in(settings):
        values["world"] += "" if "." in settings.world else catalog.SUFFIXES[settings.kind]
        values |= {"source": settings.source} if with_source else {}
    return urlencode(values, safe=":")


def network_note(settings: Settings) -> str:
    return f"{note_of(settings)}&{urlencode({name: settings[name] for name in OF_THE_NETWORK})}"


def trailer_of(settings: Settings) -> bytes:
    return TRAILER + note_of(settings).encode() + b"\n"


def parse_note(text: str) -> dict[str, str]:
    note = dict(parse_qsl(text.strip(), max_num_fields=100)) if isinstance(text, str) else {}
    return note if "world" in note else {}


def note_after(rest: bytes) -> dict[str, str]:
    """The note in the bytes that follow an array or a pickle."""
    if rest and TRAILER.startswith(rest[: len(TRAILER)]):
        if len(rest) <= len(TRAILER) or not rest.endswith(b"\n"):
            raise Unreadable(DAMAGED)
        return parse_note(rest[len(TRAILER) :].decode())
    return {}


def noted_world(note: dict[str, str]) -> dict[str, Any]:
    """The world that a note names. A name in a file never opens another file."""
    name = note["world"]
    if "source" in note:
        return catalog.describe_text(name, note["source"])
    if name not in catalog.TITLES and not name.startswith(PREFIX):
        raise Unreadable(f"it was trained on {name[:60]!r}; give that world's file with --world")
    return catalog.describe(name)


def noted_settings(note: dict[str, str]) -> dict[str, Any]:
    return {name: value for name, value in note.items() if name in NOTED}
