"""On PYTHONPATH, it shows our modules the `os`, `sys` and `signal` of Windows. Others see the real ones."""

import builtins

_ABSENT = {
    *("getsid", "killpg", "getuid", "pread", "mkfifo", "fork", "set_blocking", "O_NONBLOCK", "O_NOFOLLOW"),
    *("sched_getaffinity", "SIGKILL", "SIGHUP", "SIGSTOP", "SIGPIPE", "SIGQUIT"),
}
_DIFFERENT = {"os": {"name": "nt"}, "sys": {"platform": "win32"}, "signal": {}}
_import = builtins.__import__


class _AsOnWindows:
    def __init__(self, module):
        vars(self).update(_DIFFERENT[module.__name__], _module=module)

    def __getattr__(self, name):
        if name in _ABSENT:
            raise AttributeError(f"Windows has no {name}")
        return getattr(self._module, name)


def _import_as_on_windows(name, globals=None, locals=None, fromlist=(), level=0):
    is_ours = (globals or {}).get("__name__", "").startswith("annotask_jupyter")
    if is_ours and name in ("fcntl", "pty", "termios", "pexpect", "resource", "pwd"):
        raise ModuleNotFoundError(f"Windows has no {name}")
    module = _import(name, globals, locals, fromlist, level)
    return _AsOnWindows(module) if is_ours and name in _DIFFERENT else module


builtins.__import__ = _import_as_on_windows
