"""Operations on conversations. No agent may call them: a transcript may be of one with more rights."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Empty, Markdown, Model, Ok, Stored, not_blank
from annotask_jupyter.core.names import Name
from annotask_jupyter.core.operations import Call, octogent_route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.insights.conversations import exporting, matching
from annotask_jupyter.insights.conversations.model import (
    Conversation,
    ConversationHit,
    ConversationHits,
    ConversationSummary,
)
from annotask_jupyter.insights.conversations.threads import PREFIX, TaskThread, TaskThreads
from annotask_jupyter.insights.conversations.transcript import Transcript
from annotask_jupyter.insights.conversations.transcripts import Transcripts

Source = Transcript | TaskThread
_MAX_OFFSET = 10**9


class ListConversations(Model):
    threads: bool = False
    """Tasks' threads too."""


class ConversationRef(Model):
    session_id: Name


class GetConversation(ConversationRef):
    offset: int = Field(default=0, ge=0, le=_MAX_OFFSET)
    limit: int | None = Field(default=None, ge=1, le=_MAX_OFFSET)
    """At most this many turns, and then no events."""


class ExportConversation(ConversationRef):
    format: Literal["json", "md", "ipynb"]


class SearchConversations(Model):
    q: Annotated[str, Field(max_length=1000), AfterValidator(not_blank)]
    """Plain text. Case, spacing and accents do not count."""
    threads: bool = True
    """Tasks' threads too."""
    offset: int = Field(default=0, ge=0, le=_MAX_OFFSET)
    limit: int = Field(default=100, ge=1, le=10_000)


def _newest_first(project: Project, threads: bool) -> list[Source]:
    found: list[Source] = [*project.service(Transcripts).all()]
    found += project.service(TaskThreads).all() if threads else []
    shown = (one for one in found if one.summary.turnCount or one.summary.problem)
    return sorted(shown, key=lambda one: (one.summary.lastEventAt or "", one.summary.sessionId), reverse=True)


def _summary(project: Project, source: Source) -> ConversationSummary:
    summary = source.summary
    if isinstance(source, TaskThread):
        return summary.model_copy(update={"title": project.service(TaskThreads).title(summary.taskId or "")})
    return summary


def _thread(project: Project, session_id: str) -> TaskThread | None:
    is_thread = session_id.startswith(PREFIX)
    return project.service(TaskThreads).get(session_id.removeprefix(PREFIX)) if is_thread else None


def _read(project: Project, session_id: str, offset: int = 0, limit: int | None = None) -> Conversation:
    source = _thread(project, session_id) or project.service(Transcripts).get(session_id)
    if not (source.summary.turnCount or source.summary.eventCount):
        raise AnnotaskError("not_found", f"session_id: there is no conversation {session_id}")
    turns = source.turns(offset, limit and offset + limit)
    return Conversation(
        **dict(_summary(project, source)), turns=turns, events=[] if limit else source.events()
    )


def _encoded(conversation: Conversation) -> Stored[Conversation]:
    events = [event.model_dump(exclude_none=True) for event in conversation.events]
    return Stored(jsonio.encode(dict(conversation) | {"events": events}))


@operation("conversations.list", access="user", route=octogent_route("GET", "conversations"))
def list_conversations(call: Call, args: ListConversations) -> list[ConversationSummary]:
    """The terminals' conversations, newest first. Those with no turn are left out."""
    return [_summary(call.project, one) for one in _newest_first(call.project, args.threads)]


@operation("conversations.search", access="user", route=octogent_route("GET", "conversations/search"))
def search(call: Call, args: SearchConversations) -> ConversationHits:
    """The turns that hold a text, in terminals and in tasks' threads. The newest conversation is first."""
    needle, problems = matching.folded(args.q), list[str]()
    if not needle:
        raise AnnotaskError("validation_failed", "q: an accent alone cannot be searched for")
    titles: dict[Source, str] = {}

    def matches() -> Iterator[tuple[Source, int]]:
        for source in _newest_first(call.project, args.threads):
            if source.summary.problem and not source.summary.turnCount:
                problems.append(source.summary.problem)
            try:
                for index in source.matches(needle):
                    yield source, index
            except (AnnotaskError, OSError) as error:
                problems.append(str(error))

    def hit(source: Source, index: int) -> ConversationHit:
        (turn,) = source.turns(index, index + 1)
        snippet, match = matching.excerpt(turn.content, needle)
        if source not in titles:
            titles[source] = _summary(call.project, source).title
        return ConversationHit(
            sessionId=source.summary.sessionId,
            taskId=source.summary.taskId,
            title=titles[source],
            turnId=turn.turnId,
            turnIndex=index,
            turnStartedAt=turn.startedAt,
            role=turn.role,
            snippet=snippet,
            match=match,
        )

    end, hits = args.offset + args.limit, []
    found = list(islice(matches(), args.offset, end + 1))
    for source, index in found[: args.limit]:
        try:
            hits.append(hit(source, index))
        except (AnnotaskError, OSError) as error:
            problems.append(str(error))
    more = end if len(found) > args.limit else None
    return ConversationHits(query=args.q, hits=hits, nextOffset=more, problems=[*dict.fromkeys(problems)])


@operation("conversations.get", access="user", route=octogent_route("GET", "conversations/{session_id}"))
def get_conversation(call: Call, args: GetConversation) -> Stored[Conversation]:
    """One conversation: all of it, or a page of its turns."""
    return _encoded(_read(call.project, args.session_id, args.offset, args.limit))


@operation(
    "conversations.export", access="user", route=octogent_route("GET", "conversations/{session_id}/export")
)
def export(call: Call, args: ExportConversation) -> Conversation | Json | Markdown:
    """A conversation as JSON, as Markdown, or as a notebook whose code cells are its blocks of Python."""
    conversation = _read(call.project, args.session_id)
    if args.format == "md":
        return Markdown(exporting.as_markdown(conversation))
    if args.format == "ipynb":
        return exporting.as_notebook(conversation)
    return jsonio.as_object(jsonio.decode(_encoded(conversation).data))


@operation(
    "conversations.delete", access="user", route=octogent_route("DELETE", "conversations/{session_id}", 204)
)
def delete(call: Call, args: ConversationRef) -> Ok:
    """Delete a terminal's conversation for good. The agent's own log stays."""
    if _thread(call.project, args.session_id):
        raise AnnotaskError("conflict", "session_id: a thread is deleted only with its task")
    call.project.service(Transcripts).delete(args.session_id)
    return Ok()


@operation("conversations.clear", access="user", route=octogent_route("DELETE", "conversations", 204))
def clear(call: Call, args: Empty) -> Ok:
    """Delete the conversations of all terminals for good. Tasks' threads stay."""
    transcripts = call.project.service(Transcripts)
    for session_id in transcripts.ids():
        transcripts.delete(session_id)
    return Ok()
