"""`python confine.py SETTINGS NAME ARGS...` runs an agent's CLI in the sandbox. It needs Linux.

The CLI gets a network that has only loopback, no variable that SETTINGS does not name, and never root.
This process stays outside and relays the named ports, which are all that the CLI can reach.
"""

import ctypes
import fcntl
import json
import os
import re
import signal
import socket
import struct
import sys
import threading
from contextlib import suppress
from pathlib import Path

NOBODY = 65534
CLONE_NEWNS, CLONE_NEWUSER, CLONE_NEWNET = 0x20000, 0x10000000, 0x40000000
MS_BIND, MS_REC, MS_PRIVATE = 0x1000, 0x4000, 0x40000
SIOCSIFFLAGS, IFF_UP = 0x8914, 1


def leave_the_network():
    user, group = os.getuid(), os.getgid()
    if ctypes.CDLL(None, use_errno=True).unshare(CLONE_NEWNET | (CLONE_NEWUSER if user else 0)):
        raise OSError(ctypes.get_errno(), "The sandbox needs a network namespace, which this system refuses")
    if user:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))


def show_only(folders):
    """Of a closed folder such as /root, which may hold Python, this process then sees these and no more."""

    def check(failed):
        if failed:
            raise OSError(
                ctypes.get_errno(), "The sandbox needs a mount namespace, which this system refuses"
            )

    libc = ctypes.CDLL(None, use_errno=True)
    check(libc.unshare(CLONE_NEWNS) or libc.mount(None, b"/", None, MS_REC | MS_PRIVATE, None))
    for folder, handle in [(Path(one), os.open(one, os.O_PATH)) for one in folders]:
        if closed := [one for one in folder.parents if one.exists() and not one.stat().st_mode & 0o001]:
            check(libc.mount(b"tmpfs", bytes(closed[-1]), b"tmpfs", 0, b"mode=755"))
        if not folder.exists():
            folder.mkdir(parents=True)
            check(libc.mount(b"/proc/self/fd/%d" % handle, bytes(folder), None, MS_BIND | MS_REC, None))


def become_the_cli(command, settings, outside):
    leave_the_network()
    listeners = [socket.create_server(("127.0.0.1", port)) for port in settings["ports"]]
    socket.send_fds(outside, [b"."], [listener.fileno() for listener in listeners])
    if os.getuid() == 0:
        if "needed" in settings:
            show_only(settings["needed"])
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    passed = {name: os.environ[name] for name in settings["passed"] if name in os.environ}
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execve(command[0], command, settings["environment"] | passed)


def in_background(work, *args):
    threading.Thread(target=work, args=args, daemon=True).start()


def pour(source, sink):
    with suppress(OSError):
        while data := source.recv(1 << 16):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def relay(listener):
    while True:
        inner, _ = listener.accept()
        try:
            outer = socket.create_connection(listener.getsockname())
        except OSError:
            inner.close()
            continue
        for source, sink in ((inner, outer), (outer, inner)):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            in_background(pour, source, sink)


def lent_folders(base, args):
    """Where the CLI works, and the folders of the files that its arguments name: those under `base`."""
    named = [Path.cwd(), *(Path(arg.removeprefix("@")).parent for arg in args if len(arg) < 1000)]
    # A terminal's hooks and plugin are named inside its settings.
    settings = " ".join([*args, os.environ.get("OPENCODE_CONFIG_CONTENT", "")])
    named += map(Path, re.findall(rf"{re.escape(str(base))}/[\w/]+/annotask-terminal-\w+", settings))
    return {folder for folder in named if base in folder.parents and os.path.isdir(folder)}


def hand_over(folders, base, owner):
    for folder in folders:
        for parent in folder.parents[: len(folder.parts) - len(base.parts)]:
            with suppress(FileNotFoundError):
                parent.chmod(parent.stat().st_mode | 0o011)
        for path in (folder, *folder.rglob("*")):
            with suppress(FileNotFoundError):
                os.lchown(path, owner, owner)


def main(settings_file, name, *args):
    settings = json.loads(Path(settings_file).read_text())
    base = Path(settings["base"])
    with (base / "starts.jsonl").open("a") as log:
        print(json.dumps({"args": args, "key": os.environ.get("ANNOTASK_RUN_KEY")}), file=log)
    lent = lent_folders(base, args) if os.getuid() == 0 else set()
    hand_over(lent, base, NOBODY)
    ours, theirs = socket.socketpair()
    if (child := os.fork()) == 0:
        become_the_cli([*settings["programs"][name], *args], settings, theirs)
    theirs.close()
    # A signal to the group reaches the CLI too, which may still need its ports to end in good order.
    for stop in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(stop, signal.SIG_IGN)
    for handle in socket.recv_fds(ours, 1, len(settings["ports"]))[1]:
        in_background(relay, socket.socket(fileno=handle))
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    hand_over(lent & {Path.cwd()}, base, 0)
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
