"""A loopback stand-in for X's recent search, with its published paging, limits and error shapes."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

TOKEN = "stand-in-bearer-token-1234"


def post(number, text="On jupyter"):
    made = {"created_at": "2026-01-02T03:04:05.000Z", "public_metrics": {"like_count": number}}
    return {"id": str(number), "text": text, "author_id": "7", **made}


def _answer(x, path, query, authorization):
    if authorization != f"Bearer {TOKEN}":
        return 401, {"title": "Unauthorized", "type": "about:blank", "detail": "Unauthorized"}, {}
    if path == "/2/usage/tweets":
        return 200, {"data": {"project_cap": "1000", "project_usage": "250"}}, {}
    x.searches.append(query)
    x.answering.wait()
    start, size = int(query.get("next_token", 0)), int(query.get("max_results", 10))
    if not 10 <= size <= 100 or len(query["query"]) > 512:
        return 400, {"title": "Invalid Request"}, {}
    page = x.posts[start : start + size]
    more = {"next_token": str(start + size)} if x.posts[start + size :] else {}
    found = {"data": page, "includes": {"users": [{"id": "7", "username": "sample"}]}} if page else {}
    return x.failure or (200, {**found, "meta": {"result_count": len(page), **more}}, {})


@contextmanager
def stand_in():
    x = SimpleNamespace(posts=[], searches=[], failure=None, answering=threading.Event())
    x.answering.set()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            status, body, headers = _answer(
                x, url.path, dict(parse_qsl(url.query)), self.headers["Authorization"]
            )
            self.send_response_only(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        x.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield x
        finally:
            x.answering.set()
            server.shutdown()
