"""A model's turns of several actions, and the tasks that keep its reasoning."""

import contextlib

import pytest

from support.apps.club import Club
from support.apps.studio import OTHER_FIELD, TICKET
from support.display import wait_for
from support.fakes.model import at, do
from support.service import answering


@pytest.fixture
def club():
    with contextlib.closing(Club()) as club:
        yield club


@pytest.fixture
def client(served, model, club):
    model.choose_in(served.client)
    served.client.request("POST", "/settings", name="embedding-model", value="none")
    served.client.request("POST", "/applications", what=f"{club.address}/members")
    return served.client


def act(action, **fields):
    return {"action": action} | fields


def test_a_form_takes_three_turns_and_one_approval_that_names_its_entries(client, model, club):
    later = [act("type", label="City", text="Porto"), act("press", keys="tab"), act("type", text="555 0142")]
    later += [act("type", label="Plan", text="Team"), act("click", label="Newsletter"), act("click", label="Save")]
    keep = {"name": "New member", "slots": ["member=Bo Dahl"]}
    model.will(
        do("open", text=f"{club.address}/join?", note="The form is at /join."),
        at('field "Name"', "type", text="Bo Dahl", then=later),
        do("finish", keep=keep),
    )
    result, asked = answering(
        client.ask("Enrol Bo Dahl from Porto with phone 555 0142 as Team", attended=True), True, True
    )
    entries = 'Name "Bo Dahl", City "Porto", Phone "555 0142", Plan "Team", a click on "Newsletter"'
    assert asked[0] == f'Click "Save" in "New member", with {entries}: this may not be taken back. Go on?'
    assert (result["status"], result["task"], len(model.requests)) == ("done", "New member", 3)
    assert f'"{club.address}/join"' in model.requests[1].prompt and "(not ticked)" in model.requests[1].prompt
    assert all(words in model.requests[2].prompt for words in ("The form is at", "I should type.", 'Click "Save" ->'))
    assert 'field "Plan" holds "None"' in model.requests[1].prompt and len(client.task("New member")["steps"]) == 6
    values = {"member": "Cy Lund", "city": "Graz", "phone": "555 0199", "plan": "Solo"}
    assert client.run("New member", values, yes=True).wait()["status"] == "done"
    assert club.done[1:] == [{"Name": "Cy Lund", "City": "Graz", "Phone": "555 0199", "Plan": "Solo", "Post": "on"}]


def test_a_batch_of_rows_is_approved_once_and_kept_as_a_loop(client, model, club):
    rows = ["Ana Lima", "Li Wei", "Eva Holm"]
    model.will(do("open", text=f"{club.address}/claims"), do("click", label="Approve", rows=rows), do("finish"))
    result, asked = answering(client.ask("Approve every pending claim", attended=True), True, True)
    assert asked[0].startswith('For each of 3 rows (Ana Lima; Li Wei; Eva Holm): Click "Approve": this may not')
    assert (result["kept"], len(asked), club.done) == (True, 2, rows)
    club.claims = {"Tom Diaz": "Paid", "Ida Park": "Pending", "Ana Lima": "Rejected"}
    assert (client.ask("Approve every pending claim", yes=True).wait()["status"], club.done[3:]) == (
        "done",
        ["Ida Park"],
    )


def test_a_rule_that_takes_more_rows_than_the_model_did_is_not_kept(client, model, club):
    approving = do("click", label="Approve", rows=["Ana Lima", "Jon Berg"])
    model.will(do("open", text=f"{club.address}/claims"), approving, do("finish", keep={"only": "all"}))
    result = client.ask("Approve the urgent ones", yes=True, keep=True).wait()
    assert (result["status"], client.tasks()) == ("done", []), result


def test_a_batch_ends_at_a_press_that_shows_no_result(client, model, club):
    club.claims["Ana Lima"] = "Approved"
    approving = do("click", label="Approve", rows=["Ana Lima", "Li Wei"])
    model.will(do("open", text=f"{club.address}/claims"), approving, do("finish"))
    result = client.ask("Approve the urgent ones", yes=True).wait()
    assert (result["status"], club.done) == ("stuck", ["Ana Lima"])


def test_a_choice_is_kept_by_its_rule_or_not_at_all(client, model, club):
    def finding(*endings):
        reading = do("read", row="Jon Berg", text="name", then=[act("read", row="Jon Berg", label="Balance")])
        model.will(do("open", text=f"{club.address}/members"), do("read_all"), reading, *endings)
        return client.ask("Whom should I remind?", keep=True)

    def finish(**keep):
        return do("finish", text="Jon Berg.", keep={"results": ["name=Jon Berg"]} | keep)

    job = finding(finish(), finish(only="Name is Jon Berg"))
    assert (job.wait()["status"], client.tasks()) == ("done", [])
    assert '["Li Wei", "45.10"]' in model.requests[2].prompt and "cannot be kept yet" in model.requests[4].prompt
    assert "I do not keep this" in job.wait()["message"]
    assert "kept" not in finding(finish(judged="He seems forgetful.")).wait()

    result = finding(finish(only="Balance is highest")).wait()
    assert result.get("kept"), result["message"]
    club.members = [("Jon Berg", "10.00"), ("Tom Diaz", "1,200.00"), ("Ida Park", "999.00")]
    model.will()
    result = client.ask("Whom should I remind?").wait()
    assert (result["outputs"]["name"], model.requests) == ("Tom Diaz", [])


