"""When a channel delivers, in-process, to a terminal whose program only reads."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from annotask_jupyter.core.callers import AGENT, USER, Call, Caller, RunRights
from annotask_jupyter.terminals import channels
from annotask_jupyter.terminals.channel_operations import SendToChannel, send
from annotask_jupyter.terminals.channels import Channels, as_pasted
from annotask_jupyter.terminals.hooks import Hooks
from annotask_jupyter.terminals.manager import Program, Terminals
from annotask_jupyter.workflows.terminals.operations import CreateTerminal, create_terminal
from tests.support.projects import refused


@asynccontextmanager
async def idle_agent(project):
    terminals = project.service(Terminals)
    terminals.launcher = lambda record, stack: Program(["sh", "-c", "exec cat >/dev/null"], {})
    record = await create_terminal(project, CreateTerminal(start=True))
    try:
        terminal = terminals.live[record.terminalId]
        terminal.show("\x1b[?2004h")
        terminal.set_state("idle")
        yield terminal, project.service(Channels)
    finally:
        await terminals.end(record.terminalId, "operator_kill")


async def settled(channel):
    await asyncio.gather(*channel._deliveries.values())


@pytest.fixture(autouse=True)
def no_pause_before_enter(monkeypatch):
    monkeypatch.setattr(channels, "_ENTER_SECONDS", 0)


def test_a_run_that_only_plans_cannot_steer_an_agent_that_edits(desk):
    async def story():
        async with idle_agent(desk.project) as (terminal, channel):
            with refused("forbidden", "an agent in plan mode"):
                await channel.send(Caller("agent", run=RunRights(is_read_only=True)), terminal.id, "Edit it")
            message = await channel.send(
                Caller("agent", run=RunRights(is_read_only=False)), terminal.id, "Hi"
            )
            await settled(channel)
            assert message.delivered

    asyncio.run(story())


@pytest.mark.parametrize("is_sent", [True, False])
def test_a_message_that_was_left_in_the_box_waits_unless_the_user_sends_it(desk, is_sent):
    async def story():
        async with idle_agent(desk.project) as (terminal, channel):
            message = await channel.send(AGENT, terminal.id, "News")
            terminal.set_state("waiting_for_permission")
            await settled(channel)
            assert not message.delivered
            prompt = as_pasted(message) if is_sent else "Something else"
            await desk.project.service(Hooks).hear(terminal, "user-prompt-submit", {"prompt": prompt})
            assert channel.waiting(terminal.id) == ([] if is_sent else [message])

    asyncio.run(story())


@pytest.mark.parametrize("way", ["prompt", "message", "button"])
def test_agents_talk_only_so_long_without_the_user(desk, way):
    async def story():
        async with idle_agent(desk.project) as (terminal, channel):
            for _ in range(channels.MAX_UNATTENDED_TURNS + 1):
                terminal.set_state("idle")
                last = await channel.send(AGENT, terminal.id, "Thanks")
                await settled(channel)
            assert channel.waiting(terminal.id) == [last]
            if way == "prompt":
                terminal.type("Go on\r")
                channel.offer(terminal.id)
            else:
                await (
                    channel.deliver(terminal.id) if way == "button" else channel.send(USER, terminal.id, "Go")
                )
            await settled(channel)
            assert last.delivered

    asyncio.run(story())


def test_a_token_saved_after_an_agent_started_stays_out_of_its_message(desk):
    call = Call(desk.project, Caller("agent", run=RunRights(is_read_only=False)))
    desk.user("monitor.configure", credentials={"bearerToken": "battery-staple"}, validateCredentials=False)

    async def story():
        async with idle_agent(desk.project) as (terminal, channel):
            sent = await send.run(call, SendToChannel(terminal_id=terminal.id, content="Try battery-staple"))
            await settled(channel)
            assert sent.content == "Try REDACTED"

    asyncio.run(story())


def test_a_terminal_whose_mode_was_raised_is_closed_to_lesser_agents(desk):
    async def story():
        async with idle_agent(desk.project) as (terminal, channel):
            terminal.set_state("processing")
            lesser, users = [await channel.send(caller, terminal.id, "Go") for caller in (AGENT, USER)]
            assert await channel.read(AGENT, terminal.id) == [lesser, users]
            terminal.chosen_mode = "bypass"
            terminal.set_state("idle")
            channel.offer(terminal.id)
            await settled(channel)
            assert channel.waiting(terminal.id) == [lesser]
            with refused("forbidden", "bypass mode"):
                await channel.read(AGENT, terminal.id)
            assert await channel.read(Caller("agent", terminal=terminal.id), terminal.id)
            await channel.deliver(terminal.id)
            assert lesser.delivered

    asyncio.run(story())


def test_a_message_that_stands_in_the_box_is_not_pasted_again(desk, monkeypatch):
    async def story():
        async with idle_agent(desk.project) as (terminal, channel):
            written = []
            monkeypatch.setattr(terminal.pty, "write", written.append)
            message = await channel.send(AGENT, terminal.id, "News")
            terminal.set_state("waiting_for_permission")
            await settled(channel)
            terminal.set_state("idle")
            await channel.deliver(terminal.id)
            assert (message.delivered, b"".join(written).count(b"News"), written[-1]) == (True, 1, b"\r")

    asyncio.run(story())
