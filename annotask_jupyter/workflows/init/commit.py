"""What a commit would write, and the writing of it."""

import hashlib
from copy import deepcopy
from dataclasses import dataclass

from pydantic import ValidationError

from annotask_jupyter.agents import personas
from annotask_jupyter.core import documents, jsonio
from annotask_jupyter.core.callers import USER, Call
from annotask_jupyter.core.errors import AnnotaskError, invalid_input
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Empty
from annotask_jupyter.core.project import STORE_NAME, Project
from annotask_jupyter.design import spec, tokens
from annotask_jupyter.design.tokens import SpecChange
from annotask_jupyter.workflows.init.model import CommitInit, CommitPlan, FilePlan, InitDraft


@dataclass(frozen=True)
class Prepared:
    plan: CommitPlan
    spec: Json
    guide: str | None
    directions: dict[str, str]


def saved_personas(project: Project) -> dict[str, personas.Persona]:
    listed = personas.list_personas.invoke(Call(project, USER), Empty())
    return {persona.id: persona for persona in listed.personas}


def _checked(given: Json) -> Json:
    try:
        new = spec.normalise(deepcopy(given))
        if not all(isinstance(theme["id"], str) for theme in new["themes"]):
            raise TypeError
    except (AttributeError, KeyError, TypeError):
        raise AnnotaskError(
            "validation_failed", "spec: tokens must be lists of objects, and each theme needs an id"
        ) from None
    place = "spec"
    try:
        spec.DesignSpec.model_validate(new)
        for category in tokens.CATEGORIES:
            for index, token in enumerate(tokens.tokens_of(new, category)):
                place = f"spec.{category}.{index}"
                tokens.DesignToken.model_validate(token)
    except ValidationError as problem:
        raise AnnotaskError("validation_failed", f"{place}.{invalid_input(problem)}") from None
    return new


def _directions(project: Project, given: dict[str, str]) -> list[SpecChange]:
    saved, changes = saved_personas(project) if given else {}, []
    for persona, after in given.items():
        if persona not in saved:
            raise AnnotaskError("validation_failed", f"directions.{persona}: use one of {', '.join(saved)}")
        if (before := saved[persona].projectDirections) != after:
            what = f"Directions for {saved[persona].name}"
            changes.append(
                SpecChange(kind="changed" if before else "added", what=what, before=before, after=after)
            )
    return changes


def prepare(project: Project, draft: InitDraft | None, args: CommitInit) -> Prepared:
    given = draft.spec if draft and args.spec is None else args.spec
    if given is None:
        raise AnnotaskError("validation_failed", "spec: there is no draft to commit. Start a scan first.")
    names = (spec.SPEC_FILE, spec.GUIDE_FILE, personas.FILE)
    contents = {name: documents.read_bytes(project.store / name) for name in names}

    def written(name: str, changes: list[SpecChange]) -> FilePlan:
        action = "create" if contents[name] is None else "replace"
        return FilePlan.model_validate({"path": f"{STORE_NAME}/{name}", "action": action, "changes": changes})

    saved = spec.load(project)
    new = tokens.laid_over(saved, _checked(given)) | {"initialized": True}
    files = [written(spec.SPEC_FILE, tokens.changes(saved, new))]
    guide = draft.styleGuide if draft and args.styleGuide is None else args.styleGuide
    has_guide = contents[spec.GUIDE_FILE] is not None
    if guide and guide.strip() and (args.overwriteStyleGuide or not has_guide):
        files.append(written(spec.GUIDE_FILE, []))
    else:
        guide = None
        files += (
            [FilePlan(path=f"{STORE_NAME}/{spec.GUIDE_FILE}", action="keep", changes=[])] if has_guide else []
        )
    if changes := _directions(project, args.directions):
        files.append(written(personas.FILE, changes))
    digests = [hashlib.sha256(data or b"").hexdigest()[:16] for data in contents.values()]
    return Prepared(
        CommitPlan(files=files, basis="".join(digests)), new, guide, args.directions if changes else {}
    )


def write(project: Project, draft: InitDraft | None, args: CommitInit) -> None:
    prepare(project, draft, args)  # a refused commit does not even make the store
    with project.lock():
        prepared = prepare(project, draft, args)
        if args.basis not in (None, prepared.plan.basis):
            raise AnnotaskError(
                "conflict",
                "The saved files changed during your review. Look again at what would be replaced.",
            )
        if prepared.guide is not None:
            documents.write_bytes(project.store / spec.GUIDE_FILE, prepared.guide.encode())
        for persona, text in prepared.directions.items():
            change = personas.SetConfig(persona_id=persona, projectDirections=text)
            personas.set_config.invoke(Call(project, USER), change)
        # Last, as it says that the project is initialized.
        documents.write_json(project.store / spec.SPEC_FILE, prepared.spec)
    project.events.emit("designspec:updated")


def mark_initialized(project: Project) -> None:
    path = project.store / spec.SPEC_FILE
    with project.lock():
        blank = spec.load(project)
        documents.write_json(
            path, (jsonio.as_object(documents.read_json(path)) or blank) | {"initialized": True}
        )
    project.events.emit("designspec:updated")
