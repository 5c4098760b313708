"""The line over a board: who is learning, how, and how far it has got."""

from pygame import FRect

from gridplay.agents.schedules import level_at, schedule_of
from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.layout import cut_left
from gridplay.app.views import numbers
from gridplay.app.views.words import name_of
from gridplay.settings import Settings, own
from gridplay.settings.owners import PARAMETER


def title_for(settings: Settings, role: str) -> str:
    """The name of the agent or the policy, or of the user's file that stands in for it."""
    return own.name_of(settings, role) if settings[own.FILES[role]] else name_of(settings[role])


def progress_parts(settings: Settings, episode: int, greedy: float | None) -> list[str]:
    policy = title_for(settings, "policy")
    if settings.policy in PARAMETER and not settings.policy_file:
        policy += f" {numbers.plain(float(f'{level_at(schedule_of(settings), episode):.2g}'))}"
    score = [] if greedy is None else [f"{settings.score_name} {numbers.short(greedy)}"]
    score *= settings.learns != "v"  # whose policy never changes
    return [policy, f"episode {episode:,}", *score]


def draw_caption(canvas: Canvas, row: FRect, title: str, colour: str, parts: list[str]) -> None:
    """The first of the `parts` are left out if there is no room for all."""
    size = 15 if canvas.least else 18
    place = canvas.text(title, row.midleft, size, colour, "bold", width=row.width * 0.75)
    cut_left(row, place.width, 10)
    while parts and canvas.width_of(" · ".join(parts), 12 if canvas.least else 14) > row.width:
        parts = parts[1:]
    size = 12 if canvas.least else 14
    canvas.text(" · ".join(parts), row.midright, size, canvas.theme.muted, anchor="midright")
