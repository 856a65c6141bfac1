"""The one error that operations raise, and that each transport translates in one place."""

import errno
from typing import Literal

from pydantic_core import ValidationError

ErrorCode = Literal[
    "invalid_json",
    "body_too_large",
    "body_not_object",
    "validation_failed",
    "invalid_transition",
    "missing_field",
    "invalid_id",
    "invalid_body",
    "unauthorized",
    "forbidden",
    "forbidden_origin",
    "forbidden_host",
    "origin_port_mismatch",
    "permission_exceeds_cap",
    "not_found",
    "method_not_allowed",
    "task_already_running",
    "too_many_agents",
    "too_many_terminals",
    "agent_not_ready",
    "conflict",
    "damaged_file",
    "storage_failed",
    "kernel_failed",
    "server_unreachable",
    "internal_error",
]


DISK_IS_FULL = "The disk is full, so this was not saved"


class AnnotaskError(Exception):
    """A refusal or failure, with a code for programs and a message for people."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message

    def envelope(self) -> dict[str, dict[str, str]]:
        return {"error": {"code": self.code, "message": self.message}}


def invalid_input(error: ValidationError) -> AnnotaskError:
    """Name the first field that failed, and why."""
    first = error.errors(include_url=False, include_input=False)[0]
    field = ".".join(str(part) for part in first["loc"]) or "body"
    return AnnotaskError("validation_failed", f"{field}: {first['msg'].removeprefix('Value error, ')}")


def is_storage_failure(error: Exception) -> bool:
    return isinstance(error, OSError) or (isinstance(error, AnnotaskError) and error.code == "storage_failed")


def is_disk_full(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def explained(error: AnnotaskError | OSError) -> AnnotaskError:
    if isinstance(error, AnnotaskError):
        return error
    place = f" ({error.filename})" if isinstance(error.filename, str) else ""
    if is_disk_full(error):
        return AnnotaskError("storage_failed", f"{DISK_IS_FULL}{place}.")
    return AnnotaskError("storage_failed", f"The file system refused: {error.strerror or error}{place}.")


def some(names: list[str]) -> str:
    """The first few, for a message."""
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
