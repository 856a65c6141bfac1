"""Keeps what the user saves, renames or deletes in Jupyter out of an agent's round."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from annotask_jupyter.core.folders import STORE_NAME
from annotask_jupyter.review import twins
from annotask_jupyter.review.rounds import Rounds
from annotask_jupyter.server.projects import Projects
from annotask_jupyter.workflows import renames

Edits = list[tuple[Rounds, str]]


class UserSaves:
    """Each method blocks on the disk."""

    def __init__(self, projects: Projects) -> None:
        self._projects = projects

    def begin(self, files: set[Path]) -> Edits:
        projects, edits = self._projects, []
        # Projects can be nested, and a round in any of them would see the save.
        for folder in {folder for file in files for folder in file.parents}:
            if projects.may_hold(folder) and os.path.isdir(folder / STORE_NAME / "reviews"):
                inside = [
                    file.relative_to(folder).as_posix() for file in files if file.is_relative_to(folder)
                ]
                with _reporting():
                    rounds = projects.at(folder).service(Rounds)
                    if rounds.any_open():
                        inside += [twin.path for _, twin in twins.among(projects.at(folder), inside)]
                    if token := rounds.begin_edit(None, inside):
                        edits.append((rounds, token))
        return edits

    def follow_rename(self, *api_paths: str) -> None:
        projects = self._projects
        given = [projects.root / path.strip("/") for path in api_paths]
        old, new = (Path(os.path.realpath(file.parent), file.name) for file in given)
        for folder in set(old.parents) & set(new.parents):
            if projects.may_hold(folder) and os.path.isdir(folder / STORE_NAME):
                with _reporting():
                    renames.follow(
                        projects.at(folder), *(file.relative_to(folder).as_posix() for file in (old, new))
                    )

    def end(self, edits: Edits) -> None:
        for rounds, token in edits:
            with _reporting():
                rounds.end_edit(token)


@contextmanager
def _reporting() -> Iterator[None]:
    """The user's save goes ahead whatever is wrong with our store."""
    try:
        yield
    except Exception as error:
        logging.getLogger(__name__).warning("A save could not be told apart from the agent's work: %s", error)
