from tests.settings.reference import PAGE, page


def test_the_settings_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "Run: python -m tests.settings.reference"
