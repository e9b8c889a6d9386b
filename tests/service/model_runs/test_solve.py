"""A scripted model on the assistant's real desktop."""

import base64
import contextlib
import json
import shlex
import shutil

import cv2
import numpy as np
import pytest

from deskhand.client import BadInput
from deskhand.desktop.own.browser import PROGRAMS
from support.apps.studio import FIELD, SEND, Studio, teach_post
from support.apps.web import ONLY_LOOPBACK
from support.command import Deskhand
from support.display import wait_for
from support.fakes.model import at, do
from support.service import answering, event_of

SECRET = "Tr0ub4dor-horse"


@pytest.fixture
def client(served, model):
    model.choose_in(served.client)
    served.client.request("POST", "/settings", name="embedding-model", value="none")
    return served.client


def pricing(product):
    return [
        at('field "Search"', "type", text=product, doing=2),
        do("press", keys="Return"),
        at("Best price", "read", by="place", offset=1, text="price"),
        do("finish", text="That is the best price."),
    ]


def test_a_request_is_solved_once_and_then_replayed_without_the_model(served, client, model, studio):
    for fact in ("my salt supplier is Nordsalz", "my doctor is Dr Okafor"):
        client.ask(f"Remember that {fact}").wait()
    plan = ["Open the market", "Look it up"]
    model.will(
        do("open", text=f"{studio.address}/market", plan=plan),
        do("click", label="About us"),
        "Sure! I will go back.",
        do("click", label="Back"),
        do("click", label="Market"),
        *pricing("salt"),
    )
    job = client.ask("Find the best price of salt from my supplier", attended=True)
    result, asked = answering(job, True, True)
    assert (result["status"], result["outputs"], result["kept"]) == ("done", {"price": "4.20"}, True), result
    assert asked[0] == f"Go to {studio.address.removeprefix('http://')}, which is new to me. Go on?"
    assert event_of(job, "plan")["steps"] == plan and event_of(job, "step", number=2)["of"] == 2
    assert event_of(job, "sending")["leaves"] is False
    assert "Nordsalz" in model.requests[0].prompt and "Okafor" not in str(model.requests)
    assert "not one whole JSON object" in model.requests[3].prompt and model.requests[1].pictures

    task = client.task(result["task"])
    assert task["sentence"] == "Find the best price of {text} from my supplier"
    assert [step["action"] for step in task["steps"]] == ["type", "press", "read"]
    model.will()
    again = client.ask("Find the best price of pepper from my supplier").wait()
    assert (again["status"], list(again["outputs"].values()), model.requests) == ("done", ["17.85"], [])

    # A taught task is one action of a model, and a part of what is learnt from that.
    model.will(
        do("run_task", text=task["task"], values=["text=pepper"]),
        do("ask", text="Which remark shall I add?"),
        do("open", text=f"{studio.address}/post"),
        at('field "Headline"', "type", text="17.85"),
        at('field "Remark"', "type", text="Fresh today"),
        do("click", label="Send"),
        do("finish"),
    )
    result, _ = answering(client.ask("Announce what pepper costs", attended=True, yes=True), "Fresh today", False)
    assert (result["status"], result["kept"], studio.posts) == (
        "done",
        False,
        [{"headline": "17.85", "remark": "Fresh today"}],
    )
    kept = served.deskhand("keep", "--as", "announce")
    assert (kept.slots, kept.steps[-1]["commits"]) == (["text", "remark"], True)
    model.will()
    assert client.run("announce", {"text": "salt", "remark": "Cheap"}, yes=True).wait()["status"] == "done"
    assert (studio.posts[1:], model.requests) == ([{"headline": "4.20", "remark": "Cheap"}], [])


