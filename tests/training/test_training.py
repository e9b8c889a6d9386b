import json
import os
import signal
import threading

import pytest

from deskhand.agent.models.exchanges import Question
from deskhand.agent.models.language_model import Model, ModelError
from deskhand.agent.models.model_choice import chosen
from deskhand.agent.reply import parse
from deskhand.task.errors import BadInput
from deskhand.training import training_set
from deskhand.training.course import Course, follow, is_the_same_action
from support.command import Deskhand

BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"
FORM = 'The window "Shop". x runs from 0 to 9, and y from 0 to 9.\n[1] field "Name" at 1,1\n[2] button "Save" at 2,2'
CLICK, SCROLL = {"action": "click", "item": 1, "x": 1, "y": 1}, {"action": "scroll", "down": 3}


def episode(name, request, *actions, source="replay", **fields):
    common = {"episode": name, "source": source, "success": True, "instruction": request, "reasoning": "Go on"}
    shown = {"observation": {"image": None, "text": FORM}, "result": "Go on -> the screen changed"}
    return [common | shown | {"action": action} | fields for action in actions]


def written(folder, steps, preferences=()):
    folder.mkdir(exist_ok=True)
    for name, lines in (("steps", steps), ("preferences", preferences)):
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return folder


@pytest.fixture
def dataset(tmp_path):
    steps = [*episode("a", "Add Ana", CLICK), *episode("b", "Add Bo", CLICK)]
    steps += episode("good", "Add Cy", CLICK, source="model") + episode("bad", "Add Cy", SCROLL, CLICK, source="model")
    return written(tmp_path / "set", steps, [{"chosen": "good", "rejected": "bad"}])


def test_whole_requests_are_held_out_but_never_a_practised_one(dataset):
    data = training_set.read(dataset)
    (request,) = data.held_out
    assert request in ("Add Ana", "Add Bo")
    assert [request in one.prompt for one in data.exercises(False, held_out=True)] == [True]
    assert not any(request in one.prompt for one in data.exercises(True, held_out=False))


def test_the_first_stage_copies_actions_and_the_second_reasons_before_them(dataset):
    data = training_set.read(dataset)
    (bare,), (reasoned,) = data.exercises(False, held_out=True), data.exercises(True, held_out=True)
    assert json.loads(bare.reply) == {"action": "click", "item": 1}
    assert list(json.loads(reasoned.reply)) == ["observation", "plan", "reasoning", "action", "item"]
    assert parse(reasoned.reply).observation == 'The window "Shop": nothing is done yet.'
    assert bare.prompt.endswith(f"# Screen\n{FORM}")


def test_a_step_that_failed_is_not_copied_but_stays_in_the_history(tmp_path):
    slip = episode("a", "Add Ana", {"action": "click", "item": 9}, failed=True, result="Not done: no item 9")
    data = training_set.read(written(tmp_path, [*slip, *episode("a", "Add Ana", CLICK)]))
    (only,) = data.exercises(False, held_out=False)
    assert "Not done: no item 9" in only.prompt and parse(only.reply).item == 1


def test_the_speedrun_contrasts_only_the_step_at_which_the_worse_attempt_strayed(dataset):
    (contrast,) = training_set.read(dataset).contrasts()
    assert (parse(contrast.chosen).action, parse(contrast.rejected).action) == ("click", "scroll")


@pytest.mark.parametrize(
    ("given", "wanted", "is_right"),
    [
        ('{"reasoning": "Hm", "action": "click", "item": 3}', '{"action": "click", "item": 3}', True),
        ('{"action": "click", "item": 4}', '{"action": "click", "item": 3}', False),
        ('{"action": "type", "text": "Ann"}', '{"action": "type", "text": "Ana"}', False),
        ('{"action": "finish", "text": "There."}', '{"action": "finish"}', True),
        ("I would click it.", '{"action": "click", "item": 3}', False),
    ],
)
def test_a_held_out_reply_is_right_if_it_has_the_very_action(given, wanted, is_right):
    assert is_the_same_action(given, wanted) == is_right


