"""The state of a terminal's agent, from its hooks. Its screen fills the gaps that the hooks leave."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.terminals import drafts
from annotask_jupyter.terminals.live import LiveTerminal
from annotask_jupyter.terminals.model import WAITING, AgentState
from annotask_jupyter.terminals.scrollback import BRACKETED_PASTE, plain

Hook = tuple[str, Json]
_ASKING_TOOLS = ("AskUserQuestion", "ExitPlanMode", "ask_user", "question")
_TITLE = re.compile(r"\x1b\][02];([^\x07\x1b]{0,300})[\x07\x1b]")
# A CLI moves the cursor in place of printing spaces, so these are matched against text that has none.
_TRUST_QUESTION = re.compile(r"trustthis(folder|repository)|trustthefilesin", re.IGNORECASE)
_NO_SESSION = re.compile(r"no(conversation|(saved)?session)|sessionnotfound", re.IGNORECASE)
_SCREEN_CHARACTERS, _TITLE_CHARACTERS = 4000, 310
_OPENING_QUIET_SECONDS, _SETTLE_SECONDS, _INTERRUPT_SECONDS = 3.0, 0.7, 0.5
_ENTER_AGAIN_SECONDS, _ENTERS = 0.5, 20


@dataclass(frozen=True)
class Signs:
    """What one CLI gives away."""

    announces_start: bool = False
    """It is heard from as soon as it is ready. So while it is silent, it is asking something."""
    is_working: Callable[[str], bool | None] = lambda title: None
    """What its window's title says."""
    hook_in: Callable[[str], Hook | None] = lambda title: None
    """For a CLI whose title stands in for hooks."""
    wants_paste: bool = False
    """Its first prompt is pasted once it is ready."""
    placeholder: str = ""
    """What a hook may give in place of the first prompt."""