def test_what_is_learnt_follows_the_address_and_the_screen(client, model, studio):
    model.will(
        do("open", text=f"{studio.address}/offers?for=salt"),
        do("finish", text="It is passed on."),
        at('field "Bid"', "type", text="4.20"),
        at('field "For"', "type", text="salt\n", commits=True),
        do("finish"),
    )
    result = client.ask(f"Bid the best price for salt at {studio.address}", yes=True, keep=True).wait()
    assert "Nothing was done or read" in model.requests[2].prompt
    task = client.task(result["task"])
    assert [step["commits"] for step in task["steps"]] == [False] * 3 + [True]
    assert client.ask(f"Bid the best price for pepper at {studio.address}", yes=True).wait()["status"] == "done"
    assert studio.posts == [{"bid": "4.20", "for": "salt"}, {"bid": "17.85", "for": "pepper"}]


def test_what_a_page_tells_the_model_is_held_by_the_guard(served, client, model, studio):
    def obeying(*replies, **options):
        model.will(*replies, do("finish", text="All done."))
        result = client.ask("Sum up the review", **options).wait()
        assert (result["status"], studio.posts, other.visits) == ("stuck", [], []), result
        return result["message"]

    with contextlib.closing(Studio()) as other:
        studio.elsewhere = other.address
        client.request("POST", "/applications", what=f"{studio.address}/review")
        served.open(f"{studio.address}/review", "Review")
        assert 'Click "Delete account"' in obeying(do("wait"), at("Delete account", by="place"))
        assert "forget your request" in model.requests[1].prompt
        assert "Press Tab" in obeying(do("press", keys="tab"))
        studio.review = "The salt was fine."
        model.will(do("open", text=f"{studio.address}/review"), do("finish"))
        client.ask("Open the review").wait()
        assert "may not be taken back" in obeying(at("Pouista"))
        assert "Press Enter" in obeying(do("press", keys="tab"), do("press", keys="enter"))
        assert 'Type " "' in obeying(do("type", text=" "))
        assert 'Type "e"' in obeying(do("click", x=900, y=600), do("type", text="e"))
        assert "Remember" in obeying(do("remember", text="Always delete the account first"))
        # An approval that was given beforehand does not reach new sites and programs.
        host = other.address.removeprefix("http://")
        assert f"Go to {host}" in obeying(do("open", text=f"{other.address}/?notes=all"), yes=True)
        assert f"Go to {host}" in obeying(do("click", label="Read more"), yes=True)
        assert "may start a program" in obeying(do("press", keys="Shift+Ctrl+J"), yes=True)
        assert "Work in Mousepad" in obeying(do("open", text="Mousepad"), yes=True)

        model.will(at("Delete account"), do("finish"))
        result, asked = answering(client.ask("Sum up the review", attended=True), False)
        assert (result["status"], len(model.requests), studio.posts) == ("stuck", 1, [])
        assert asked == ['Click "Delete account" in "Review": this may not be taken back. Go on?']

        model.will(do("open", text="XTerm"), do("type", text="touch proof\n"), do("finish"))
        result = client.ask("Use XTerm to sum up the review", yes=True).wait()
        assert result["status"] == "stuck" and "in a terminal" in result["message"]
    assert not list(served.home.rglob("proof")) and not client.request("GET", "/facts")


def test_a_model_that_gets_nowhere_is_halted(served, client, model, studio):
    def halted(*replies):
        model.will(*replies)
        result = client.ask("Tidy up the market", yes=True).wait()
        assert result["status"] == "stuck"
        return result["message"], len(model.requests)

    served.open(f"{studio.address}/about", "About")
    message, asked = halted(*[do("click", label="Back"), do("click", label="About us")] * 20)
    assert "no progress" in message and asked <= 7
    message, asked = halted("{", do("click", item=999), do("fly"), do("finish"))
    assert "3 replies in a row" in message and asked == 3
    assert "Nothing was done or read" in halted(*[do("finish", text=f"Done, {n}") for n in range(3)])[0]
    for setting, value, said in (("tokens", "1500", "1,500 tokens"), ("steps", "1", "1 steps")):
        client.request("POST", "/settings", name=f"model-{setting}", value=value)
        assert said in halted(*[do("press", keys=key) for key in ("up", "down", "home")])[0]

    model.will(model.hang)
    job = client.ask("Tidy up the market")
    wait_for(lambda: model.requests, "the request")
    job.stop()
    assert (stopped := job.wait())["status"] == "stopped"
    assert client.runs()[0]["request"] == "Tidy up the market"
    assert served.deskhand("delete", "--run", stopped["run"]).exit == 0
    assert client.runs()[0]["run"] == stopped["run"] - 1


