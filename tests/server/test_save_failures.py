"""A fault of ours never costs the user's save."""

from types import SimpleNamespace

from annotask_jupyter.review.rounds import Rounds
from annotask_jupyter.server.user_saves import UserSaves


def test_an_unforeseen_error_is_only_logged(desk, monkeypatch, caplog):
    desk.claim(desk.create())
    monkeypatch.setattr(Rounds, "begin_edit", lambda *args: 1 / 0)
    projects = SimpleNamespace(may_hold=desk.project.root.__eq__, at=lambda folder: desk.project)
    assert UserSaves(projects).begin({desk.project.root / "a.py"}) == []
    assert "division by zero" in caplog.text