class Tracker:
    """Use it only on the event loop."""

    def __init__(
        self, terminal: LiveTerminal, signs: Signs, prompt: str, report: Callable[[str, Json], object]
    ) -> None:
        self.terminal = terminal
        self.prompt = prompt
        """The first prompt, until the agent has taken it."""
        self.signs, self._report = signs, report
        self._is_opening = True
        self._opening_screen = self._tail = self._tool = ""
        self._is_working: bool | None = None
        self._last_from_title: Hook | None = None
        self._asker: object = None
        self._is_answered = self._is_interrupted = False
        self._timer: asyncio.TimerHandle | None = None
        self._settling: asyncio.TimerHandle | None = None
        self._pasting: asyncio.Task[None] | None = None
        terminal.on_output.append(self._see)
        terminal.on_typed.append(self._feel)

    @property
    def never_began(self) -> bool:
        return self._is_opening and bool(_TRUST_QUESTION.search(self._opening_screen))

    @property
    def lost_its_session(self) -> bool:
        return self._is_opening and bool(_NO_SESSION.search(self._opening_screen))

    def hear(self, name: str, payload: Json) -> None:
        terminal, tool = self.terminal, str(payload.get("tool_name") or "")[:200]
        if self._is_opening:
            self._is_opening, terminal.draft = False, ""
            self._is_answered = True
        self._is_interrupted = False
        self._wait(None)
        is_asking = terminal.state in WAITING and not self._is_answered
        match name, payload.get("notification_type"):
            case "session-start", _ if payload.get("source") != "compact":
                terminal.draft, terminal.is_settling = "", True
                self._settle()
                if self.prompt or terminal.state != "processing":
                    terminal.set_state("processing" if self.prompt else "idle")
            case "user-prompt-submit", _:
                self.prompt = ""
                terminal.draft = "" if terminal.draft.startswith("/") else terminal.draft
                terminal.set_state("processing")
            case "pre-tool-use" | "permission-request", _ if tool in _ASKING_TOOLS:
                self._ask("waiting_for_user", tool, payload)
            case "permission-request", _:
                self._ask("waiting_for_permission", tool, payload)
            case "pre-tool-use", _ if not is_asking:
                self._tool = tool
                terminal.set_state("processing")
            # Tools run side by side, so the end of one need not be the end of the question.
            case "post-tool-use", _ if not is_asking or (tool, payload.get("agent_id")) == (
                self._tool,
                self._asker,
            ):
                terminal.set_state("processing")
            case "notification", "permission_prompt" if not is_asking:
                self._ask("waiting_for_permission", self._tool, payload)
            case "notification", "elicitation_dialog" if not is_asking:
                self._ask("waiting_for_user", self._tool, payload)
            # A subagent's question stays on the screen when the main agent stops.
            case ("stop", _) | ("notification", "idle_prompt") if not (is_asking and self._asker):
                self.prompt = ""
                terminal.set_state("idle")

    def _ask(self, state: AgentState, tool: str, payload: Json) -> None:
        self._tool, self._asker, self._is_answered = tool, payload.get("agent_id"), False
        self.terminal.set_state(state, (tool or None) if state == "waiting_for_permission" else None)

    def _see(self, text: str) -> None:
        if self._is_opening:
            self._see_opening(text)
        self._settle()
        text, self._tail = self._tail + text, ""
        if (start := text.rfind("\x1b]", -_TITLE_CHARACTERS)) >= 0 and not _TITLE.match(text, start):
            self._tail = text[start:]
        elif text.endswith("\x1b"):
            self._tail = "\x1b"
        for title in _TITLE.findall(text):
            self._read_title(title)

    def _settle(self) -> None:
        def settled() -> None:
            terminal.is_settling, self._settling = False, None
            if self.signs.wants_paste and self.prompt and terminal.state not in WAITING:
                self._pasting = self._pasting or asyncio.create_task(self._paste_prompt())
            terminal.on_ready()

        terminal = self.terminal
        if terminal.is_settling and not self._settling and terminal.scrollback.modes.get(BRACKETED_PASTE):
            self._settling = asyncio.get_running_loop().call_later(_SETTLE_SECONDS, settled)

    async def _paste_prompt(self) -> None:
        """The spaces keep its ends from opening a menu. A busy CLI takes an Enter for a part of the paste."""
        with suppress(AnnotaskError):  # it has ended
            self.terminal.pty.write(f"\x1b[200~ {self.prompt} \x1b[201~".encode())
            for _ in range(_ENTERS):
                await asyncio.sleep(_ENTER_AGAIN_SECONDS)
                if not self.prompt or self.terminal.state in WAITING:
                    return
                self.terminal.pty.write(b"\r")

    def _see_opening(self, text: str) -> None:
        if not (shown := "".join(plain(text[-10 * _SCREEN_CHARACTERS :]).split())):
            return
        self._opening_screen = (self._opening_screen + shown)[-_SCREEN_CHARACTERS:]
        if not self._is_answered and self.never_began:
            self.terminal.set_state("waiting_for_user")
        elif self.signs.announces_start:
            self._wait(_OPENING_QUIET_SECONDS, "waiting_for_user")

    def _read_title(self, title: str) -> None:
        if (hook := self.signs.hook_in(title)) and hook != self._last_from_title:
            self._last_from_title = hook
            # It is ready for a moment before it takes its first prompt.
            self._report(*(("session-start", {}) if hook[0] == "stop" and self.prompt else hook))
        was_working, self._is_working = self._is_working, self.signs.is_working(title)
        if self._is_working and not was_working and self.terminal.state in WAITING and self._is_answered:
            self.terminal.set_state("processing")  # no hook tells of a permission that was given
        self._notice_interruption()

    def _feel(self, typed: str) -> None:
        terminal = self.terminal
        is_cancel = typed in (drafts.ESCAPE, drafts.INTERRUPT)
        is_choice = "\r" in typed or (len(typed) == 1 and typed.isalnum())
        if terminal.state in WAITING:
            self._is_answered |= is_cancel or is_choice
            if self._is_opening and self._is_answered and not self.signs.announces_start:
                terminal.set_state(None)
        else:
            had_draft, terminal.draft = terminal.draft, drafts.after(terminal.draft, typed)
            if had_draft and not terminal.draft and "\r" not in typed:
                terminal.on_ready()
        if is_cancel and not self._is_opening and terminal.state != "idle":
            self._is_interrupted = True
            self._notice_interruption()

    def _notice_interruption(self) -> None:
        """No hook tells of it. The CLI may put the prompt back into its box."""
        if self._is_interrupted and self._is_working is False:
            self._is_interrupted, self.terminal.draft = False, drafts.UNKNOWN
            self._wait(_INTERRUPT_SECONDS, "idle")

    def _wait(self, seconds: float | None, state: AgentState | None = None) -> None:
        """Enter the state, unless a hook is heard first."""
        if self._timer:
            self._timer.cancel()
        if seconds:
            self._timer = asyncio.get_running_loop().call_later(seconds, self.terminal.set_state, state)