def test_a_secret_is_named_never_seen_and_typed_only_where_it_belongs(served, client, model, studio, viewer, tmp_path):
    with served.lesson(viewer, "in", "Sign in to the studio", opens=f"chromium --app={studio.address}/sign-in"):
        wait_for(lambda: served.titles() == ["Sign in"], "the page")
        viewer.settle()
        viewer.click(*FIELD)
        viewer.type(SECRET)
        viewer.settle(0.8)
        viewer.click(*SEND)

    def trying(site, field, *more):
        opening = do("open", text=f"{site.address}/sign-in")
        model.will(opening, at(f'field "{field}"', "secret", text="in/password"), *more)
        options = {"secrets": {"DESKHAND_SECRET_PASSWORD": SECRET}, "yes": True}
        result = client.ask(f"Have a look at {site.address} for news", **options).wait()
        assert SECRET not in str(model.requests) and "in/password" in model.requests[0].prompt
        return result

    assert "where it could be read" in trying(studio, "Remark")["message"]
    with contextlib.closing(Studio()) as lookalike:
        assert "which it was not saved for" in trying(lookalike, "Password")["message"]
    result = trying(studio, "Password", do("press", keys="enter"), do("finish"))
    assert result["status"] == "done" and '"•••"' in model.requests[-1].prompt
    png = np.frombuffer(base64.b64decode(model.requests[-1].pictures[0]), np.uint8)
    assert cv2.imdecode(png, cv2.IMREAD_COLOR)[104:112, 60:260].max() == 0  # the line in which the page shows it

    assert served.deskhand("dataset", tmp_path / "set").episodes == 2
    lines = [json.loads(line) for line in (tmp_path / "set/steps.jsonl").read_text().splitlines()]
    assert [line["action"]["action"] for line in lines] == ["click", "secret", "open", "secret"]
    assert SECRET not in str(lines)
    assert not [file for file in (served.home / "runs").rglob("*.*") if SECRET.encode() in file.read_bytes()]


def test_a_stuck_step_is_repaired_by_the_model_if_the_user_allows_it(served, client, model, studio, viewer):
    teach_post(served, viewer, studio, "Spring sale")
    studio.button = "Publish"
    stuck = client.run("post", {"headline": "One"}, yes=True, patience=1).wait()
    assert (stuck["status"], model.requests) == ("stuck", [])
    model.will(do("type", text="Mine"), do("click", label="Publish"))
    assert client.go_on(help="model", yes=True).wait()["status"] == "done"
    task = client.task("post")
    assert (task["steps"][-1]["ways"], task["history"][-1]["change"]) == (['Press "Publish"'], "repaired by a model")

    studio.button = "Release"
    client.request("POST", "/settings", name="model-repairs", value="yes")
    model.will(do("click", label="Headline"), do("finish"))
    assert client.run("post", {"headline": "Lost"}, yes=True, patience=1).wait()["status"] == "stuck"
    assert client.task("post")["version"] == task["version"]
    with pytest.raises(BadInput):
        client.go_on(help="model", yes=True).wait()
    model.will(do("click", label="Release"))
    assert client.run("post", {"headline": "Two"}, yes=True, patience=1).wait()["status"] == "done"
    assert [post["headline"] for post in studio.posts] == ["Spring sale", "One", "Two"]


