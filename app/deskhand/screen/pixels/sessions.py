"""Loads a small network with ONNX Runtime, so that it leaves room for the application that is being worked in."""

import os
from pathlib import Path
from typing import Any

LOG_ERRORS_ONLY = 3
# A second thread reads a line 1.5 times as fast; more gain little on networks this small.
THREADS = 2


def session_of(file: Path, keeps_memory: bool = False) -> Any:
    """Memory that is kept only grows, which suits no network whose inputs differ widely in size."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # this has an effect only if it is set before the import
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # the application needs the cores too
    options.enable_cpu_mem_arena = keeps_memory
    options.enable_mem_pattern = False  # it would reserve a block for each size
    options.log_severity_level = LOG_ERRORS_ONLY
    return onnxruntime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])
