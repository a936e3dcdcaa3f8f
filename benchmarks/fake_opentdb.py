"""A fake Open Trivia Database API on loopback, with the real API's known behavior."""

import asyncio
import html
import secrets
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from random import Random
from time import monotonic
from typing import Any, Self

from aiohttp import web
from aiohttp.test_utils import TestServer

type Result = dict[str, Any]

CATEGORY_IDS = {"Entertainment: Musicals & Theatres": 13, "Science & Nature": 17, "History": 23}


def generate_results(category: str, count: int, start: int = 0) -> list[Result]:
    """Return `count` HTML-encoded API results in `category`, numbered from `start`."""
    return [
        {
            "type": "multiple",
            "difficulty": ("easy", "medium", "hard")[n % 3],
            "category": html.escape(category),
            "question": f"Is &quot;{n}&quot; of {html.escape(category)} written &amp;pi; or &pi;? ",
            "correct_answer": f"Caf&eacute; {n}",
            "incorrect_answers": ["One", "Two", "Three"],
        }
        for n in range(start, start + count)
    ]


class FakeOpenTDB:
    """The fake API. `fault` maps a request number to a fault name or None."""

    def __init__(
        self,
        results: Iterable[Result],
        category_ids: Mapping[str, int] = CATEGORY_IDS,
        interval: float = 0.0,
    ) -> None:
        self.category_ids = category_ids
        self.interval = interval
        self.results: defaultdict[int, list[Result]] = defaultdict(list)
        self.add_results(results)
        self.count_offset = 0
        self.fault: Callable[[int], str | None] = lambda number: None
        self.calls: list[tuple[str, dict[str, str]]] = []
        self.rate_limited_count = 0
        self.tokens: dict[str, set[tuple[int, int]]] = {}
        self._last_call = float("-inf")
        self._rng = Random(0)

    def add_results(self, results: Iterable[Result]) -> None:
        """Add `results` to their categories."""
        for result in results:
            self.results[self.category_ids[html.unescape(result["category"])]].append(result)

    @asynccontextmanager
    async def run_server(self) -> AsyncIterator[Self]:
        """Serve the API at `url` for the duration of the block."""
        app = web.Application()
        app.router.add_get("/{page}", self._handle_request)
        async with TestServer(app, host="127.0.0.1") as server:
            self.url = str(server.make_url(""))
            yield self

    async def _handle_request(self, request: web.Request) -> web.Response:
        self.calls.append((request.match_info["page"], dict(request.query)))
        fault = self.fault(len(self.calls))
        if monotonic() - self._last_call < self.interval:
            self.rate_limited_count += 1
            fault = "rate limit"
        self._last_call = monotonic()
        if fault == "expire tokens":
            self.tokens.clear()
        elif fault:
            return await self._inject_fault(fault, request)
        return self._build_response(request)

    async def _inject_fault(self, fault: str, request: web.Request) -> web.Response:
        match fault:
            case "rate limit" | "rate limit as 200":
                status = 429 if fault == "rate limit" else 200
                return web.json_response({"response_code": 5, "result": []}, status=status)
            case "markup":
                return web.Response(text="<html>\n<h1>Back soon</h1>", content_type="text/html")
            case "other json":
                return web.json_response(["unexpected"])
            case "served but lost":
                self._build_response(request)
            case "hang":
                await asyncio.Event().wait()
        return web.Response(status=503)

    def _build_response(self, request: web.Request) -> web.Response:
        match request.match_info["page"]:
            case "api_token.php":
                token = secrets.token_hex(32)
                self.tokens[token] = set()
                return web.json_response({"response_code": 0, "token": token})
            case "api_count_global.php":
                return web.json_response(
                    {"overall": {}, "categories": self._build_category_counts()}
                )
            case "api.php":
                code, results = self._sample_results(request.query)
                return web.json_response({"response_code": code, "results": results})
        raise web.HTTPNotFound

    def _build_category_counts(self) -> dict[int, dict[str, int]]:
        return {
            category: {
                "total_num_of_questions": 4 * len(results),
                "total_num_of_verified_questions": len(results) + self.count_offset,
            }
            for category, results in self.results.items()
        }

    def _sample_results(self, query: Mapping[str, str]) -> tuple[int, list[Result]]:
        amount, category = min(50, int(query["amount"])), int(query["category"])
        if amount < 1:
            return 2, []
        if query["token"] not in self.tokens:
            return 3, []
        served = self.tokens[query["token"]]
        remaining = [n for n in range(len(self.results[category])) if (category, n) not in served]
        if len(remaining) < amount:
            return self._rng.choice([1, 4]), []
        indexes = self._rng.sample(remaining, amount)
        served.update((category, n) for n in indexes)
        return 0, [self.results[category][n] for n in indexes]
