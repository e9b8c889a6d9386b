"""Finds the secrets that a run will type, or asks for them, before the first click."""

from collections.abc import Mapping

from deskhand.service.context import JobContext
from deskhand.service.library.library import Library, keyring_name
from deskhand.task import tree
from deskhand.task.errors import BadInput
from deskhand.task.model.step_parts import slots_of
from deskhand.task.plan import Plan
from deskhand_memory.secrets import variable_for


def secrets_for(
    library: Library, plans: list[Plan], given: Mapping[str, str], context: JobContext, schedule: int | None = None
) -> dict[str, str]:
    task, secrets = plans[0].task, dict[str, str]()
    if context.access.fleet:
        if slot := next((slot.name for slot in task.slots if slot.secret and slot.name in given), ""):
            advice = f'Keep it on each worker with: deskhand worker --secret "{task.name}/{slot}"'
            raise BadInput(f"The secret {slot} is never sent to a fleet. {advice}")
        return secrets
    steps = [step for one in plans for step in tree.steps_in(one.steps, ways=True)]
    used = {name for step in steps for name in slots_of(step)}
    needed = {name for step in steps if not step.signs_in for name in slots_of(step)}
    origins = {slot.name: slot.origin or (task.name, slot.name) for slot in task.slots}
    for slot in (slot.name for slot in task.slots if slot.secret and slot.shape != "code" and slot.name in used):
        secret = given.get(slot) or context.secrets.get(variable_for(slot))
        secret = secret or (library.secrets.stored(keyring_name(schedule), slot) if schedule else None)
        secret = secret or library.secrets.get(*origins[slot])
        if not secret and slot not in needed:  # a sign-in's secret is asked for only if the application wants it
            continue
        if not (secret := secret or (context.ask_secret and context.ask_secret(slot))):
            raise BadInput(f'The task "{task.name}" needs the secret {slot}. Put it in {variable_for(slot)}.')
        secrets[slot] = secret
    return secrets
