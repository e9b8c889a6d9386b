"""Changes to a task that need no lesson."""

from typing import Any

from msgspec.structs import replace

from deskhand.service.library import run_scrubbing, slot_values
from deskhand.service.library.library import Library, as_json
from deskhand.service.library.linking import calls_of
from deskhand.service.triggers import schedules
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model.locators import slots_sought
from deskhand.task.model.step_parts import targets_of
from deskhand.task.model.steps import Typing
from deskhand.task.model.tasks import Slot
from deskhand.task.text import template
from deskhand.task.text.template import Hole
from deskhand.teaching.slots.scrubbing import without_secrets
from deskhand_memory.secrets import variable_for


def set_defaults(library: Library, name: str, defaults: dict[str, str]) -> None:
    task = library.task(name).task
    if secret := next((slot.name for slot in task.slots if slot.secret and slot.name in defaults), None):
        raise BadInput(f"{secret} is a secret, and so can have no default. Put it in {variable_for(secret)}.")
    slot_values.completed(task, {slot.name: slot.example for slot in task.slots} | defaults, library.facts())
    slots = tuple(replace(slot, default=defaults.get(slot.name, slot.default)) for slot in task.slots)
    library.save(replace(task, slots=slots), change=f"default for {', '.join(defaults)}", base=task)


def make_secret(library: Library, name: str, number: int) -> str:
    """Turns a step's typed text into a secret, and returns a message for the user.

    Everything that showed the text is deleted: earlier versions, lessons, and the pictures of runs.
    """
    task = library.task(name).task
    if called := calls_of(task):
        raise BadInput(f'"{name}" only calls other tasks. Make the step secret there: {", ".join(called)}.')
    steps = list(tree.steps_in(task.steps))
    step = steps[number - 1] if 0 < number <= len(steps) else None
    if not isinstance(step, Typing):
        raise BadInput(
            f'Step {number} types nothing, so it cannot be secret. `deskhand show "{name}"` lists the steps.'
        )
    slots = {slot.name: slot for slot in task.slots}
    holes = template.slots_in(step.text)
    if step.secret or not all(hole in slots and slots[hole].shape == "text" for hole in holes):
        raise BadInput(f"Step {number} is a secret already, or types a list or a value that was read. Choose another.")
    if holes:
        secrets, text = {hole: slots[hole].default or slots[hole].example for hole in holes}, step.text
    else:
        secrets = {tree.free_name("secret", tree.names_in(task)): template.fill(step.text, {})}
        text = str(Hole(*secrets))
    if any(slots_sought(target) & set(secrets) for one in tree.gestures_in(steps) for target in targets_of(one)):
        raise BadInput(f"The text of step {number} is also looked for on the screen, so it cannot be secret.")

    def hidden(record: Any) -> Any:
        if isinstance(record, Typing) and (
            record.text == step.text or set(template.slots_in(record.text)) & set(secrets)
        ):
            return replace(record, text=text if record.text == step.text else record.text, secret=True, echo="unseen")
        return record

    examples = {slot: slots[slot].example for slot in secrets if slot in slots}
    slots |= {slot: Slot(slot, secret=True) for slot in secrets}
    changed = without_secrets(replace(tree.rewritten(task, hidden), slots=tuple(slots.values())), secrets)
    changed = without_secrets(changed, {slot: example for slot, example in examples.items() if example})
    unsaid = [slot for slot in secrets if slot not in template.slots_in(changed.sentence)]
    lost = [slot for slot in unsaid if not library.secrets.put(name, slot, secrets[slot])]
    for saved in library.runs(name, -1):
        run_scrubbing.scrub(
            library,
            saved,
            [*secrets.values(), *examples.values(), *(saved.run.values.pop(slot, "") for slot in secrets)],
            "•••",
        )
    schedules.drop_values(library, name, set(secrets))
    with library.unchanged(task) as version:
        library.store.keep_only(name, as_json(changed), f"step {number} made secret", version)
    library.store.db.wipe()
    done = f"Step {number} is a secret now. I deleted the lessons, earlier versions and pictures that showed it."
    return done + "".join(f" No keyring took it: each run will ask, or read {variable_for(slot)}." for slot in lost)
