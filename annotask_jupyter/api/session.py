"""A route ignores a field that it does not know, as upstream's do. In a Python call, that is a slip."""

from typing import Any

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import OpenModel
from annotask_jupyter.workflows.lookup import BY_NAME
from annotask_jupyter.workflows.session import Session


class StrictSession(Session):
    def call(self, name: str, /, **arguments: Any) -> Any:
        model = BY_NAME[name].input
        if (unknown := arguments.keys() - model.model_fields.keys()) and not issubclass(model, OpenModel):
            message = f"{min(unknown)}: is not a field here. These are: {', '.join(model.model_fields)}"
            raise AnnotaskError("validation_failed", message)
        return super().call(name, **arguments)
