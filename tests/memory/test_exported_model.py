import subprocess
import sys

import numpy as np
import psutil

from deskhand_memory.search.exported_model import folder_for

TEXTS = [
    "",
    "Move Zoë to São Paulo",
    "東京の天気",
    "  Pay 1,200.50  ",
    "very " * 400,
    *(f"order {n}" for n in range(40)),
]
BY_PYTORCH = """
import sys, numpy
from sentence_transformers import SentenceTransformer
numpy.save(sys.argv[2], SentenceTransformer(sys.argv[1]).encode(sys.argv[3:], normalize_embeddings=True))
"""


def test_the_export_gives_the_vectors_of_sentence_transformers_without_loading_pytorch(embedder, tmp_path):
    vectors = embedder.embed(TEXTS)
    assert (folder_for(embedder.model) / "model.onnx").exists()
    assert not [one.path for one in psutil.Process(embedder._child.pid).memory_maps() if "libtorch" in one.path]
    subprocess.run([sys.executable, "-c", BY_PYTORCH, embedder.model, tmp_path / "vectors", *TEXTS], check=True)
    assert np.abs(vectors - np.load(tmp_path / "vectors.npy")).max() < 1e-4
