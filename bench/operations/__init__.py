"""Every operation of the registry, through each surface that it has, at a usual size and at ten times that.

`python -m bench.operations --help` tells how to get the full list, or a part of it.
"""

from collections.abc import Callable, Sequence
from statistics import median

from annotask_jupyter.workflows.registry import OPERATIONS
from bench.operations import agent_stories, app_stories, task_stories
from bench.operations.project import filled_server
from bench.operations.surfaces import SURFACES, Caller, Results, Sample, surfaces_of
from bench.timing import report

Story = Callable[[Caller], None]
SCALES = (1, 10)
STORIES: tuple[Story, ...] = (
    *task_stories.STORIES,
    *app_stories.STORIES,
    *agent_stories.STORIES,
    *task_stories.DESTRUCTIVE,
)
# No cache helps these, and they take seconds.
_PLAYED_ONCE = ("kernels", "worktrees", "isolation", "swarms", "runs", "restoring", "clearing")
_STALL_MS = 20
_NOT_SCRIPTED = {f"git.{verb}pull_request": "it needs GitHub" for verb in ("", "create_", "merge_")}


def measure(scale: int, stories: Sequence[Story], surfaces: Sequence[str]) -> Results:
    results = Results()
    with filled_server(scale) as server:
        for story in stories:
            offered = {"HTTP"}
            for surface in SURFACES:
                rounds = 1 if surface == "CLI" or story.__name__ in _PLAYED_ONCE else 2
                for _ in range(rounds if surface in offered and surface in surfaces else 0):
                    offered |= results.play(story, server, surface)
    return results


def _best(samples: list[Sample]) -> float:
    """The first call of two fills the caches."""
    return min(sample.ms for sample in samples)


def _missing(results: Results, surfaces: Sequence[str]) -> list[str]:
    return [
        f"{one.name} ({', '.join(missed)}): "
        + (results.problems.get(one.name) or _NOT_SCRIPTED.get(one.name, "no story calls it"))
        for one in OPERATIONS
        if (missed := [s for s in surfaces_of(one) if s in surfaces and (one.name, s) not in results.samples])
    ]


def _print_all(usual: Results, large: Results) -> None:
    print("| Operation | Surface | Usual | Ten times | Slowest | On the loop | Lock held | Collecting |")
    print("|---" * 8 + "|")
    for key, samples in sorted(large.samples.items()):
        times = (_best(usual.samples.get(key, samples)), _best(samples))
        worst = (max(column) for column in zip(*samples, strict=True))
        print("|", " | ".join([*key, *(f"{ms:,.1f}" for ms in (*times, *worst))]), "|")


def _print_summary(usual: Results, large: Results) -> None:
    small, big = ({key: _best(found) for key, found in one.samples.items()} for one in (usual, large))
    for surface in SURFACES:
        if keys := [key for key in big.keys() & small.keys() if key[1] == surface]:
            ours, other = (median(times[key] for key in keys) for times in (big, small))
            report(
                f"{surface}: the median of {len(keys)} operations, at ten times the size beside once",
                ours,
                other,
            )
    direct = [key for key in big if key[1] != "CLI" and key in small]
    slowest = {key[0]: key for key in sorted(direct, key=big.__getitem__)}.values()
    for key in sorted(slowest, key=big.__getitem__, reverse=True)[:10]:
        report(f"Among the slowest: {key[0]}, {key[1]}, likewise", big[key], small[key])
    key = max(direct, key=lambda key: big[key] / small[key])
    report(f"The worst growth: {key[0]}, {key[1]}, likewise", big[key], small[key], "0.1x")
    for field, label in (
        ("on_loop", "step on the event loop"),
        ("held", "hold of Python's lock by a thread"),
    ):
        stalls = {key: max(getattr(one, field) for one in found) for key, found in large.samples.items()}
        key = max(stalls, key=stalls.__getitem__)
        over = len({name for (name, _), ms in stalls.items() if ms > _STALL_MS})
        report(f"The longest {label}: {key[0]} ({over} over the goal)", stalls[key], goal=f"{_STALL_MS} ms")


def run(
    *,
    is_full: bool = False,
    scales: Sequence[int] = SCALES,
    stories: Sequence[Story] = STORIES,
    surfaces: Sequence[str] = SURFACES,
) -> None:
    results = [measure(scale, stories, surfaces) for scale in scales]
    if is_full:
        _print_all(results[0], results[-1])
        print("\n| Work | Ours | Theirs | Ratio | Goal |\n|---|---|---|---|---|")
    _print_summary(results[0], results[-1])
    if stories == STORIES:
        called = len({name for name, _ in results[-1].samples})
        print(f"| Operations that were timed | {called} of {len(OPERATIONS)} | | | all |")
        for line in _missing(results[-1], surfaces):
            print(f"| Not timed: {line} | | | | |")
    for name, problem in {**results[0].stopped, **results[-1].stopped}.items():
        print(f"| The story {name} stopped at {problem} | | | | |")
