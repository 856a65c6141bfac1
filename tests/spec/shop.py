"""A small project, and an agent's log of it, so that each route has something to answer with."""

import json
from datetime import UTC, datetime

APP = "src/App.tsx"
CALL = {"method": "GET", "url": "/api/users", "pathNoQuery": "/api/users", "route": "/", "status": 200}
HISTORY = {"current_route": "/", "navigation_path": ["/"], "recent_actions": []}
_USERS = {"get": {"operationId": "listUsers", "responses": {"200": {"description": "All users"}}}}
_FILES = {
    "package.json": json.dumps({"name": "shop", "dependencies": {"react": "19", "acme-ui": "1"}}),
    "node_modules/acme-ui/package.json": json.dumps(
        {"name": "acme-ui", "version": "1.0.0", "types": "index.d.ts", "peerDependencies": {"react": "19"}}
    ),
    "node_modules/acme-ui/index.d.ts": (
        "export interface ButtonProps { label: string }\n"
        "export declare function Button(props: ButtonProps): JSX.Element;\n"
    ),
    "openapi.json": json.dumps(
        {"openapi": "3.1.0", "info": {"title": "Shop", "version": "1"}, "paths": {"/api/users": _USERS}}
    ),
    "src/useUsers.ts": "export function useUsers() {\n  return fetch('/api/users').then(parse);\n}\n",
    APP: (
        "import { Button } from 'acme-ui';\n"
        "import { useUsers } from './useUsers';\n"
        "export function App() {\n"
        "  const users = useUsers();\n"
        '  return <Button className="wide primary" label={users.length}>Invite someone</Button>;\n'
        "}\n"
    ),
}


def build(desk):
    for path, text in _FILES.items():
        desk.write(path, text)


def claude_log(site, session):
    """One question and its answer, where Claude Code keeps them."""
    shared = {
        "sessionId": session,
        "cwd": str(site.desk.root),
        "timestamp": f"{datetime.now(UTC):%FT%T}.000Z",
    }
    answer = {
        "id": f"msg-{session}",
        "role": "assistant",
        "model": "claude-sonnet-4-5",
        "content": [{"type": "text", "text": "It is renamed."}],
        "usage": {"input_tokens": 7, "output_tokens": 3},
    }
    rows = [
        {"type": "user", "uuid": "1", "message": {"role": "user", "content": "Rename the button"}},
        {"type": "assistant", "uuid": "2", "parentUuid": "1", "message": answer},
    ]
    slug = "".join(letter if letter.isascii() and letter.isalnum() else "-" for letter in str(site.desk.root))
    path = site.server.home / ".claude/projects" / slug / f"{session}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{json.dumps(shared | row, separators=(',', ':'))}\n" for row in rows))
    return path
