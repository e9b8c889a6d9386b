"""A real llama.cpp server with a small real model: the protocol, not the skill. docs/models.md says how to run it."""

import os

import pytest

from support.service import event_of

URL = os.environ.get("DESKHAND_TEST_LLAMA")


@pytest.mark.skipif(not URL, reason="DESKHAND_TEST_LLAMA names no llama.cpp server on loopback")
def test_its_replies_are_understood_and_do_no_harm(served, studio):
    model = {"DESKHAND_MODEL_URL": URL}
    assert served.client.request("POST", "/model/test", model=model)["provider"] == "compatible"
    served.client.request("POST", "/settings", name="model-steps", value="3")
    served.open(f"{studio.address}/post", "New post")
    job = served.client.ask("Write Spring sale as the headline", model=model)
    result = job.wait()
    assert event_of(job, "sending")["leaves"] is False and event_of(job, "plan")["steps"]
    assert result["status"] in ("done", "stuck") and result["tokens"] > 500 and not studio.posts
    print(result, [step["description"] for step in served.client.trace(result["run"])["steps"]])
