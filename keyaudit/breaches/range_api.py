"""The Pwned Passwords range API. Only the first five hex digits of a SHA-1 leave the machine."""

import logging
import re
import threading
import time
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from keyaudit import __version__
from keyaudit.breaches.corpus import Corpus, by_prefix, search_range
from keyaudit.findings import KeyauditError
from keyaudit.inputs.limits import MAX_LOOKED_UP_SECRETS, MAX_RESPONSE_BYTES

if TYPE_CHECKING:
    import httpx

DEFAULT_URL = "https://api.pwnedpasswords.com/range/"
HEADERS = {"Add-Padding": "true", "User-Agent": f"keyaudit/{__version__}"}
SOURCE = "the breach service"
CONNECTIONS = 8
MAX_WAIT_SECONDS = 30
PASSING_FAILURES = (408, 429, 500, 502, 503, 504)
RANGE_PATH = re.compile(r"/range/[0-9A-F]{5}\b")


def _holds_no_prefix(record: logging.LogRecord) -> bool:
    return not RANGE_PATH.search(record.getMessage())


class RangeApi(Corpus):
    """`url` is the service's address, with or without its final `/range/`."""

    def __init__(
        self, url: str = DEFAULT_URL, attempts: int = 4, backoff: float = 0.5, timeout: float = 10
    ) -> None:
        if not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url, re.IGNORECASE):
            raise KeyauditError("the breach service's URL should be http(s)://HOST[/PATH].")
        self._url = url.rstrip("/").removesuffix("/range") + "/range/"
        self._attempts, self._backoff, self._timeout = max(1, attempts), backoff, timeout
        self._known: dict[bytes, int] = {}
        logging.getLogger("httpx").addFilter(_holds_no_prefix)  # It logs each request's URL.

    def _find(self, digests: Collection[bytes]) -> Mapping[bytes, int]:
        new = {digest for digest in digests if digest not in self._known}
        if len(self._known) + len(new) > MAX_LOOKED_UP_SECRETS:
            most = f"at most {MAX_LOOKED_UP_SECRETS:,} secrets"
            raise KeyauditError(f"keyaudit asks {SOURCE} about {most}. Use a download.")
        if new:
            self._ask(by_prefix(new))
        return self._known

    def _ask(self, groups: Mapping[str, list[bytes]]) -> None:
        import httpx

        failed = threading.Event()

        def look_up(prefix: str) -> None:
            if failed.is_set():
                return
            try:
                body = self._fetch(client, prefix)
                self._known.update(search_range(body, groups[prefix], SOURCE))
            except KeyauditError:
                failed.set()
                raise

        with (
            httpx.Client(headers=HEADERS, timeout=self._timeout) as client,
            ThreadPoolExecutor(CONNECTIONS) as pool,
        ):
            list(pool.map(look_up, groups))

    def _fetch(self, client: "httpx.Client", prefix: str) -> bytes:
        """httpx's own errors quote the URL, which holds a piece of a hash."""
        import httpx

        for attempt in range(1, self._attempts + 1):
            wait = self._backoff * 2 ** (attempt - 1)
            try:
                with client.stream("GET", self._url + prefix) as response:
                    if response.status_code == 200:
                        return self._body(response)
                    problem = f"answered with status {response.status_code}"
                    if response.status_code not in PASSING_FAILURES:
                        break
                    if re.fullmatch(
                        r"[0-9]{1,9}", asked := response.headers.get("Retry-After", "")
                    ):
                        wait = int(asked)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                problem = f"could not be reached ({type(error).__name__})"
            if attempt == self._attempts or wait > MAX_WAIT_SECONDS:
                break
            time.sleep(wait)
        raise KeyauditError(f"{SOURCE} {problem}, so breaches were not checked.")

    def _body(self, response: "httpx.Response") -> bytes:
        deadline = time.monotonic() + 3 * self._timeout
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MAX_RESPONSE_BYTES or time.monotonic() > deadline:
                raise KeyauditError(f"the answer of {SOURCE} was too large or too slow.")
        return bytes(body)
