"""Stamps an app's elements with their source lines.

This package runs in the app's own interpreter, so it keeps to the standard library of Python 3.8.
Start-up imports this module alone; a hook is loaded once the app has imported its framework.
"""

from __future__ import annotations

import importlib
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

    Versions = tuple[tuple[int, ...], tuple[int, ...]]

# A framework's module: our function that patches it, the oldest version that this knows, and the first
# that it does not. A hook that needs only public names takes any version.
HOOKS: dict[str, tuple[str, Versions | None]] = {
    "jinja2": ("jinja.patch", ((2, 11), (4,))),
    "wtforms": ("jinja.patch_wtforms", ((2,), (4,))),
    "django.template": ("django.patch", ((3, 2), (7,))),
    "django.forms.renderers": ("django.patch_forms", None),
    "dash": ("dash.patch", ((2,), (5,))),
    "streamlit": ("streamlit.patch", ((1, 40), (2,))),
    "gradio": ("gradio.patch", ((5,), (7,))),
    "panel": ("panel.patch", ((1, 4), (2,))),
    # `python -m http.server` does not import its own module, but does import this one.
    "socketserver": ("static.patch_http_server", None),
    "werkzeug.utils": ("static.patch_werkzeug", None),
    "starlette.responses": ("static.patch_starlette", None),
    "email.message": ("mail.patch", None),
    "urllib.request": ("mail.patch_client", None),
    "requests.models": ("mail.patch_client", None),
    "httpx._models": ("mail.patch_client", None),
}
STARTED = time.time()


class Hook:
    """What the code that stamps one framework is given. The app matters more than its stamps, so an
    error inside `with hook:` goes no further than a line in the log.
    """

    def __init__(self, package: str, root: str, mfe: str) -> None:
        self.package, self.root, self.mfe = package, root, mfe
        self._reported = False

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, Exception):
            self.report(repr(error))
        return isinstance(error, Exception)

    def version(self) -> str:
        if version := vars(sys.modules[self.package]).get("__version__"):
            return str(version)
        try:
            return str(importlib.import_module("importlib.metadata").version(self.package))
        except ImportError:
            return "unknown"

    def knows(self, versions: Versions) -> bool:
        numbers = tuple(int(part) for part in self.version().split(".")[:2] if part.isdecimal())
        return versions[0] <= numbers < versions[1]

    def report(self, reason: str) -> None:
        if not self._reported:
            self._reported = True
            line = f"annotask: {self.package} {self.version()} is not stamped: {reason}"
            print(" ".join(line.split()), file=sys.stderr)


def install(root: str, mfe: str) -> None:
    finder = _PatchingFinder(root, mfe)
    sys.meta_path.insert(0, finder)
    for name in HOOKS.keys() & sys.modules.keys():
        finder.patch(name, sys.modules[name])


class _PatchingFinder:
    def __init__(self, root: str, mfe: str) -> None:
        self._root, self._mfe = root, mfe
        self._searching: set[str] = set()

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in HOOKS or name in self._searching:
            return None
        self._searching.add(name)
        try:
            found = (
                each.find_spec(name, path, target) for each in sys.meta_path if hasattr(each, "find_spec")
            )
            spec = next(filter(None, found), None)
        finally:
            self._searching.discard(name)
        if spec and spec.loader:
            spec.loader = _PatchingLoader(spec.loader, self)  # type: ignore[assignment]
        return spec

    def patch(self, name: str, module: ModuleType) -> None:
        function, versions = HOOKS[name]
        # The frameworks are packages, so this is a module of the user's own, such as `panel.py`.
        if versions and not hasattr(module, "__path__"):
            return
        hook = Hook(name.partition(".")[0], self._root, self._mfe)
        with hook:
            if versions and not hook.knows(versions):
                # Django projects have apps named `panel` and `dash`, which have no version.
                if hook.version() != "unknown":
                    oldest, limit = (".".join(map(str, version)) for version in versions)
                    hook.report(f"only versions from {oldest} and before {limit} are known")
                return
            ours, _, function = function.partition(".")
            getattr(importlib.import_module(f".{ours}", __name__), function)(module, hook)


class _PatchingLoader:
    def __init__(self, loader: Any, finder: _PatchingFinder) -> None:
        self._loader, self._finder = loader, finder

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._loader.exec_module(module)
        self._finder.patch(module.__name__, module)
