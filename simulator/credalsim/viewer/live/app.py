"""The dashboard's web application, which answers only its own page."""

import secrets
from collections.abc import Awaitable, Callable
from threading import Lock
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from credalsim.errors import CredalsimError, InputError
from credalsim.scenario.scenario import Scenario
from credalsim.viewer.document import as_document, as_json
from credalsim.viewer.live.tabs import Tabs

HOST = "127.0.0.1"
HEADERS = {"Cache-Control": "no-store", "X-Frame-Options": "DENY", "X-Content-Type-Options": "nosniff"}
MOST_FRAMES, MOST_CHANGES = 200, 1000

Step = Annotated[int, Field(ge=0)]
# A keyword or a number. Nothing else is let through, since a scenario can name code and files.
Setting = Annotated[str, Field(pattern=r"^[a-z-]+$")] | float


class Change(BaseModel, extra="forbid"):
    """One of the events that the page can add."""

    step: Step
    kind: Literal["set", "persuade", "withdraw-argument"]
    values: dict[str, Setting] | None = None
    argument: str | None = None
    agents: list[str] | None = None
    opinion: float | None = None


class Question(BaseModel, extra="forbid"):
    """The body of every request."""

    launch: str
    tab: Annotated[str, Field(max_length=64)]
    changes: Annotated[list[Change], Field(max_length=MOST_CHANGES)] = []
    step: Step = 0
    count: Annotated[int, Field(ge=1, le=MOST_FRAMES)] = 1
    argument: str = ""
    other: str | None = None


def application(scenario: Scenario) -> Starlette:
    """Serves the page at /, and answers its requests under /api."""
    tabs, one_at_a_time = Tabs(scenario), Lock()
    # A tab that is left from an earlier dashboard on this port has another scenario's frames.
    launch = secrets.token_hex(16)
    page = as_document("live", {**tabs.opening, "launch": launch})

    async def show_page(_: Request) -> Response:
        return HTMLResponse(page)

    def answer_in_turn(action: str, question: Question) -> Response:
        with one_at_a_time:
            return _answer(tabs, action, question)

    async def answer(request: Request) -> Response:
        try:
            question = Question.model_validate_json(await request.body())
            if question.launch != launch:
                return PlainTextResponse("The dashboard has been started again. Reload the page.", 409)
            return await run_in_threadpool(answer_in_turn, request.path_params["action"], question)
        except ValidationError:
            return PlainTextResponse("That is not a request that the page makes.", 400)
        except InputError as error:
            return PlainTextResponse("; ".join(problem.cause for problem in error.problems), 422)
        except CredalsimError as error:
            return PlainTextResponse(str(error), 422)

    routes = [Route("/", show_page), Route("/api/{action}", answer, methods=["POST"])]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=_for_its_own_page)])


def _answer(tabs: Tabs, action: str, question: Question) -> Response:
    tab, changes = question.tab, [change.model_dump(exclude_none=True) for change in question.changes]
    found: dict[str, Any]
    match action:
        case "frames":
            found = tabs.frames(tab, changes, question.step, question.count)
        case "change":
            found = tabs.change(tab, changes)
        case "explain":
            found = tabs.explain(tab, changes, question.step, question.argument, question.other)
        case "graph":
            found = tabs.graph(tab, changes, question.step)
        case "scenario":
            name, content = tabs.scenario(tab, changes, question.step)
            return Response(content, headers={"X-File-Name": name}, media_type="application/octet-stream")
        case _:
            return PlainTextResponse("There is no such request.", 404)
    return Response(as_json(found), media_type="application/json")


async def _for_its_own_page(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    """Any site open in the user's browser can send requests here. It cannot forge their host or their origin."""
    host = request.headers.get("host", "")
    if host.partition(":")[0] not in (HOST, "localhost") or request.headers.get("origin") not in (
        None,
        f"http://{host}",
    ):
        return PlainTextResponse("The dashboard answers only its own page.", 403)
    response = await answer(request)
    response.headers.update(HEADERS)
    return response
