from tests.app.monkey import rampage


def test_a_random_user_breaks_nothing(tmp_path):
    folder = tmp_path / "files"
    folder.mkdir()
    rampage(folder.resolve(), events=1200, seed=0)
