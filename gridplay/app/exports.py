"""Pictures and movies, drawn by the window's own views. They need no display."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Literal

import pygame
from PIL import Image, PngImagePlugin
from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.layout import cut_bottom, cut_top, inset
from gridplay.app.kit.svg import SvgCanvas
from gridplay.app.kit.theme import theme_named
from gridplay.app.views.base import Look, WorldView
from gridplay.app.views.catalog import view_of
from gridplay.app.views.chart import draw_titled_chart
from gridplay.app.views.comparison import draw_slide
from gridplay.app.views.sweeps import draw_titled_boards
from gridplay.arrays import stream
from gridplay.files.atomic import atomic_write
from gridplay.session.messages import Chart, Movie, Scene
from gridplay.session.scenes import bare_scene, chart_of, movie_of, plan_of, scene_of
from gridplay.session.sweep_messages import SweepsView
from gridplay.solving.answer import Answer
from gridplay.solving.solver import best_return
from gridplay.training.figure_results import Plotted
from gridplay.training.run import Run
from gridplay.worlds.base import World

Drawing = Callable[[Canvas, FRect], object]
SLIDE, MOVIE = (1920, 1080), (900, 640)
FIGURE_SCALE = 2.7  # so that the back row can read its numbers


def picture_of(
    drawing: Drawing, size: tuple[int, int], scale: float, theme: str = "light"
) -> Image.Image:
    pygame.font.init()
    canvas = Canvas(pygame.Surface(size, depth=32), scale, theme_named(theme))
    _paint(canvas, drawing)
    return Image.frombytes("RGB", size, pygame.image.tobytes(canvas.surface, "RGB"))


def _paint(canvas: Canvas, drawing: Drawing) -> None:
    canvas.fill(canvas.rect, canvas.theme.card)
    drawing(canvas, inset(canvas.rect, 24, 18))


def write_png(picture: Image.Image, path: Path, about: str = "") -> None:
    notes = PngImagePlugin.PngInfo()
    if about:
        notes.add_itxt("Description", about.encode(errors="replace").decode())
    with atomic_write(path) as file:
        picture.save(file, "PNG", pnginfo=notes)


def figure_picture(plotted: Plotted, theme: str = "light") -> Image.Image:
    # Drawn at twice the size, since pygame smooths neither bands nor the joins of lines.
    size, drawing = (2 * SLIDE[0], 2 * SLIDE[1]), partial(draw_slide, plotted=plotted)
    return picture_of(drawing, size, 2 * FIGURE_SCALE, theme).reduce(2)


def write_figure(plotted: Plotted, path: Path, theme: str = "light") -> None:
    """As an SVG or a PNG, by the file's name. Its command goes into the file's description."""
    if is_svg(path):
        write_svg(partial(draw_slide, plotted=plotted), path, FIGURE_SCALE, theme, plotted.command)
    else:
        write_png(figure_picture(plotted, theme), path, plotted.command)


def is_svg(path: Path) -> bool:
    return path.suffix.lower() == ".svg"


def write_svg(
    drawing: Drawing, path: Path, scale: float = 2, theme: str = "light", about: str = ""
) -> None:
    pygame.font.init()
    canvas = SvgCanvas(pygame.Surface(SLIDE, depth=32), scale, theme_named(theme), about)
    _paint(canvas, drawing)
    with atomic_write(path) as file:
        file.write(canvas.to_bytes())


def sweeps_drawing(sweeps: SweepsView) -> Drawing:
    return partial(draw_titled_boards, view=view_of(sweeps.settings), sweeps=sweeps)


def write_sweeps(sweeps: SweepsView, path: Path) -> None:
    if is_svg(path):
        write_svg(sweeps_drawing(sweeps), path)
    else:
        write_png(picture_of(sweeps_drawing(sweeps), SLIDE, 2), path)


def draw_titled_world(
    canvas: Canvas, rect: FRect, view: WorldView[Any], scene: Scene, look: Look
) -> None:
    row = cut_top(rect, 26, 8)
    title = canvas.text(view.world.title, row.midleft, 17, face="bold", width=row.width / 2)
    canvas.text(scene.shown.caption, (title.right + 14, row.centery), 14, canvas.theme.muted)
    view.draw(canvas, rect, scene, look)


def run_drawing(run: Run) -> Drawing:
    """What the agent has learned, over its learning curve."""
    scene = scene_of(run.agent, plan_of(run.agent, "greedy play"), [])
    return partial(_draw_frame, scene, chart_of(run, best_return(run.world)))


def answer_drawing(world: World, answer: Answer) -> Drawing:
    scene = bare_scene(world, world.rules.start(stream(world.settings.seed, "solving")))
    scene.answer = answer
    return partial(
        draw_titled_world, view=view_of(world.settings), scene=scene, look=Look("answer")
    )


def _draw_frame(scene: Scene, chart: Chart, canvas: Canvas, rect: FRect) -> None:
    draw_titled_chart(canvas, cut_bottom(rect, 170, 10), chart)
    draw_titled_world(canvas, rect, view_of(scene.settings), scene, Look())


def movie_frames(movie: Movie, theme: str = "light") -> Iterator[Image.Image]:
    for scene, chart in movie.frames:
        yield picture_of(partial(_draw_frame, scene, chart), MOVIE, 1, theme)


def write_gif(frames: list[Image.Image], seconds_per_frame: float, path: Path) -> None:
    # One palette for all frames is quicker than one each, and does not flicker.
    width, height = frames[0].size
    sample = Image.new("RGB", (width, 2 * height))
    sample.paste(frames[len(frames) // 2])
    sample.paste(frames[-1], (0, height))
    palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [round(1000 * seconds_per_frame)] * len(rest) + [2000]
    with atomic_write(path) as file:
        first.save(
            file,
            "GIF",
            save_all=True,
            append_images=rest,
            duration=durations,
            loop=0,
            optimize=False,
        )


def write_movie(run: Run, path: Path, of: Literal["learning", "episode"]) -> None:
    movie = movie_of(run, path, of)
    write_gif(list(movie_frames(movie)), movie.seconds_per_frame, path)
