#!/bin/sh
# Makes sure of one thing that pip and npm cannot give, or names the system package that is missing.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

has_chromium() { has chromium-headless-shell || has chromium; }

missing() {
    echo "Missing: $1. Install the system package '$2', then run make again." >&2
    exit 1
}

install_as_root() {
    [ "$(id -u)" = 0 ] && has apt-get && apt-get update -qq &&
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$1" >/dev/null
}

case "$1" in
python)
    "$2" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || missing "Python 3.11 or newer" python3
    "$2" -c 'import ensurepip' 2>/dev/null || install_as_root python3-venv || missing "Python's venv module" python3-venv
    ;;
git)
    has git || install_as_root git || missing git git
    ;;
gh)
    has gh || install_as_root gh || missing "GitHub's gh program, for the pull request tests" gh
    ;;
node)
    has npm || missing "npm, to build the front end" npm
    node -e 'process.exit(+(parseInt(process.versions.node) < 20))' || missing "Node.js 20 or newer" nodejs
    ;;
chromium-package)
    has_chromium || install_as_root chromium-headless-shell || install_as_root chromium || true
    ;;
chromium)
    has_chromium || playwright install chromium || missing Chromium chromium
    ;;
esac
