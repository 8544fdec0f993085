import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import pytest


@contextmanager
def running_server(folder):
    command = [sys.executable, "-m", "keyaudit", "learn", "--serve", "--port", "0"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=folder, stdout=pipe, stderr=pipe, text=True) as server:
        try:
            server.address = server.stdout.readline().split()[1].rstrip("/")
            yield server
        finally:
            server.terminate()


@pytest.fixture
def own_server(tmp_path):
    with running_server(tmp_path) as server:
        yield server


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("server")) as server:
        yield server.address


@pytest.fixture
def client(address):
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        yield client


class Browser:
    """One tab of Chromium, driven over its DevTools pipe."""

    def __init__(self, process):
        self.process, self.session, self.calls, self.events = process, {}, 0, []
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **tab, flatten=True)
        for domain in ("Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def call(self, method, **params):
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self._receive()).get("id") != self.calls:
            self.events.append(message)
        return message["result"]

    def _receive(self):
        message = bytearray()
        while (byte := self.process.stdout.read(1)) not in (b"\0", b""):
            message += byte
        return json.loads(message)

    def value(self, script):
        return self.call("Runtime.evaluate", expression=script, returnByValue=True)["result"].get(
            "value"
        )

    def until(self, script):
        deadline = time.monotonic() + 60
        while self.value(script) is not True:
            assert time.monotonic() < deadline, script
            time.sleep(0.02)

    def open(self, url, width=1280):
        size = {"width": width, "height": 720, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.call("Page.navigate", url=url)
        self.until(f"location.href == '{url}' && document.readyState == 'complete'")

    def press(self, *keys):
        codes = {"Tab": 9, "Enter": 13, "Home": 36}
        for key in keys:
            text = key if len(key) == 1 else "\r" * (key == "Enter")
            event = {"key": key, "windowsVirtualKeyCode": codes.get(key, 0)}
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def until_shown(self, text):
        self.until(f"document.body.innerText.includes({json.dumps(text)})")

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    if not shutil.which("chromium") or os.name != "posix":
        pytest.skip("needs chromium")
    options = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update"),
        *("--remote-debugging-pipe", f"--user-data-dir={tmp_path_factory.mktemp('chromium')}"),
        *["--no-sandbox"] * (os.geteuid() == 0),
    ]
    # Chromium expects the pipe on descriptors 3 and 4.
    command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Browser(process)
        finally:
            process.terminate()


@pytest.fixture
def browser(chromium, address):
    """Fails its test on any error in the page, or any request that leaves the server."""
    chromium.events.clear()
    yield chromium
    assert not chromium.seen("Runtime.exceptionThrown")
    assert not [e for e in chromium.seen("Log.entryAdded") if e["entry"]["level"] == "error"]
    urls = [event["request"]["url"] for event in chromium.seen("Network.requestWillBeSent")]
    assert urls
    assert all(url.startswith((f"{address}/", "data:")) for url in urls)
