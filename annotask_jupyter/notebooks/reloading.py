"""Runs inside the user's kernel, which may be an older Python that lacks this package."""

import os
import sys

_CLOCK_MARGIN_SECONDS = 2


def reload_edited(root: str) -> None:
    """Reload the project's modules that have changed on disk, or a run would show their old code."""
    try:
        import psutil
        from IPython.extensions.autoreload import superreload
    except ImportError:
        return  # not an ipykernel
    started = psutil.Process().create_time() - _CLOCK_MARGIN_SECONDS
    for module in list(sys.modules.values()):
        # Not getattr, which would load a lazy module.
        names = object.__getattribute__(module, "__dict__") if issubclass(type(module), type(sys)) else {}
        file = str(names.get("__file__"))
        if not file.endswith(".py") or "site-packages" in file or not os.path.isfile(file):
            continue
        edited = os.path.getmtime(file)
        is_ours = os.path.realpath(file).startswith(os.path.join(root, "")) and names.get("__spec__")
        if is_ours and edited > names.get("__annotask_loaded__", started):
            # Its bytecode passes for current after an edit of the same length within a second.
            if os.path.isfile(cached := str(names["__spec__"].cached)):
                os.remove(cached)
            try:
                superreload(module)  # type: ignore[no-untyped-call]
            except Exception as error:
                raise ImportError(f"{os.path.relpath(file, root)}: {type(error).__name__}: {error}") from None
            vars(module)["__annotask_loaded__"] = edited
