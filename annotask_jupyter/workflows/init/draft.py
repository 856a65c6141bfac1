"""Makes the draft from a scan, keeping what people have put into the saved spec."""

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.project import Project
from annotask_jupyter.design import guide, spec, tokens
from annotask_jupyter.workflows.init.model import InitDraft, SetAside

MAX_NOTES = 30


def _carry_over(saved: Json, scanned: Json) -> list[SetAside]:
    for name in ("framework", "icons", "components", "breakpoints"):
        scanned[name] = scanned[name] or saved.get(name) or scanned[name]
    scanned["typography"]["weights"] = scanned["typography"]["weights"] or saved["typography"]["weights"]
    found, set_aside = tokens.by_key(scanned), []
    if not found and saved["themes"]:
        scanned |= {"themes": saved["themes"], "defaultTheme": saved["defaultTheme"]}
    themes = [as_object(theme).get("id") for theme in scanned["themes"]]
    for category, token in tokens.every_token(saved):
        role = str(token.get("role") or tokens.key_of(token))
        if same := found.get((category, tokens.key_of(token))):
            same["role"] = role
            continue
        values = dict(as_object(token["values"]))
        if saved["defaultTheme"] in values and saved["defaultTheme"] not in themes:
            values[scanned["defaultTheme"]] = values.pop(saved["defaultTheme"])
        kept = token | {"role": role, "values": values}
        # A scan says nothing of a token that was written by hand, or that is in a file of another kind.
        if token.get("sourceFile") and tokens.key_of(token) != token.get("role"):
            set_aside.append(SetAside(category=category, token=kept, reason="No longer found"))
        else:
            tokens.tokens_of(scanned, category).append(kept)
    return set_aside


def from_scan(project: Project, scanned: Json, notes: list[str]) -> InitDraft:
    notes, scanned = list(dict.fromkeys(notes)), spec.normalise(scanned)
    if notes[MAX_NOTES:]:
        notes[MAX_NOTES:] = [f"There are {len(notes) - MAX_NOTES:,} more such notes."]
    text, set_aside = guide.first_draft(scanned), []
    try:
        set_aside = _carry_over(spec.load(project), scanned)
    except AnnotaskError as damage:
        notes.insert(0, damage.message)
    return InitDraft(
        spec=scanned,
        styleGuide=text,
        styleGuideExists=(project.store / spec.GUIDE_FILE).exists(),
        designSpecExists=(project.store / spec.SPEC_FILE).exists(),
        setAside=set_aside,
        directions={},
        notes=notes,
    )
