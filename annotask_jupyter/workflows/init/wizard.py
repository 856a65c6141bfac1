"""Runs a project's scan in the background, and holds its draft until the user has reviewed it."""

import logging
import threading

from annotask_jupyter.core.errors import AnnotaskError, explained
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.design.scan import frameworks, tokens
from annotask_jupyter.design.scan.sources import Cancelled, Sources
from annotask_jupyter.design.tokens import every_token
from annotask_jupyter.workflows.init import commit, draft
from annotask_jupyter.workflows.init.agent import consult
from annotask_jupyter.workflows.init.model import CommitInit, CommitPlan, InitDraft, InitState, StartInit
from annotask_jupyter.workflows.init.progress import Progress
from annotask_jupyter.workflows.init.scanners import SCANNERS


def _counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"


def _framework_in_words(framework: Json | None) -> str:
    if not framework:
        return "None recognised"
    return ", ".join([f"{framework['name']} {framework['version']}".strip(), *framework["others"]])


def _scan(project: Project, progress: Progress) -> InitDraft:
    progress.mark("framework", "running")
    sources = Sources(project, progress.ended)
    spec = frameworks.detect(sources)
    progress.mark("framework", "success", _framework_in_words(spec["framework"]))

    progress.mark("themes", "running")
    found, styling = tokens.detect(sources)
    if framework := spec["framework"]:
        framework["styling"] = sorted({*framework["styling"], *styling})
    counts = _counted(len(found["themes"]), "theme"), _counted(len(list(every_token(found))), "token")
    drafted = draft.from_scan(project, spec | found, sources.notes)
    with progress.advancing() as state:
        state.draft = drafted
    progress.mark("themes", "success", ", ".join(counts))
    return drafted


def _run(project: Project, progress: Progress, args: StartInit) -> None:
    try:
        consult(project, progress, _scan(project, progress), args)
        for scanner in SCANNERS:
            if getattr(args, scanner.skip_flag):
                progress.mark(scanner.step, "skipped", "Not asked for")
            else:
                progress.mark(scanner.step, "running")
                progress.mark(scanner.step, "success", _counted(scanner.count(project), scanner.noun))
        progress.end("awaiting_review")
    except Cancelled:
        pass
    except (AnnotaskError, OSError) as error:
        progress.end("error", explained(error).message)
    except Exception as error:
        logging.getLogger(__name__).exception("The scan of %s failed", project.root)
        progress.end("error", f"The scan failed ({type(error).__name__}). The server's log has the details.")


class Wizard:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._guard = threading.Lock()
        self._progress = Progress(project)
        self._progress.restore()

    def state(self) -> InitState:
        return self._progress.read()

    def start(self, args: StartInit) -> InitState:
        with self._guard:
            if self.state().running:
                return self.state()
            self._progress = progress = Progress(self._project)
            with progress.changing() as state:
                state.running, state.startedAt = True, now_ms()
            started = progress.read()
            work = (self._project, progress, args)
            threading.Thread(target=_run, args=work, name="annotask-init", daemon=True).start()
            return started

    def cancel(self) -> InitState:
        progress = self._progress
        progress.end("cancelled")
        progress.stop_agent()
        return self.state()

    def preview(self, args: CommitInit) -> CommitPlan:
        return commit.prepare(self._project, self.state().draft, args).plan

    def commit(self, args: CommitInit) -> InitState:
        with self._guard:
            if (state := self.state()).running:
                raise AnnotaskError("conflict", "The scan is still running. Wait for it, or cancel it.")
            commit.write(self._project, state.draft, args)
            return self._settle()

    def skip(self) -> InitState:
        with self._guard:
            self.cancel()
            commit.mark_initialized(self._project)
            return self._settle()

    def close(self) -> None:
        self.cancel()

    def _settle(self) -> InitState:
        with self._progress.changing() as state:
            state.result, state.committedAt, state.error, state.draft = "success", now_ms(), None, None
        return self.state()
