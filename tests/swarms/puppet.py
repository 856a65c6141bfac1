"""A program named `claude` that notes how it was started, and exits with the code that is typed to it."""

import json
import os
import sys
from pathlib import Path

if sys.stdout.isatty():
    start = {"args": sys.argv[1:], "env": dict(os.environ), "folder": os.getcwd(), "pid": os.getpid()}
    start["prompt"] = "" if sys.stdin.isatty() else sys.stdin.buffer.read().decode()
    with Path(os.environ["HOME"], "starts.jsonl").open("a") as starts:
        print(json.dumps(start), file=starts)
    with open("/dev/tty") as keyboard:
        sys.exit(int(keyboard.readline()))
