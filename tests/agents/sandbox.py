"""The real agent CLIs, from npm, each behind a shim that runs it through confine.py."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path
from tempfile import gettempdir, mkdtemp

from filelock import FileLock

from tests.agents.confine import NOBODY
from tests.support.installing import run_installer

# No install script runs, so a package whose script puts the binary in place is started from where it lies.
PACKAGES = {
    "claude": ("@anthropic-ai/claude-code@2.1.358", "@anthropic-ai/claude-code-linux-*/claude"),
    "codex": ("@openai/codex@0.177.4", ".bin/codex"),
    "opencode": ("opencode-ai@1.19.5", "opencode-linux-*/bin/opencode"),
    "copilot": ("@github/copilot@1.0.102", ".bin/copilot"),
}
MODEL_KEY = "scripted-key-8d31b7c04e6a"
SET_BY_THE_PRODUCT = [
    *("ANNOTASK_RUN_KEY", "ANNOTASK_RUN_ID", "ANNOTASK_URL", "ANNOTASK_ROOT", "PWD", "NO_PROXY", "no_proxy"),
    *("CLAUDE_CODE_DISABLE_ATTACHMENTS", "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD"),
    *("OPENCODE_CONFIG_CONTENT", "OPENCODE_DISABLE_PROJECT_CONFIG", "COPILOT_ALLOW_ALL"),
    *("TERM", "COLORTERM", "OCTOGENT_SESSION_ID", "ANNOTASK_TERMINAL_MARK"),
]
OFFLINE = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_AUTOUPDATER": "1",
    "DISABLE_TELEMETRY": "1",
    **{f"OPENCODE_DISABLE_{part}": "1" for part in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS")},
    "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
    "npm_config_offline": "true",
    "COPILOT_AUTO_UPDATE": "false",
}
CODEX_CONFIG = """\
model = "m1"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"""


def installed(name):
    """The CLI's program. It is kept between test runs, in a folder that a user with no rights can read."""
    package, program = PACKAGES[name]
    cache = Path(gettempdir(), f"annotask-test-clis-{os.getuid()}")
    cache.mkdir(mode=0o755, exist_ok=True)
    assert cache.lstat().st_uid == os.getuid(), f"{cache} belongs to someone else"
    folder = cache / f"{name}-{package.rpartition('@')[2]}"
    with FileLock(cache / f"{name}.lock"):
        if not (folder / "complete").exists():
            quiet = ("--no-audit", "--no-fund", "--no-package-lock")
            run_installer("npm", "install", "--prefix", folder, "--ignore-scripts", *quiet, package)
            (folder / "complete").touch()
    return min((folder / "node_modules").glob(program), key=lambda path: len(str(path)))


class Sandbox:
    """Put `bin` first on a server's PATH, and keep its projects and its own folders under `base`."""

    def __init__(self):
        # Not in /tmp, where some CLIs may write in every mode.
        self.base = Path(mkdtemp(prefix="annotask-sandbox-", dir="/var/tmp")).resolve()
        self.base.chmod(0o711)
        self.bin, self.home = self.base / "bin", self.base / "home"
        for folder in (self.bin, self.home):
            folder.mkdir()
        self._settings = self.base / "settings.json"
        self._programs = {}
        self.configs = {}
        """The user's own config files, with what they held before any run."""

    def offer(self, name):
        """Make this CLI the only one on the PATH."""
        for shim in self.bin.iterdir():
            shim.unlink()
        self._programs[name] = [str(installed(name))]
        confine = Path(__file__).with_name("confine.py")
        start = shlex.join([sys.executable, "-I", "-S", str(confine), str(self._settings), name])
        (self.bin / name).write_text(f'#!/bin/sh\nexec {start} "$@"\n')
        (self.bin / name).chmod(0o755)

    def connect(self, model, *ports, **variables):
        """From now on the CLIs use `model`, or are logged out if it is None, and can also reach `ports`."""
        path = os.pathsep.join([str(Path(shutil.which("node")).resolve().parent), os.defpath])
        environment = {"HOME": str(self.home), "TMPDIR": str(self.home / "tmp"), "PATH": path}
        environment |= OFFLINE | (self._logins(model.url) if model else {}) | variables
        self._write_configs(model.url if model else None)
        settings = {
            "base": str(self.base),
            "programs": self._programs,
            "ports": [*ports, *([model.port] if model else [])],
            "environment": environment,
            "passed": SET_BY_THE_PRODUCT,
        }
        self._settings.write_text(json.dumps(settings))

    def _logins(self, url):
        return {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": MODEL_KEY,
            "SCRIPTED_KEY": MODEL_KEY,
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": MODEL_KEY,
            "COPILOT_MODEL": "m1",
        }

    def _write_configs(self, url):
        scripted = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1", "apiKey": MODEL_KEY},
            "models": {"m1": {}, "m2": {}},
        }
        opencode = {"$schema": "https://opencode.ai/config.json", "enabled_providers": ["scripted"]}
        opencode |= {"model": "scripted/m1", "provider": {"scripted": scripted}} if url else {}
        self.configs = {}
        self.configure(".codex/config.toml", CODEX_CONFIG.format(url=url) if url else "")
        self.configure(".config/opencode/opencode.json", json.dumps(opencode))
        self.configure(".claude/settings.json", "{}\n")
        self.configure("tmp/.keep", "")

    def configure(self, name, text):
        """Write one of the user's own config files."""
        file = self.home / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        self.configs[file] = text
        self.lend(file, *file.parents[: len(Path(name).parts)])

    def lend(self, *paths):
        """Make these the CLI's own, as they would be for a real user."""
        for path in paths if os.getuid() == 0 else ():
            os.chown(path, NOBODY, NOBODY)

    @property
    def starts(self):
        """The `args` and the run's `key` of each start of a shim."""
        return [json.loads(line) for line in (self.base / "starts.jsonl").read_text().splitlines()]

    def close(self):
        shutil.rmtree(self.base, ignore_errors=True)
