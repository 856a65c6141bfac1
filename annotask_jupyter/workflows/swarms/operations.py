"""Starting, watching, stopping and resuming a tentacle's workers."""

from annotask_jupyter.core.operations import Call, octogent_route, operation
from annotask_jupyter.deck.model import TentacleRef
from annotask_jupyter.deck.operations import ONE
from annotask_jupyter.tasks.model import TaskRef
from annotask_jupyter.terminals.manager import Terminals
from annotask_jupyter.workflows.swarms import enlisting, records
from annotask_jupyter.workflows.swarms.coordinator import STOPPED, Coordinator
from annotask_jupyter.workflows.swarms.model import (
    Assignment,
    Solve,
    Solving,
    StartedSwarm,
    StartSwarm,
    Steer,
    Swarm,
    WorkerOfTask,
)


async def _swarm(call: Call, tentacle_id: str) -> Swarm:
    workers = await call.project.service(Coordinator).workers()
    return Swarm(tentacleId=tentacle_id, workers=[one for one in workers if one.tentacleId == tentacle_id])


@operation(
    "swarms.start",
    access="user",
    live=True,
    own_origin=True,
    route=octogent_route("POST", f"{ONE}/swarm", 201),
)
async def start(call: Call, args: StartSwarm) -> StartedSwarm:
    """Give each open todo a task and a worker. Those past the limit wait for their turn."""
    workers = await call.project.service(Coordinator).change(lambda: enlisting.swarm(call, args))
    return StartedSwarm(
        tentacleId=args.tentacle_id,
        coordinator=records.coordinator_of(args.tentacle_id),
        workers=[Assignment(**one.model_dump()) for one in workers],
    )


@operation(
    "swarms.solve",
    access="user",
    live=True,
    own_origin=True,
    route=octogent_route("POST", f"{ONE}/todo/solve", 201),
)
async def solve(call: Call, args: Solve) -> Solving:
    """Give one todo a task and a worker."""
    call.project.service(Terminals).check_room()
    worker = await call.project.service(Coordinator).change(lambda: enlisting.solo(call, args))
    return Solving(itemIndex=args.itemIndex, **worker.model_dump())


@operation("swarms.get", access="user", live=True, route=octogent_route("GET", f"{ONE}/swarm"))
async def get(call: Call, args: TentacleRef) -> Swarm:
    """A tentacle's workers, in the order of the queue. Accepted ones stay until its next swarm."""
    return await _swarm(call, args.tentacle_id)


@operation("swarms.workerOf", access="user", live=True, route=octogent_route("GET", "tasks/{task_id}/worker"))
async def worker_of(call: Call, args: TaskRef) -> WorkerOfTask:
    """The worker that a task was given to, if any."""
    workers = await call.project.service(Coordinator).workers()
    return WorkerOfTask(worker=next((one for one in workers if one.taskId == args.task_id), None))


@operation(
    "swarms.stop",
    access="user",
    live=True,
    own_origin=True,
    route=octogent_route("POST", f"{ONE}/swarm/stop"),
)
async def stop(call: Call, args: Steer) -> Swarm:
    """Pause the workers that are queued or at work. Their tasks, edits and conversations stay."""
    project = call.project
    chosen = enlisting.steered(await project.in_thread(records.read, project), args)
    await project.service(Coordinator).halt([one.taskId for one in chosen], STOPPED)
    return await _swarm(call, args.tentacle_id)


@operation(
    "swarms.resume",
    access="user",
    live=True,
    own_origin=True,
    route=octogent_route("POST", f"{ONE}/swarm/resume"),
)
async def resume(call: Call, args: Steer) -> Swarm:
    """Queue the paused workers again, or one that is paused or blocked."""
    await call.project.service(Coordinator).change(lambda: enlisting.resume(call.project, args))
    return await _swarm(call, args.tentacle_id)
