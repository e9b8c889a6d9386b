"""Sends one request to a model through pydantic-ai. This module takes seconds to import."""

from typing import Any

import httpx2
from pydantic_ai import BinaryContent, direct, exceptions
from pydantic_ai.messages import ModelRequest, UserPromptPart
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition

from deskhand.agent.models.exchanges import Answer, Question, Refusal
from deskhand.agent.models.model_choice import ModelChoice

CONNECT_SECONDS = 5.0


async def request(
    choice: ModelChoice, question: Question, shape: dict[str, Any] | None, seconds: float, most_tokens: int
) -> Answer:
    """Send a self-contained request. Earlier steps go as text, because old pictures cost the most and add little."""
    pictures = [BinaryContent(question.picture, media_type="image/png")] if question.picture else []
    message = ModelRequest([UserPromptPart([*pictures, question.text])], instructions=question.instructions)
    limits = httpx2.Timeout(seconds, connect=min(CONNECT_SECONDS, seconds))
    try:
        async with httpx2.AsyncClient(timeout=limits, trust_env=not choice.is_local) as http:
            model, parameters = _model(choice, http), ModelRequestParameters()
            # Anthropic enforces a schema of at most 24 optional fields. So there the prompt alone gives the format.
            takes_it = choice.provider != "anthropic" and model.profile.get("supports_json_schema_output")
            if shape and takes_it:
                parameters = ModelRequestParameters(
                    output_mode="native", output_object=OutputObjectDefinition(shape, "reply")
                )
            response = await direct.model_request(
                model,
                [message],
                model_settings={"max_tokens": most_tokens, "timeout": seconds},
                model_request_parameters=parameters,
                instrument=False,
            )
    except Exception as error:  # each client library has errors of its own for a reply that it cannot take
        raise _refusal(error) from error
    tokens = response.usage.input_tokens + response.usage.output_tokens
    return Answer(response.text or "", tokens, response.finish_reason or "")


def _model(choice: ModelChoice, http: httpx2.AsyncClient) -> Model:
    """Always pass the key and URL, or the libraries would read environment variables meant for other programs."""
    key = choice.key or "none"
    if choice.provider == "anthropic":
        from anthropic import AsyncAnthropic
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        anthropic = AsyncAnthropic(api_key=key, base_url=choice.url, http_client=http, max_retries=0)
        return AnthropicModel(choice.name, provider=AnthropicProvider(anthropic_client=anthropic))
    if choice.provider == "google":
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        return GoogleModel(choice.name, provider=GoogleProvider(api_key=key, base_url=choice.url, http_client=http))
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    client = AsyncOpenAI(api_key=key, base_url=choice.url, http_client=http, max_retries=0)
    provider = OpenAIProvider(openai_client=client)
    if choice.provider == "openai":
        return OpenAIResponsesModel(choice.name, provider=provider, settings={"extra_body": {"store": False}})
    profile = OpenAIModelProfile(supports_json_schema_output=True, openai_chat_supports_max_completion_tokens=False)
    return OpenAIChatModel(choice.name, provider=provider, profile=profile)


def _refusal(error: Exception) -> Refusal:
    causes: list[BaseException] = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    if any(isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout) for cause in causes):
        return Refusal("down")
    if any(isinstance(cause, httpx2.TimeoutException | exceptions.ModelTimeoutError) for cause in causes):
        return Refusal("slow")
    if isinstance(error, exceptions.ContentFilterError):
        return Refusal("declined")
    if not isinstance(error, exceptions.ModelHTTPError):
        return Refusal("broken", type(error).__name__)
    body = error.body.get("error", error.body) if isinstance(error.body, dict) else error.body
    said = str(body.get("message", body) if isinstance(body, dict) else body or "")
    said = f"{error.status_code} {said}".strip()
    if error.status_code in (401, 403) or isinstance(error, exceptions.ModelAuthenticationError):
        return Refusal("key", said)
    passes = error.status_code in (408, 429) or error.status_code >= 500
    if passes and not isinstance(error, exceptions.ModelQuotaExceededError):
        return Refusal("busy", said, error.retry_after or 0)
    return Refusal("rejected", said)
