"""`python -m tests.settings.reference` writes docs/settings.md from the declarations."""

from pathlib import Path

from gridplay.settings import FIELDS

PAGE = Path(__file__).parents[2] / "docs" / "settings.md"
HEADINGS = {
    "world": "World",
    "rules": "Rules",
    "agent": "Agent",
    "policy": "Action selection",
    "schedule": "Schedules",
    "network": "Network",
    "more": "Learning and the run",
}
INTRODUCTION = """\
# Settings

Each setting is a control in the window and a flag of `gridplay train`, `play` and `compare`.
The defaults below are the starting point. Run length, schedules and scales are
[worked out from the world](defaults.md). A setting marked † cannot change in mid-run.

This page is made from the declarations in `gridplay/settings` by
`python -m tests.settings.reference`.
"""


def row(field):
    about = field.about
    flag = f"`{field.flag}`" + ("" if about.live else " †")
    cells = [flag, about.help, field.allowed(), field.shown(field.default), field.scope or "all"]
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"


def page():
    groups = {field.about.group for field in FIELDS.values()} - {None}
    text = INTRODUCTION
    for group in sorted(groups, key=list(HEADINGS).index):
        text += f"\n## {HEADINGS[group]}\n\n| Flag | Meaning | Values | Default | For |\n"
        text += "| --- " * 5 + "|\n"
        text += "".join(row(field) for field in FIELDS.values() if field.about.group == group)
    return text


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
