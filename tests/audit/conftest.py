import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class RangeHandler(BaseHTTPRequestHandler):
    """The documented range protocol. Scripted answers are given first."""

    def do_GET(self):
        self.server.requests.append((self.path, dict(self.headers)))
        status, headers, body = self.server.script.pop(0) if self.server.script else self.answer()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def answer(self):
        route, _, prefix = self.path.rpartition("/")
        if route != "/range" or len(prefix) != 5:
            return 400, {}, b"The hash prefix was not in a valid format"
        counts = {f"{prefix}{n:035X}": 3 for n in range(5)}
        if self.headers["Add-Padding"] == "true":
            counts |= {f"{prefix}{n:035X}": 0 for n in range(5, 800)}
        for password, count in self.server.breached.items():
            counts[hashlib.sha1(password.encode()).hexdigest().upper()] = count
        lines = [f"{key[5:]}:{n}" for key, n in sorted(counts.items()) if key.startswith(prefix)]
        return 200, {}, "\r\n".join(lines).encode()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def service(monkeypatch):
    """A range API on the loopback interface."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), RangeHandler) as server:
        server.breached, server.script, server.requests = {}, [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
