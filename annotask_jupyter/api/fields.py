"""A route ignores a field that it does not know. In a Python call, that is a slip."""

from collections.abc import Iterable

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.workflows.lookup import BY_NAME


def refuse_unknown(operation: str, fields: Iterable[str]) -> None:
    known = BY_NAME[operation].input.model_fields
    if unknown := set(fields) - known.keys():
        message = f"{min(unknown)}: is not a field here. These are: {', '.join(known)}"
        raise AnnotaskError("validation_failed", message)
