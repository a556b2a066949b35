"""Headless Chromium, driven through its DevTools pipe."""

import contextlib
import json
import os
import select
import shutil
import subprocess

import pytest

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
    "--window-size=1200,900",
]
PATIENCE = 120


class Browser:
    """One tab. `events` has all that it has told since the last `open`."""

    def __init__(self, process):
        self.process, self.buffer, self.events, self.sent, self.session = process, b"", [], 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Network", "Log", "Runtime"):
            self.call(f"{domain}.enable")

    def _receive(self):
        while b"\0" not in self.buffer:
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], "Chromium hangs"
            chunk = os.read(self.process.stdout.fileno(), 1 << 20)
            assert chunk, "Chromium has ended"
            self.buffer += chunk
        message, _, self.buffer = self.buffer.partition(b"\0")
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self.sent += 1
        message = {"id": self.sent, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while (answer := self._receive()).get("id") != self.sent:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def _told(self, *methods):
        return [event["params"] for event in self.events if event.get("method") in methods]

    def open(self, path):
        """Loads a file, and gives whatever else it requested or wrote to the console."""
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self._told("Page.loadEventFired"):
            self._receive()
        assert self.value("location.href") == path.as_uri()
        asked = [each["request"]["url"] for each in self._told("Network.requestWillBeSent")]
        console = self._told(
            "Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown"
        )
        return [url for url in asked if url != path.as_uri() and url[:5] != "data:"] + console

    def value(self, expression):
        """What some JavaScript gives in the page."""
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector, expression="e.textContent"):
        """The expression's value for each element `e` that the selector finds."""
        return self.value(f"[...document.querySelectorAll({selector!r})].map(e => {expression})")


@contextlib.contextmanager
def chromium(profile):
    """A `Browser`. Skips the test where Chromium is absent."""
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not on PATH, so reports cannot be opened in a browser")
    flags = [*FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
    line = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *flags]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Browser(process)
        finally:
            process.terminate()
