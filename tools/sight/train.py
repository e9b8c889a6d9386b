"""Trains the sight network on what make_data.py made, and writes it into Deskhand's resources.

Run `.venv/bin/python tools/sight/train.py`. It uses a GPU if there is one, and goes on from its last checkpoint.
"""

import argparse
import math
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import torch
from examples import Example, batches, whole_screen
from layers import Network, Shipped
from make_data import DATA, held_out_folders
from torch.nn import functional
from tqdm import tqdm

from deskhand.screen.pixels import channels
from deskhand.screen.pixels.channels import ROLE_CHANNELS

CHECKPOINT = DATA / "checkpoint.pt"
SHIPPED = Path(__file__).parents[2] / "resources/deskhand_resources/sight.onnx"
SHARES = {"web": 0.52, "gtk": 0.16, "qt": 0.16, "real": 0.16}
STEPS, BATCH, SAVED_EVERY = 16_000, 12, 1000
FASTEST, WARMING, COOLING = 3e-3, 200, 0.5  # the learning rate, the steps to reach it, and the share in which it falls
# The weights of the losses after the role's: the four states, the cores of controls, rows and cards, dialogs and text.
WEIGHTS = (1, 1, 0.7, 1, 2, 0.7, 0.4, 0.4, 1)
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def tensors(batch: Example) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    planes = np.stack([channels.planes_of(picture) for picture in batch.picture])
    planes, answers, weights = (torch.from_numpy(part).to(DEVICE) for part in (planes, *batch[1:]))
    return planes.contiguous(memory_format=torch.channels_last) / 128, answers, weights


def loss_of(logits: torch.Tensor, answers: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    logits, truths = logits.permute(0, 2, 3, 1).float(), answers[..., ROLE_CHANNELS.stop :]
    roles = functional.cross_entropy(
        logits[..., ROLE_CHANNELS].flatten(0, 2), answers[..., 0].flatten().long(), ignore_index=-1, reduction="none"
    )
    counts = (truths >= 0) * weights[..., None] * torch.tensor(WEIGHTS, device=DEVICE)
    others = functional.binary_cross_entropy_with_logits(
        logits[..., ROLE_CHANNELS.stop :], (truths > 0).float(), counts, reduction="sum"
    )
    return (roles @ weights.flatten() + others) / weights.numel()


@torch.no_grad()
def overlaps(network: Network, files: list[Path]) -> str:
    """For each channel, the cells that both the network and the labels mark, as a share of those that either does."""
    names = [
        *channels.ROLES,
        *(state.name.lower() for state in channels.STATES),
        "core",
        "row",
        "card",
        "dialog",
        "text",
    ]
    both, either = Counter[str](), Counter[str]()
    for file in files:
        pictures, answers, _ = tensors(Example(*(part[None] for part in whole_screen(file))))
        logits, answers = network.eval()(pictures)[0], answers[0]
        roles = logits[ROLE_CHANNELS].argmax(0)
        for channel, name in enumerate(names, 1):
            is_role = channel < ROLE_CHANNELS.stop
            seen = roles == channel if is_role else (logits[channel] > 0) & (answers[..., channel] >= 0)
            true = answers[..., 0] == channel if is_role else answers[..., channel] > 0
            both[name] += int((seen & true).sum())
            either[name] += int((seen | true).sum())
    return " ".join(f"{name} {both[name] / max(either[name], 1):.2f}" for name in names)


def export(network: Network, file: Path) -> None:
    example = torch.zeros(channels.PLANES, 64, 64, dtype=torch.int8, device=DEVICE)
    names = {"input_names": ["planes"], "output_names": ["cells"]}
    sides = {"planes": {1: "height", 2: "width"}, "cells": {1: "rows", 2: "columns"}}
    torch.onnx.export(Shipped(network).eval(), (example,), file, dynamic_axes=sides, dynamo=False, **names)


class Optimiser:
    """Muon for the inner filters, with which they learn much faster, and AdamW for the rest."""

    def __init__(self, network: Network) -> None:
        self._filters = [one for one in network.parameters() if one.dim() == 4][:-1]
        self._matrices = [_as_matrix(one.data) for one in self._filters]  # Muon takes only matrices
        others = [one for one in network.parameters() if not any(one is other for other in self._filters)]
        self.parts = [
            torch.optim.Muon(self._matrices, weight_decay=0.05, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, weight_decay=0, fused=True),
        ]

    def step(self, rate: float) -> None:
        for matrix, own in zip(self._matrices, self._filters, strict=True):
            matrix.grad = _as_matrix(own.grad)
        for part in self.parts:
            part.param_groups[0]["lr"] = rate
            part.step()


def _as_matrix(filters: torch.Tensor) -> torch.Tensor:
    """The same memory, as the filters are kept with their channels last."""
    return filters.permute(0, 2, 3, 1).view(len(filters), -1)


def train(steps: int, seed: int, output: Path) -> None:
    torch.manual_seed(seed)
    network = Network().to(DEVICE, memory_format=torch.channels_last)
    optimiser, done = Optimiser(network), 0
    if CHECKPOINT.exists():
        weights, moments, done = torch.load(CHECKPOINT, DEVICE)
        network.load_state_dict(weights)
        for part, own in zip(optimiser.parts, moments, strict=True):
            part.load_state_dict(own)
    progress = tqdm(total=steps, initial=done, mininterval=5)
    for start in range(done, steps, SAVED_EVERY):
        files = sorted(one.with_suffix(".png") for one in DATA.glob("*/*.json"))
        held_out = [one for one in files if one.parent.name in held_out_folders()]
        sources = {name: [one for one in files if one.match(f"{name}-*/*") and one not in held_out] for name in SHARES}
        end, losses = min(start + SAVED_EVERY, steps), []
        network.train()
        for step, batch in zip(range(start, end), batches(sources, SHARES, BATCH, f"{seed}/{start}"), strict=False):
            pictures, answers, weights = tensors(batch)
            with torch.autocast(DEVICE, torch.bfloat16):
                logits = network(pictures)
            (loss := loss_of(logits, answers, weights)).backward()
            optimiser.step(FASTEST * min((step + 1) / WARMING, 1, (1 - step / steps) / COOLING))
            network.zero_grad()
            losses.append(loss.item())
            progress.update()
        torch.save(
            (network.state_dict(), [part.state_dict() for part in optimiser.parts], end), CHECKPOINT.with_suffix(".new")
        )
        CHECKPOINT.with_suffix(".new").replace(CHECKPOINT)
        export(network, DATA / "latest.onnx")
        progress.write(f"Step {end}, loss {math.fsum(losses) / len(losses):.3f}: {overlaps(network, held_out[::3])}")
    export(network, output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=STEPS, help="(default: %(default)s)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=SHIPPED, help="the ONNX file to write at the end")
    options = parser.parse_args()
    if not any(DATA.glob("*/*.json")):
        parser.error("there are no labelled screens. Run tools/sight/make_data.py first.")
    cv2.setNumThreads(1)
    train(options.steps, options.seed, options.output)


if __name__ == "__main__":
    main()
