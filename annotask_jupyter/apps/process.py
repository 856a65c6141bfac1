"""An app's processes, whose output goes to its log."""

import codecs
import threading
from pathlib import Path

from annotask_jupyter.apps.log import Log
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.processes import GRACE_SECONDS, ProcessTree


class ProcessGroup(ProcessTree):
    """Its input is left open, because several watchers quit when their input ends."""

    def __init__(self, command: list[str], folder: Path, environment: dict[str, str], log: Log) -> None:
        try:
            super().__init__(command, folder, environment)
        except FileNotFoundError:
            raise AnnotaskError("validation_failed", f"command: {command[0]!r} was not found") from None
        except (OSError, ValueError) as problem:
            reason = getattr(problem, "strerror", problem)
            raise AnnotaskError(
                "validation_failed", f"command: cannot run {command[0]!r}: {reason}"
            ) from None
        self._reader = threading.Thread(target=self._copy_output, args=(log,), daemon=True)
        self._reader.start()

    def exit_code(self) -> int | None:
        """None while it runs. A launcher that succeeds and leaves a server behind still runs."""
        code = self.leader.poll()
        if code == 0 and self.any_known_alive():
            return None
        return None if code == 0 and self.members() else code

    def stop(self) -> int:
        code = super().stop()
        self._reader.join(GRACE_SECONDS)
        assert self.leader.stdin
        self.leader.stdin.close()
        return code

    def _copy_output(self, log: Log) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        assert self.leader.stdout
        with self.leader.stdout as output:
            while chunk := output.read(65536):
                log.append(decoder.decode(chunk))
