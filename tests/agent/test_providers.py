"""Each provider's own client library, against a server on loopback."""

import base64
import contextlib
import json
import threading

import cv2
import numpy as np
import pytest

from deskhand.agent.models import language_model as asking
from deskhand.agent.models.exchanges import Question
from deskhand.agent.models.language_model import Model, ModelError
from deskhand.agent.models.model_choice import chosen
from deskhand.task.errors import Stopped
from support.command import Deskhand
from support.fakes.model import TOKENS, Failure, Unfinished, do

pytestmark = pytest.mark.slow

PNG = cv2.imencode(".png", np.zeros((8, 8, 3), np.uint8))[1].tobytes()
QUESTION = Question("The rules.", "# Request\nDo it.", PNG)


def connected(model, name="scripted", stop=None):
    choice = chosen(name, model.url)
    return Model(type(choice)(**vars(choice) | {"key": "our-key"}), stop or threading.Event())


@pytest.fixture(autouse=True)
def quick_rests(monkeypatch):
    monkeypatch.setattr(asking, "FIRST_REST", 0.01)
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY"):
        monkeypatch.setenv(name, "meant-for-another-program")


@pytest.mark.parametrize(
    ("name", "path", "header", "holds_schema"),
    [
        ("anthropic:claude-sonnet-5-5", "/v1/messages", "authorization", None),
        ("openai:gpt-6.1-sol", "/v1/responses", "authorization", "text"),
        (
            "google:gemini-3.5-flash-lite",
            "/v1beta/models/gemini-3.5-flash-lite:generateContent",
            "x-goog-api-key",
            "generationConfig",
        ),
        ("qwen3-vl:8b", "/v1/chat/completions", "authorization", "response_format"),
    ],
)
def test_the_wire_format(model, name, path, header, holds_schema):
    model.will(Failure(429), Failure(503), "the answer", *[Failure(429)] * 4)
    asked = connected(model, name)
    assert (asked.ask(QUESTION), asked.tokens, len(model.requests)) == ("the answer", TOKENS, 3)
    request = model.requests[-1]
    assert (request.path, request.prompt) == (path, QUESTION.text)
    assert request.headers[header].endswith("our-key") and "another-program" not in str(request.headers)
    assert [base64.urlsafe_b64decode(picture) for picture in request.pictures] == [PNG]
    assert "The rules." in json.dumps(request.body)
    assert ("give_up" in json.dumps(request.body.get(holds_schema, request.body))) == bool(holds_schema)
    assert "tool_choice" not in request.body and not request.body.get("store")

    with pytest.raises(ModelError, match="rate limit"):
        asked.ask(QUESTION)
    assert len(model.requests) == 6  # the library adds no retries of its own
    model.will(Failure(401, '{"error": {"message": "bad key our-key", "code": 401}}'))
    with pytest.raises(ModelError, match=r"did not accept the key \(401 bad key •••\)"):
        asked.ask(QUESTION)
    model.will(*[Failure(200, "<html>")] * 3)
    with pytest.raises(ModelError, match="is no model's answer"):
        asked.ask(QUESTION)


def test_a_server_without_pictures_or_schemas_is_asked_without_them(model):
    refusals = ("image input is not supported", "unknown field response_format")
    model.will(*(Failure(400, json.dumps({"error": {"message": said}})) for said in refusals), "fine")
    assert connected(model).ask(QUESTION) == "fine"
    assert not model.requests[-1].pictures and "response_format" not in model.requests[-1].body


def test_a_request_that_hangs_ends_by_its_time_or_by_stop(model):
    model.will("loaded", model.hang)
    asked = connected(model, stop=(stop := threading.Event()))
    asked.ask(QUESTION)
    left = iter([0.3, 0])
    with pytest.raises(ModelError, match="did not answer in time"):
        asked.ask(QUESTION, lambda: next(left))
    model.will(lambda prompt: stop.set() or model.hang(prompt))
    with pytest.raises(Stopped):
        asked.ask(QUESTION)


def test_without_a_model_or_its_server_a_request_ends_with_an_offer(tmp_path, model):
    deskhand = Deskhand(tmp_path)
    unknown = deskhand("ask", "Find the best price for salt")
    assert (unknown.exit, unknown.status) == (1, "stuck")
    assert "deskhand teach" in unknown.message and "A model could" in unknown.message
    assert deskhand("model").exit == 2

    chosen_one = {"DESKHAND_MODEL": "scripted", "DESKHAND_MODEL_URL": model.url}
    model.will(do("finish", text="Hello"))
    assert deskhand("ask", "Find the best price for salt", "--dry-run", **chosen_one).status == "planned"
    assert not model.requests
    assert deskhand("model", **chosen_one).pictures is True
    model.close()
    down = deskhand("ask", "Find the best price for salt", "--here", **chosen_one)
    assert (down.exit, down.status) == (1, "stuck")
    assert "does not answer" in down.message and "deskhand teach" in down.message


PROVIDERS = ["anthropic:claude-sonnet-5-5", "openai:gpt-6.1-sol", "google:gemini-3.5-flash-lite", "qwen3-vl:8b"]


class NoWaiting(threading.Event):
    waited = 0

    def wait(self, timeout=None):
        self.waited += timeout
        return False


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_long_rate_limit_is_waited_out_visibly_if_the_run_has_the_time(model, name):
    limit, told = Failure(429, headers=(("Retry-After", "45"),)), []
    model.will(*[limit] * 4, "the answer", limit)
    asked = connected(model, name, stop := NoWaiting())
    asked._tell = lambda event: told.append(event["message"])
    assert (asked.ask(QUESTION, lambda: 900), stop.waited) == ("the answer", 180)
    assert told[:2] == ["The model is busy. I ask again in 45 s.", "The model is busy. I ask again in 35 s."]
    with pytest.raises(ModelError, match="asks for a wait of 45 s"):
        asked.ask(QUESTION, lambda: 40)


@pytest.mark.parametrize("name", PROVIDERS)
def test_an_answer_that_was_cut_off_or_refused_is_named_so(model, name):
    model.will(Unfinished(), "the answer", Unfinished(), Unfinished(is_refused=True))
    asked = connected(model, name)
    assert asked.ask(QUESTION) == "the answer" and "16384" in json.dumps(model.requests[-1].body)
    for cause in ("was cut off", "declined to answer"):
        with pytest.raises(ModelError, match=cause):
            asked.ask(QUESTION)


@pytest.mark.parametrize(
    ("status", "said", "sees"),
    [
        (400, "this model does not support image input", False),
        (404, "No endpoints found that support image input", False),
        (400, "Invalid content type. image_url is only supported by certain models.", False),
        (400, "qwen3 is not a multimodal model", False),
        (500, "image input is not supported - hint: you may need to provide the mmproj", False),
        (400, "image exceeds 5 MB maximum", True),
        (400, "Unsupported image format", True),
        (400, "Could not process image", True),
        (429, "Rate limit reached for images per minute", True),
        (500, "Failed to pull the container image", True),
    ],
)
def test_only_a_model_that_takes_no_pictures_goes_without_them(model, status, said, sees):
    model.will(Failure(status, json.dumps({"error": {"message": said}})), "fine")
    asked = connected(model)
    with contextlib.suppress(ModelError):
        asked.ask(QUESTION)
    assert asked.choice.sees == sees
