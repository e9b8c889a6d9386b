"""A sentence-transformers model as ONNX. It loads in a fraction of the time and memory that PyTorch needs."""

import hashlib
import json
import os
import shutil
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

FORMAT = 1
BATCH = 32
LEAST_AGREEMENT = 0.9999  # the cosine between a text's vectors from the model and from its export
_PROBES = ["ready", "Change the city of Zoë Müller to São Paulo, please.", "word " * 600]


class ExportedModel:
    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._session = onnxruntime.InferenceSession(str(folder / "model.onnx"), providers=["CPUExecutionProvider"])

    def encode(self, texts: list[str]) -> NDArray[np.float32]:
        """Return a unit vector for each text. Texts of a like length go together, to save on padding."""
        order, parts = np.argsort([len(text) for text in texts], kind="stable"), []
        for start in range(0, len(texts), BATCH):
            batch = self._tokenizer.encode_batch([texts[index].strip() for index in order[start : start + BATCH]])
            ids, mask = (
                np.array([getattr(one, part) for one in batch], np.int64) for part in ("ids", "attention_mask")
            )
            parts.append(self._session.run(None, {"ids": ids, "mask": mask})[0])
        return np.concatenate(parts)[np.argsort(order)].astype(np.float32)


def folder_for(name: str) -> Path:
    """Return where a model's export belongs, which is beside the downloaded models. Data folders share it."""
    from huggingface_hub.constants import HF_HUB_CACHE

    files = sorted(Path(name).glob("*")) if Path(name).is_dir() else []
    identity = json.dumps([FORMAT, name, *(file.stat().st_mtime_ns for file in files)])
    digest = hashlib.sha256(identity.encode()).hexdigest()[:16]
    shipped = Path(sys.prefix) / "models" / digest  # the Windows installer brings the default model along
    return shipped if shipped.is_dir() else Path(HF_HUB_CACHE).parent / "assets" / "deskhand" / digest


def export(model: Any, folder: Path) -> None:
    """Export a SentenceTransformer with its pooling. The folder appears only if the export gives the same vectors."""
    import torch
    from tokenizers import Tokenizer

    class Whole(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, ids: Any, mask: Any) -> Any:
            vectors = self.model({"input_ids": ids, "attention_mask": mask})["sentence_embedding"]
            return torch.nn.functional.normalize(vectors, dim=1)

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, warnings.catch_warnings(action="ignore"):
        (draft := Path(scratch) / "export").mkdir()
        tokenizer = Tokenizer.from_str(model.tokenizer.backend_tokenizer.to_str())
        tokenizer.enable_truncation(model.max_seq_length)
        tokenizer.enable_padding(pad_id=model.tokenizer.pad_token_id, pad_token=model.tokenizer.pad_token)
        tokenizer.save(str(draft / "tokenizer.json"))
        sample = model.tokenizer(_PROBES[:2], padding=True, return_tensors="pt")
        torch.onnx.export(
            Whole().eval(),
            (sample["input_ids"], sample["attention_mask"]),
            str(draft / "model.onnx"),
            input_names=["ids", "mask"],
            dynamic_axes={name: {0: "texts", 1: "tokens"} for name in ("ids", "mask")},
            dynamo=False,
        )
        ours, theirs = ExportedModel(draft).encode(_PROBES), model.encode(_PROBES, normalize_embeddings=True)
        if (ours * theirs).sum(axis=1).min() < LEAST_AGREEMENT:
            raise ValueError("the export gives other vectors")
        shutil.rmtree(folder, ignore_errors=True)
        draft.replace(folder)
