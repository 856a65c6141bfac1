"""Whether fresh loads of a page still have a finding."""

from typing import Literal

from annotask_jupyter.core.models import Model
from annotask_jupyter.design.performance.findings import amount, findings_of, ratings_of
from annotask_jupyter.design.performance.model import Measurement, PerfFinding
from annotask_jupyter.design.performance.weight import package_of, path_of

LOAD_LIMIT = 3
State = Literal["gone", "still_there", "unchecked"]


class Judgement(Model):
    state: State
    message: str
    findings: list[PerfFinding]
    """Those that most of the loads had."""
    settled: bool
    """False while another load could change the answer."""


def _outcome(
    finding_id: str, before: float, was_recorded: bool, loads: list[Measurement]
) -> tuple[State, str]:
    category, _, name = finding_id.partition(":")
    # Upstream's `resource:heavy-script` names no file.
    is_weight = category == "bundle" or (category == "resource" and "/" in name)
    rated = [one for load in loads for one in ratings_of(load) if one.findingId == finding_id]
    middle = sorted(rated, key=lambda one: one.value)[len(rated) // 2] if rated else None
    change = f"{middle.detail} It was {amount(before, middle.unit)}." if middle else ""
    files = [file for file in loads[-1].resources if is_weight and name in (path_of(file), package_of(file))]
    if middle and middle.severity != "good":
        return "still_there", change
    if loads[-1].blank:
        return "unchecked", "The page is blank now, so its speed says nothing."
    if any(file.failed for file in files):
        return "unchecked", f"{name} fails to load now."
    if any(file.size is None for file in files):
        return "unchecked", f"The browser did not tell the size of {name}."
    if was_recorded and not (is_weight and middle):
        return "unchecked", "It was seen in a recording, and a load does not repeat your steps. Record again."
    if middle:
        return "gone", change
    if is_weight and not loads[-1].cut:
        return "gone", f"The page no longer loads {name}, which weighed {amount(before, 'bytes')}."
    return "unchecked", f"The browser did not measure {name}."


def judge(finding_id: str, before: float, was_recorded: bool, loads: list[Measurement]) -> Judgement:
    """Times vary from load to load, so no timed result rests on one."""
    each = [{finding.findingId: finding for finding in findings_of(load)} for load in loads]
    every = {key: finding for found in each for key, finding in found.items()}
    votes = {key: sum(key in found for found in each) for key in every}
    is_timed = any(not key.startswith(("resource:", "bundle:")) for key in (finding_id, *every))
    agree = len(loads) > 1 and all(count == len(loads) for count in votes.values())
    state, message = _outcome(finding_id, before, was_recorded, loads)
    return Judgement(
        state=state,
        message=message,
        findings=[finding for key, finding in every.items() if votes[key] > len(loads) / 2],
        settled=not is_timed or agree or len(loads) >= LOAD_LIMIT,
    )
