"""Runs one stage of training with TRL, as a LoRA adapter. Importing this takes seconds, and needs the extra "train"."""

import math
import statistics
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from peft import LoraConfig, PeftModel
from tqdm import tqdm
from transformers import PrinterCallback, TrainerCallback
from transformers.trainer_utils import get_last_checkpoint
from trl import DPOConfig, DPOTrainer, SFTConfig, SFTTrainer

from deskhand.agent.models.chat_model import ChatModel, chat_of
from deskhand.task.errors import BadInput, Stopped
from deskhand.training.training_set import Contrast, Exercise

PASSES, SAVED_EVERY, RANK = 3, 20, 16
COPYING_RATE, PREFERRING_RATE = 5e-4, 5e-5
LONGEST_EXAMPLE = 8192  # tokens
# A processor has no time for more than one example in a step.
EXAMPLES_ON_A_GPU = 4


class _StageBar(TrainerCallback):  # type: ignore[misc]
    def __init__(self, name: str, stop: threading.Event) -> None:
        self._name, self._stop = name, stop

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._bar = tqdm(desc=self._name, total=state.max_steps, initial=state.global_step, file=sys.stderr)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._bar.update()
        if self._stop.is_set():
            control.should_save = control.should_training_stop = True

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._bar.close()


def add_adapter(chat: ChatModel, adapter: Path) -> None:
    chat.network = PeftModel.from_pretrained(chat.network, str(adapter)).merge_and_unload()


def train(
    chat: ChatModel,
    examples: Sequence[Exercise] | Sequence[Contrast],
    steps: int | None,
    folder: Path,
    stop: threading.Event,
) -> tuple[float, float]:
    """Trains the model in place, and leaves the adapter in the folder. Returns the loss at the start and at the end."""
    fitting = [one for one in examples if len(chat.tokenizer("".join(one)).input_ids) <= LONGEST_EXAMPLE]
    if not fitting:
        raise BadInput(f"Every step is longer than {LONGEST_EXAMPLE} tokens. Show tasks in smaller windows.")
    has_gpu = torch.cuda.is_available()
    in_a_step = EXAMPLES_ON_A_GPU if has_gpu else 1
    options = {
        "output_dir": str(folder / "checkpoints"),
        "max_steps": min(steps or sys.maxsize, math.ceil(PASSES * len(fitting) / in_a_step)),
        "per_device_train_batch_size": 1,
        "gradient_accumulation_steps": in_a_step,
        "gradient_checkpointing": has_gpu,
        "use_cpu": chat.network.device.type == "cpu",
        "bf16": chat.network.dtype == torch.bfloat16,
        "max_length": None,
        "save_steps": SAVED_EVERY,
        "save_total_limit": 1,
        "logging_steps": 1,
        "disable_tqdm": True,
        "report_to": "none",
        "seed": 1,
    }
    if isinstance(fitting[0], Contrast):
        # Preferring alone also makes the better reply less likely, so it is copied as well.
        losses = {"loss_type": ["sigmoid", "sft"], "loss_weights": [1.0, 1.0]}
        make, config = DPOTrainer, DPOConfig(learning_rate=PREFERRING_RATE, **losses, **options)
    else:
        make, config = SFTTrainer, SFTConfig(learning_rate=COPYING_RATE, **options)
    trainer = make(
        model=chat.network,
        args=config,
        train_dataset=Dataset.from_list(list(map(_row, fitting))),
        processing_class=chat.tokenizer,
        peft_config=LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules="all-linear", task_type="CAUSAL_LM"),
        callbacks=[_StageBar(folder.name, stop)],
    )
    trainer.remove_callback(PrinterCallback)
    trainer.train(resume_from_checkpoint=get_last_checkpoint(config.output_dir))
    if stop.is_set():
        raise Stopped("You stopped the training. The same command goes on from here.")
    trainer.model.save_pretrained(str(folder))
    chat.network = trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False).merge_and_unload()
    history = [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]
    quarter = max(len(history) // 4, 1)
    return statistics.fmean(history[:quarter]), statistics.fmean(history[-quarter:])


def _row(example: Exercise | Contrast) -> dict[str, Any]:
    names = ("chosen", "rejected") if isinstance(example, Contrast) else ("completion",)
    replies = {name: [{"role": "assistant", "content": text}] for name, text in zip(names, example[1:], strict=True)}
    return {"prompt": chat_of(example.prompt)} | replies
