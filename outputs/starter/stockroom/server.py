"""The agent as an HTTP endpoint: POST /ask."""

import asyncio
import logging
import secrets
from collections import OrderedDict
from dataclasses import asdict

from pydantic import BaseModel, Field, ValidationError
from reactkit.connection import TokenCapReached
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from stockroom.agent import Conversation
from stockroom.tools import Tools

HOST = "127.0.0.1"  # there is no login, so only this machine may call
MAX_BYTES = 20_000
MAX_CONVERSATIONS = 100


class Question(BaseModel, extra="forbid", str_strip_whitespace=True):
    question: str = Field(min_length=1)
    conversation: str | None = None


def make_app(tools: Tools) -> Starlette:
    conversations: OrderedDict[str, tuple[Conversation, asyncio.Lock]] = OrderedDict()

    async def ask(request: Request) -> JSONResponse:
        asked = await _read(request)
        if isinstance(asked, JSONResponse):
            return asked
        name = asked.conversation
        if name is None:
            name = secrets.token_urlsafe()
            conversations[name] = Conversation(tools), asyncio.Lock()
            if len(conversations) > MAX_CONVERSATIONS:
                conversations.popitem(last=False)
        elif name not in conversations:
            return _error(404, "That conversation is unknown. Leave it out to start a new one.")
        conversations.move_to_end(name)
        conversation, lock = conversations[name]
        try:
            async with lock:  # two questions at once would mix their messages
                report = await asyncio.to_thread(conversation.ask, asked.question)
        except TokenCapReached as error:
            logging.getLogger(__name__).warning(error)
            return _error(429, "This conversation, or the whole server, has spent its tokens.")
        except Exception:
            logging.getLogger(__name__).exception("The run failed.")
            return _error(502, "The model failed. The server's log has the cause.")
        return JSONResponse(asdict(report) | {"conversation": name})

    # With this and the test of Content-Type, a web page in your browser cannot call the agent.
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"])
    return Starlette(routes=[Route("/ask", ask, methods=["POST"])], middleware=[hosts])


async def _read(request: Request) -> Question | JSONResponse:
    if request.headers.get("Content-Type", "").partition(";")[0].lower() != "application/json":
        return _error(415, "Send the header Content-Type: application/json.")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BYTES:
            return _error(413, f"The body is over {MAX_BYTES:,} bytes.")
    try:
        return Question.model_validate_json(body.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        first = error.errors()[0]
        return _error(422, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}.")


def _error(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status)
