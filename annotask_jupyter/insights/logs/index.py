"""Every message of every log, once, with its tokens summed by quarter of an hour."""

from collections import defaultdict
from collections.abc import Iterable

from annotask_jupyter.insights.logs.cache import Cache, Log, Signature
from annotask_jupyter.insights.logs.folders import Folders, logs_under
from annotask_jupyter.insights.logs.readers import read_all
from annotask_jupyter.insights.logs.reading import DIALECTS, Bookmark
from annotask_jupyter.insights.logs.rows import Message, Source, combined

# Midnight falls on a quarter of an hour in every time zone.
SLOT_SECONDS = 15 * 60
UNSAVED_BYTES = 16 * 1024 * 1024
"""Less than this is read again sooner than the cache is written."""

Slot = dict[Source, list[int]]
"""The four kinds of token, and the number of messages."""


class LogIndex:
    """For one thread at a time."""

    def __init__(self, folders: Folders) -> None:
        self.folders = folders
        self.slots: defaultdict[int, Slot] = defaultdict(dict)
        self._cache, self._unsaved = Cache(), 0
        self.logs = self._cache.load()
        self.skipped: dict[str, int] = {}
        self._messages: dict[str, Message] = {}
        self._changed: set[int] = set()
        self._count_again()

    def save_if_due(self) -> None:
        if self._unsaved >= UNSAVED_BYTES:
            self._unsaved = 0
            self._cache.save(self.logs)

    def refresh(self) -> set[int]:
        """Read what is new, and give the slots that changed."""
        unlisted: list[str] = []
        before, self.logs, stale = self.logs, {}, []
        for provider, folder in self.folders:
            for path, stat in logs_under(folder, unlisted):
                log = before.pop(path) if path in before else Log(Bookmark(DIALECTS[provider]()))
                self.logs[path] = log
                signature = stat.st_ino, stat.st_size, stat.st_ctime_ns
                if signature != log.signature or log.mark.unreadable:
                    if stat.st_ino != log.signature[0] or stat.st_size <= log.signature[1]:
                        log.mark = Bookmark(DIALECTS[provider]())
                    stale.append((stat.st_size - log.mark.offset, path, signature))
        if self._read(stale) or before:
            self._count_again()
        marks = [log.mark for log in self.logs.values()]
        self.skipped = {
            "unfinished": sum([mark.unfinished for mark in marks]),
            "unknown": sum([mark.unknown for mark in marks]),
            "oversized": sum([mark.oversized for mark in marks]),
            "damaged": sum([mark.damaged for mark in marks]),
            "unreadable": sum([mark.unreadable for mark in marks]) + len(unlisted),
        }
        changed, self._changed = self._changed, set()
        return changed

    def _read(self, stale: list[tuple[int, str, Signature]]) -> bool:
        """Whether messages that were counted may have gone."""
        stale.sort(reverse=True)  # neighbours of like size keep the processes in step
        jobs = [(path, self.logs[path].mark) for _, path, _ in stale]
        readings = read_all(jobs, unread := sum(size for size, _, _ in stale))
        self._unsaved += unread
        has_lost = False
        for (_, path, signature), (mark, messages, is_anew) in zip(stale, readings, strict=True):
            log = self.logs[path]
            if is_anew and log.messages:
                has_lost, log.messages = True, []
            log.mark, log.signature = mark, signature
            log.messages += messages
            self._merge(messages)
        return has_lost

    def _count_again(self) -> None:
        self._changed.update(self.slots)
        self.slots.clear()
        self._messages.clear()
        for log in self.logs.values():
            self._merge(log.messages)

    def _merge(self, messages: Iterable[Message]) -> None:
        for message in messages:
            known = self._messages.get(message[0])
            if known:
                if (message := combined(known, message)) == known:
                    continue
                self._add(known, -1)
            self._messages[message[0]] = message
            self._add(message, 1)

    def _add(self, message: Message, sign: int) -> None:
        _, time, source, fresh, output, read, written = message
        if not time or not (fresh or output or read or written):
            return
        self._changed.add(number := int(time) // SLOT_SECONDS)
        slot = self.slots[number]
        if (tally := slot.get(source)) is None:
            tally = slot[source] = [0, 0, 0, 0, 0]
        tally[0] += sign * fresh
        tally[1] += sign * output
        tally[2] += sign * read
        tally[3] += sign * written
        tally[4] += sign
        if not tally[4]:
            del slot[source]
