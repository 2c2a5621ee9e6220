"""Runs `brazier studio` and Chromium, for the tests, the benchmark and the docs' picture."""

import http.client
import json
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

Result = TypeVar("Result")

# Chromium is to speak to the studio and to nothing else.
CHROMIUM_FLAGS = [
    "--headless=new",
    "--no-sandbox",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--no-proxy-server",
    "--no-pings",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def until(condition: Callable[[], Result], seconds: float = 120) -> Result:
    """Waits for a true result. The limit only ends a hang."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("the studio never got there")
        time.sleep(0.02)
    return result


class Refused(Exception):
    """The studio's reason for refusing a request."""


class Studio:
    """A running studio, and the requests that its page makes."""

    def __init__(self, program: str, *arguments: str, folder: Path | None = None) -> None:
        self.process = subprocess.Popen(
            [program, "studio", "--quiet", *arguments],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        assert self.process.stdout
        self.url = self.process.stdout.readline().strip()
        if not self.url:
            raise Refused(self.process.communicate()[1])
        self.address = urlsplit(self.url)

    def __enter__(self) -> "Studio":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.send_signal(signal.SIGINT)
        message = self.process.communicate(timeout=60)[1]
        assert (self.process.returncode, message) == (130, "interrupted\n"), message

    def fetch(
        self, method: str, path: str, body: Any = None, headers: dict[str, str] | None = None
    ) -> tuple[int, bytes]:
        connection = http.client.HTTPConnection(self.address.netloc, timeout=120)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def call(self, request: str, /, **fields: Any) -> dict[str, Any]:
        _, body = self.fetch("POST", f"{self.address.path}api/{request}", json.dumps(fields))
        line, _, image = body.partition(b"\n")
        answer: dict[str, Any] = json.loads(line)
        if "error" in answer:
            raise Refused(answer["error"])
        return answer | {"image": image} if image else answer

    def edit(self, key: str, value: Any = None, gesture: str = "") -> dict[str, Any]:
        """Sets a dotted key, or with no value removes it."""
        change = {"path": key.split("."), "value": None if value is None else json.dumps(value)}
        return self.call("edit", changes=[change], gesture=gesture)

    def result(self, request: str, /, **fields: Any) -> dict[str, Any]:
        """Asks again for as long as the answer is pending."""
        while "pending" in (answer := self.call(request, **fields)):
            time.sleep(0.01)
        return answer

    def resident_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024


def open_chromium(width: int, height: int) -> Any:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or "chromium"
    for flag in CHROMIUM_FLAGS:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    service = Service(shutil.which("chromedriver") or "chromedriver")
    browser = webdriver.Chrome(service=service, options=options)
    resize(browser, width, height)
    return browser


def resize(browser: Any, width: int, height: int) -> None:
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


def settle(browser: Any) -> None:
    """Waits until every edit is answered, and the viewport has nothing left to do."""
    script = """
        const [{ editsPending }, done] = [await import('./store.js'), arguments[0]];
        done(!editsPending() && document.getElementById('stage').ariaBusy === 'false');"""
    until(lambda: browser.execute_async_script(script))
