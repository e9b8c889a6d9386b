"""Tells whether the process that began a run is still alive."""

import os
import sys
from pathlib import Path

import psutil


def process_mark(pid: int = 0) -> str:
    """Identifies a running process, by default this one. The start time is included because pids are reused."""
    pid = pid or os.getpid()
    try:
        process = psutil.Process(pid)
        return "" if process.status() == psutil.STATUS_ZOMBIE else f"{pid}@{_start_of(process)}"
    except (psutil.Error, OSError):
        return ""


def _start_of(process: psutil.Process) -> str:
    if not sys.platform.startswith("linux"):
        return f"{process.create_time():.0f}"
    # Linux's start times move when the clock is set. The ticks since this boot, in the 22nd field, do not.
    ticks = Path(f"/proc/{process.pid}/stat").read_bytes().rpartition(b")")[2].split()[19].decode()
    return f"{ticks}-{Path('/proc/sys/kernel/random/boot_id').read_text()[:8]}"
