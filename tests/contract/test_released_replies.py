"""The command line, the routes, the client and the MCP tools still reply as the release did.

A failure here means that a user's script would break, so mend the code and leave released.json as it is. record.py
says how to record further replies.
"""

import json
import sys

import pytest

from contract.record import RELEASED, present_replies
from contract.rule import breaches, masked

RECORDED = json.loads(RELEASED.read_text())


@pytest.mark.slow
@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="The replies were recorded on Linux.")
def test_every_released_reply_still_holds():
    """It is one test, so that the scenarios are played once however many processes share the tests."""
    present, found = present_replies(), []
    for name in RECORDED | present:
        recorded, played = RECORDED.get(name, {}), present.get(name, {"replies": {}, "fault": "It is gone."})
        replies = played["replies"]
        for request in filter(replies.__contains__, recorded):
            found += [f"{name}: {request}: {breach}" for breach in breaches(recorded[request], replies[request])]
        if played["fault"]:
            found.append(f"{name} broke off. {played['fault']}")
        else:
            found += [f"{name}: {request} is gone." for request in recorded if request not in replies]
        # The lists of names grow with the code, but any other request is there only to be compared.
        if name not in ("names", "route_table"):
            found += [f"{name}: {request} is not recorded yet." for request in replies if request not in recorded]
    if found:
        pytest.fail("\n".join(found), pytrace=False)


@pytest.mark.parametrize(
    ("old", "new", "holds"),
    [
        ({"id": 1}, {"id": 1, "more": 2}, True),
        ({"id": 1}, {}, False),
        ({"id": 1}, {"id": True}, False),
        ({"action": "press"}, {"action": "click"}, False),
        ({"message": "Done.", "seconds": 0}, {"message": "Finished.", "seconds": 1.5}, True),
        ({"message": "Done."}, {"message": None}, False),
        ({"ways": []}, {"ways": ["Click Store"]}, True),
        ({"paused": "You paused it."}, {"paused": ""}, False),
        ({"values": {"message": "a"}}, {"values": {"message": "b"}}, False),
        ({"values": {}}, {"values": {"password": "hush"}}, False),
        ({"at_least": ["--yes"]}, {"at_least": ["--new", "--yes"]}, True),
        ({"at_least": ["--yes"]}, {"at_least": ["--new"]}, False),
        ([{"status": "done"}], [{"event": "new"}, {"status": "done"}], True),
        ([{"status": "done"}], [{"status": "done"}, {"event": "new"}], False),
        ([{"event": "step"}, {"status": "done"}], [{"status": "done"}], False),
        ([{"setting": "a"}], [{"setting": "a"}, {"setting": "b"}], True),
    ],
)
def test_the_rule(old, new, holds):
    assert (not list(breaches(masked(old), new))) is holds