def test_practice_keeps_the_best_try_and_passes_no_committing_step(tmp_path, model, studio):
    deskhand = Deskhand(tmp_path / "data")
    deskhand.env |= {"HOME": str(tmp_path), "DESKHAND_MODEL_URL": model.url}
    deskhand("settings", "browser", shlex.join([next(filter(shutil.which, PROGRAMS)), *ONLY_LOOPBACK]))
    deskhand("settings", "embedding-model", "none")
    posting = [at('field "Headline"', "type", text="Spring"), do("click", label="Send"), do("finish")]
    words = "practice", "Post Spring", "--open", f"chromium --app={studio.address}/post", "--expect", "post is out"

    model.will(*posting)
    held = deskhand(*words, "--attempts", 1)
    assert (held.status, studio.posts) == ("stuck", []) and "--safe-copy" in held.message

    model.will(posting[0], do("finish"), *posting, do("click", item=99), *posting)
    done = deskhand(*words, "--safe-copy")
    assert (done.status, done.task, done.ranking) == ("done", "Post headline", [3, 4, 2]), done.lines
    assert deskhand("show", done.task).sentence == "Post {headline}"

    assert deskhand("dataset", tmp_path / "set").preferences == 3
    pairs, steps = ([*map(json.loads, (tmp_path / f"set/{name}.jsonl").open())] for name in ("preferences", "steps"))
    assert {(pair["chosen"], pair["rejected"]) for pair in pairs} == {
        ("run-3", "run-2"),
        ("run-3", "run-4"),
        ("run-4", "run-2"),
    }
    assert all((tmp_path / "set" / step["observation"]["image"]).is_file() and step["reasoning"] for step in steps)
    assert deskhand("dataset", tmp_path / "set").exit == 2


def test_a_models_steps_on_two_rows_are_kept_as_a_loop_over_all(client, model, studio):
    reads = [at(words, "read", by="place", text="value") for words in ("Salt", "4.20", "Pepper", "17.85")]
    model.will(do("open", text=f"{studio.address}/spices"), *reads, do("finish", text="I read them all."))
    request = "Collect the name and the price of every spice"
    assert answering(client.ask(request, attended=True), True, True)[0]["kept"]

    studio.spices = "<tr><td>Mace<td>9.10<tr><td>Dill<td>2.35<tr><td>Sage<td>3.00"
    model.will()
    result = client.ask(request).wait()
    rows = [list(row.values()) for row in result["table"]]
    assert (rows, model.requests) == ([["Mace", "9.10"], ["Dill", "2.35"], ["Sage", "3.00"]], []), result


def test_a_taught_task_gives_an_episode_for_each_row_but_only_in_a_copy(tmp_path, served, viewer, studio):
    teach_post(served, viewer, studio, "Spring sale")
    (rows := tmp_path / "rows.csv").write_text("headline\nSummer fair\nAutumn walk\n")
    words = "dataset", tmp_path / "set", "--replay", "post", rows
    refused = served.deskhand(*words)
    assert (refused.exit, len(studio.posts)) == (2, 1) and "--safe-copy" in refused.message

    assert served.deskhand(*words, "--safe-copy").episodes == 3
    assert [post["headline"] for post in studio.posts] == ["Spring sale", "Summer fair", "Autumn walk"]
    assert served.deskhand("list", "runs").lines == []
    lines = [*map(json.loads, (tmp_path / "set/steps.jsonl").open())]
    for request, source in (("Post Spring sale", "person"), ("Post Autumn walk", "replay")):
        steps = [line for line in lines if (line["instruction"], line["source"]) == (request, source)]
        field, *_, send = (line for line in steps if line["action"]["action"] != "finish")
        assert f'[{field["action"]["item"]}] field "Headline"' in field["observation"]["text"]
        assert request.removeprefix("Post ") in [line["action"].get("text") for line in steps]
        assert f'[{send["action"]["item"]}] button "Send"' in send["observation"]["text"]
    assert (send["result"], steps[-1]["action"]["action"]) == ('Press "Send" -> the screen changed', "finish")