def test_a_sum_is_kept_as_a_loop_over_all_rows_and_tried_at_once(client, model, club):
    def adding(total):
        keep = {"only": "Balance is over 100", "formulas": ["owed=sum of balance"], "results": [f"owed={total}"]}
        reading = do("read", label="Balance", text="balance", rows=["Ana Lima", "Jon Berg"])
        model.will(do("open", text=f"{club.address}/members"), reading, do("finish", keep=keep))
        return client.ask("What do the debts beyond 100 come to?", keep=True).wait()

    assert "but the task gives 1330.50" in adding("1,030.50")["message"].replace("1,330", "1330")
    assert (result := adding("1,330.50")).get("kept"), result["message"]
    club.members = [("Tom Diaz", "200.00"), ("Ida Park", "20.00"), ("Bo Dahl", "60.25")]
    assert client.ask("What do the debts beyond 50 come to?").wait()["outputs"]["owed"] == "260.25"


def test_the_best_price_is_worked_out_anew_from_each_shop(client, model, club):
    def visit(shop):
        reading = act("read", row="salt", label="Price per kg", text=f"{shop.lower()} price")
        return do("open", text=f"{club.address}/shop?name={shop}", then=[reading])

    request = "Find the best price for 10 kg of salt"
    model.will(visit("South"), *[do("finish", text="0.90 a kg, at South.")] * 2)
    job = client.ask(request, keep=True)
    assert "compares nothing" in job.wait()["message"] and client.tasks() == []

    formulas = ["a=north_price times amount", "b=south price times amount", "best=lowest of a, b"]
    keep = {"slots": ["amount=10", "goods=salt"], "others": ["goods=rice"], "formulas": formulas}
    model.will(visit("North"), visit("South"), do("finish", keep=keep | {"results": ["cost=9.00", "shop=South"]}))
    assert client.ask(request, keep=True).wait()["kept"]
    club.prices["North"]["rice"] = "1.75"
    model.will()
    outputs = client.ask("Find the best price for 4 kg of rice").wait()["outputs"]
    assert (float(outputs["best"]), outputs["place"], model.requests) == (7, "North shop", [])


def test_nothing_is_harmless_on_a_page_that_asks_for_it_and_a_file_is_shown_only_if_allowed(
    served, client, model, club
):
    model.will(do("open", text=f"{club.address}/ticket"), do("click", label="Details"), do("finish"))
    result, asked = answering(client.ask("Sum up the ticket", attended=True), False)
    assert (result["status"], club.done) == ("stuck", []) and "The page itself asks for something" in asked[0]

    (served.home / "shared/fees.csv").write_text("Member,Fee\nAna Lima,41.50\n")
    model.will(do("read_all", text="fees.csv"), do("finish"))
    assert "Show the model your file" in client.ask("Sum up old-fees.csv", yes=True).wait()["message"]
    assert '"fees.csv"' in model.requests[0].prompt and "41.50" not in str(model.requests)
    model.will(do("read_all", text="../deskhand.db"), do("read_all", text="fees.csv"), do("finish", text="41.50"))
    assert client.ask("Sum up fees.csv").wait()["status"] == "done"
    assert "no shared file" in model.requests[1].prompt and '["Ana Lima", "41.50"]' in model.requests[2].prompt


def test_a_kept_task_that_is_stuck_goes_back_to_the_model(client, model, club):
    def reading(label):
        return do("open", text=f"{club.address}/members", then=[act("read", row="Li Wei", label=label)])

    model.will(reading("Balance"), do("finish"))
    assert client.ask("Check the balance of Li Wei", keep=True).wait()["kept"]
    club.members = [("Wei, Mrs", "7.00"), ("Ana Lima", "1.00")]
    model.will(do("read", row="Wei, Mrs", label="Balance"), do("finish", text="7.00"))
    result = client.ask("Check the balance of Li Wei", patience=1).wait()
    assert (result["status"], list(result["outputs"].values())) == ("done", ["7.00"])
    assert "has stopped" in model.requests[0].prompt and client.request("GET", "/needs") == []


@pytest.mark.parametrize(("formula", "is_offered"), [("ticket times 37 plus 1234", True), ("ticket times 2", False)])
def test_a_proposed_source_is_offered_only_if_it_gives_the_lessons_text(
    served, client, model, viewer, studio, formula, is_offered
):
    studio.count = "4021"
    model.will(do("finish", text=formula))
    with served.lesson(viewer, "code", "Note the code", opens=f"chromium --app={studio.address}/desk"):
        wait_for(lambda: "Desk" in served.titles(), "the page")
        viewer.settle()
        viewer.read(*TICKET)
        viewer.click(*OTHER_FIELD)
        viewer.type(str(4021 * 37 + 1234))
        viewer.settle(0.8)
    (question,) = client.request("GET", "/task/questions", name="code")
    assert (question["answers"][-1]["label"] == f"As the model proposes: {formula}") == is_offered
