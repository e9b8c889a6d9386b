"""A scripted language model on loopback, which speaks each provider's wire format."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

TOKENS = 1000


class Failure(NamedTuple):
    status: int
    body: str = "{}"
    headers: tuple = ()


class Unfinished(NamedTuple):
    """An answer that the provider ended early."""

    is_refused: bool = False

    def body_for(self, path):
        body = json.dumps(_wrapped(path, '{"observation": "I s'))
        reasons = {
            '"stop"': ("length", "content_filter"),
            '"end_turn"': ("max_tokens", "refusal"),
            '"STOP"': ("MAX_TOKENS", "SAFETY"),
        }
        for usual, others in reasons.items():
            body = body.replace(usual, json.dumps(others[self.is_refused]))
        details = {"reason": "content_filter" if self.is_refused else "max_output_tokens"}
        return body.replace(
            '"status": "completed", "output"',
            f'"status": "incomplete", "incomplete_details": {json.dumps(details)}, "output"',
        )


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return next(text for text in _strings(self.body) if text.startswith("# Request"))

    @property
    def pictures(self):
        return [text.rpartition(",")[2] for text in _strings(self.body) if "iVBORw0KGgo" in text[:40]]


def _strings(value):
    if isinstance(value, str):
        yield value
    for member in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _strings(member)


def _wrapped(path, text):
    if path.endswith("/chat/completions"):
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
        usage = {"prompt_tokens": TOKENS - 10, "completion_tokens": 10, "total_tokens": TOKENS}
        return {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice], "usage": usage}
    usage = {"input_tokens": TOKENS - 10, "output_tokens": 10}
    message = {"id": "1", "type": "message", "role": "assistant", "model": "m"}
    if path.endswith("/messages"):
        return message | {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn", "usage": usage}
    if path.endswith("/responses"):
        message |= {"status": "completed", "content": [{"type": "output_text", "text": text, "annotations": []}]}
        usage |= {"total_tokens": TOKENS, "input_tokens_details": {"cached_tokens": 0}}
        usage |= {"output_tokens_details": {"reasoning_tokens": 0}}
        whole = {"id": "1", "object": "response", "created_at": 1, "model": "m", "status": "completed"}
        return whole | {"output": [message], "usage": usage}
    candidate = {"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": TOKENS - 10, "candidatesTokenCount": 10, "totalTokenCount": TOKENS}
    return {"candidates": [candidate], "usageMetadata": usage, "modelVersion": "m"}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model, path = self.server.model, self.path.partition("?")[0]
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        model.requests.append(request := Request(path, {k.lower(): v for k, v in self.headers.items()}, body))
        reply = model.script.pop(0) if model.script else do("give_up", text="my script has ended")
        reply = reply(request.prompt) if callable(reply) else reply
        reply = Failure(200, reply.body_for(path)) if isinstance(reply, Unfinished) else reply
        if not isinstance(reply, Failure):
            reply = Failure(200, json.dumps(_wrapped(path, reply if isinstance(reply, str) else json.dumps(reply))))
        self.send_response(reply.status)
        for header in (("Content-Type", "application/json"), *reply.headers):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(reply.body.encode())

    def log_message(self, *_):
        pass


class ScriptedModel:
    def __init__(self):
        self.script, self.requests, self.closing = [], [], threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model, self._server.handle_error = self, lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def will(self, *replies):
        """Each is a reply, or makes one of the prompt."""
        self.script, self.requests = list(replies), []

    def hang(self, prompt):
        self.closing.wait()
        return ""

    def choose_in(self, client):
        for name, value in (("model", "scripted"), ("model-url", self.url)):
            client.request("POST", "/settings", name=name, value=value)

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


def do(action, **fields):
    return {"observation": "I see it.", "reasoning": f"I should {action}.", "action": action} | fields


def at(pattern, action="click", by="item", offset=0, **fields):
    """Points at the first line of the screen's list that matches, or at one after it."""

    def reply(prompt):
        lines = re.findall(r"^\[(\d+)\] (.*) at (\d+),(\d+)$", prompt, re.MULTILINE)
        found = [index for index, line in enumerate(lines) if re.search(pattern, line[1])]
        if not found:
            return do("give_up", text=f"no {pattern} in {lines}")
        item, _, x, y = lines[found[0] + offset]
        return do(action, **({"item": int(item)} if by == "item" else {"x": int(x), "y": int(y)}), **fields)

    return reply
