"""Names in other scripts."""

import unicodedata

import pygame
import pytest

from gridplay.app.kit import fonts
from gridplay.app.kit.font_files import font_file, font_file_for, has_letter
from gridplay.app.kit.scripts import pieces_of


@pytest.fixture(autouse=True)
def started():
    pygame.font.init()


@pytest.mark.parametrize("name", ["迷宫", "へや", "미로", "غرفة", "חדר", "ห้อง"])
def test_a_name_gets_a_font_that_has_its_letters(name):
    if name == "ห้อง" and not pygame.font.match_font("notosansthai,leelawadeeui,thonburi"):
        pytest.skip("this system has no Thai font")
    (piece,) = pieces_of(name)
    file = font_file_for(name, piece.script, "regular")
    assert all(has_letter(file, c) and not has_letter(font_file("regular"), c) for c in name)
    first, second = (fonts.rendered(letter, "regular", 20, "#000000") for letter in name[::-1][:2])
    assert pygame.image.tobytes(first, "RGBA") != pygame.image.tobytes(second, "RGBA")


@pytest.mark.parametrize(
    ("line", "order"),
    [
        ("חדר שינה 12.txt", ["12", " ", "שינה", " ", "חדר", ".txt"]),
        ("Q(חדר, מטבח) = 5", ["Q(", "חדר", ", ", "מטבח", ") = 5"]),
        ("غرفة → مطبخ", ["غرفة", " ", "→", " ", "مطبخ"]),
        ("غرفة ١٢", ["١٢", " ", "غرفة"]),
    ],
)
def test_a_name_runs_right_to_left_and_what_is_around_it_does_not(line, order):
    assert [piece.text for piece in pieces_of(line)] == order


def test_hebrew_begins_at_the_right_and_arabic_letters_join():
    whole, first = (fonts.rendered(text, "regular", 40, "#000000") for text in ("שלום", "ש"))
    right = whole.subsurface(first.get_rect(right=whole.width))
    ink, expected = map(pygame.mask.from_surface, (right, first))
    assert ink.overlap_area(expected, (0, 0)) > 0.8 * expected.count()
    assert fonts.spans_of("שלום", "regular", 40, 0, 1)[0][1] == whole.width
    joined = pygame.mask.from_surface(fonts.rendered("سمع", "regular", 40, "#000000"), 0)
    assert len(joined.connected_components()) == 1


def test_korean_from_a_mac_is_put_together():
    apart = unicodedata.normalize("NFD", "미로")
    assert fonts.width_of(apart, "regular", 20) == fonts.width_of("미로", "regular", 20)


def test_text_without_spaces_wraps():
    picture = fonts.rendered("迷宫" * 10, "regular", 20, "#000000", 110)
    assert picture.size == (100, 4 * fonts.font("regular", 20).get_linesize())
