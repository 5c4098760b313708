"""A Bellman sum written out, in the colours that mark its terms on the board."""

from pygame import FRect

from gridplay.app.kit.canvas import Canvas
from gridplay.app.kit.layout import cut_left, cut_top
from gridplay.app.kit.widgets import note
from gridplay.app.views import numbers
from gridplay.learners.explain import operand
from gridplay.solving.bellman import BellmanSum, Term
from gridplay.worlds.base import World

# Text with its colour. A line breaks only between words, each of which is a list of these.
Piece = tuple[str, str | None]
Word = list[Piece]


def draw_formula(canvas: Canvas, column: FRect, maximises: bool) -> None:
    theme = canvas.theme
    words: list[Word] = [
        [("V(s)", theme.this_state), (" ← ", None), ("max" if maximises else "Σ π(a|s)", None)],
        [
            (" [", None),
            ("R", theme.reward),
            (" + γ Σ P ", None),
            ("V(s′)", theme.next_state),
            ("]", None),
        ],
    ]
    _write(canvas, column, words, 14 if canvas.least else 17)
    cut_top(column, 3)


def draw_sum(canvas: Canvas, column: FRect, world: World, gamma: float, total: BellmanSum) -> None:
    theme, names = canvas.theme, [world.actions[term.action][:12] for term in total.terms]
    indent = max(canvas.width_of(name, 13.5, "bold") for name in names) + 10
    shown = [*(b.value for term in total.terms for b in term.branches), *(t.q for t in total.terms)]
    show = numbers.number_format(*shown)

    def words_of(term: Term) -> list[Word]:
        weighted, several = not total.maximises and term.chance < 1, len(term.branches) > 1
        first: Word = [(f"{term.chance:.3g} × [" * weighted, None)]
        first += [(numbers.plain(float(f"{term.reward:.4g}")), theme.reward)]
        words = [[*first, (f" + {numbers.plain(gamma)} × " + "(" * several, None)]]
        for index, branch in enumerate(term.branches):
            lead = " + " * bool(index) + f"{branch.chance:.3g} × " * several
            words.append([(lead, None), (operand(show(branch.value)), theme.next_state)])
        words[-1].append((")" * several + "]" * weighted, None))
        return [*words, [(f" = {show(term.chance * term.q)}", None)]]

    lines = [words_of(term) for term in total.terms]
    for size in (14.5, 13.5, 12.5, 12):
        if (
            max(sum(_width(canvas, w, size) for w in line) for line in lines)
            < column.width - indent
        ):
            break
    for name, term, line in zip(names, total.terms, lines, strict=True):
        best, rest = total.maximises and show(term.q) == show(total.new), column.copy()
        label = cut_left(rest, indent).move_to(height=size * 1.45)
        canvas.label(
            label, name, size, None if best else theme.muted, "bold" if best else "regular"
        )
        _write(canvas, rest, line, size)
        cut_top(column, rest.top - column.top)
    cut_top(column, 4)
    how = "The largest" if total.maximises else "The sum"
    result: Word = [(f"{how} is the new ", None), (f"V(s) = {show(total.new)}", theme.this_state)]
    _write(canvas, column, [result, [(f"  (now {show(total.old)})", None)]], size)
    if any(len(term.branches) > 1 for term in total.terms):
        note(canvas, column, "R is the mean reward of a move that may slip.")


def _width(canvas: Canvas, word: Word, size: float) -> float:
    return sum(canvas.width_of(text, size, "bold" if ink else "regular") for text, ink in word)


def _write(canvas: Canvas, column: FRect, words: list[Word], size: float) -> None:
    row = FRect()
    for word in words:
        if _width(canvas, word, size) > row.width:
            row = cut_top(column, size * 1.45)
        for text, ink in word:
            place = cut_left(row, _width(canvas, [(text, ink)], size))
            canvas.text(text, place.midleft, size, ink, "bold" if ink else "regular")