def test_bad_input_is_refused_with_its_fix_before_a_model_is_loaded(tmp_path, dataset):
    def refusal(data=dataset, folder=tmp_path / "out", stage=None, steps=None):
        with pytest.raises(BadInput) as error:
            next(follow(Course(data, folder, "no/model", stage, steps), threading.Event()))
        return str(error.value)

    assert "deskhand dataset wrote" in refusal(tmp_path / "nowhere")
    assert "is damaged" in refusal(written(tmp_path / "odd", [{"episode": 1}]))
    assert "two different requests" in refusal(written(tmp_path / "one", episode("a", "Add Ana", CLICK)))
    unpractised = written(tmp_path / "two", episode("a", "Add Ana", CLICK) + episode("b", "Add Bo", CLICK))
    assert "deskhand practice" in refusal(unpractised, stage="speedrun")
    assert "from 1 on" in refusal(steps=0)
    assert "holds something else" in refusal(folder=dataset)
    assert not (tmp_path / "out").exists()


def test_a_folder_is_a_model_unless_it_is_only_a_servers_name_for_one(tmp_path):
    assert (chosen(str(tmp_path)).provider, chosen(str(tmp_path)).is_local) == ("folder", True)
    assert chosen("/models/small.gguf", "http://127.0.0.1:1").provider == "compatible"
    with pytest.raises(ModelError, match="holds no model"):
        Model(chosen(str(tmp_path)), threading.Event()).knock()
    (tmp_path / "model").mkdir()
    assert chosen(str(tmp_path), "http://127.0.0.1:1").provider == "folder"


@pytest.fixture
def small_base(tmp_path):
    """The first two layers of a real chat model, so that a step takes a fraction of a second."""
    from transformers import AutoModelForCausalLM, AutoTokenizer

    model = AutoModelForCausalLM.from_pretrained(BASE, num_hidden_layers=2, dtype="float32")
    model.model.norm.weight.data /= 4  # without the other layers it would be wildly sure of nonsense
    model.save_pretrained(tmp_path / "base")
    AutoTokenizer.from_pretrained(BASE).save_pretrained(tmp_path / "base")
    return tmp_path / "base"


@pytest.mark.slow
def test_the_loss_falls_in_each_stage_and_the_result_answers_as_the_chosen_model(tmp_path, dataset, small_base):
    deskhand, folder = Deskhand(tmp_path / "data"), tmp_path / "my model"
    others = (episode(f"worse {turn}", "Add Cy", SCROLL | {"down": turn}, source="model") for turn in (4, 5, 6))
    with (dataset / "steps.jsonl").open("a") as steps, (dataset / "preferences.jsonl").open("a") as pairs:
        for (line,) in others:
            print(json.dumps(line | {"success": False}), file=steps)
            print(json.dumps({"chosen": "good", "rejected": line["episode"]}), file=pairs)
    words = "train", dataset, folder, "--base", small_base
    stopped = deskhand.start(*words, "--json")
    shown = ""
    while "actions:" not in shown:
        shown += os.read(stopped.stderr.fileno(), 1000).decode(errors="replace") or pytest.fail(shown)
    stopped.send_signal(signal.SIGINT)
    assert deskhand.finish(stopped).status == "stopped" and list(folder.rglob("checkpoint-*"))

    *reports, done = deskhand(*words).lines
    assert [report["stage"] for report in reports] == ["actions", "reasoning", "speedrun"]
    assert all(report["last_loss"] < report["first_loss"] and report["after"]["of"] == 1 for report in reports), reports
    assert deskhand("settings", "model", done["folder"]).value == str(folder)
    assert "began as" in deskhand("train", dataset, folder, "--base", BASE).message

    model = Model(chosen(str(folder)), threading.Event())
    model.knock()
    assert isinstance(model.ask(Question("Answer.", "Add Ana")), str) and model.tokens > 0
