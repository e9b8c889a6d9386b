"""installers/setup.sh on systems that it cannot be run on. Their programs are replaced by functions."""

import re
import subprocess
from pathlib import Path

import pytest

INSTALLERS = Path(__file__).parents[2] / "installers"


def sourced(script, venv):
    """macOS has bash 3.2, which no registry serves. A newer one can imitate most of it."""
    prelude = f"set -euo pipefail; unset BASHPID; DESKHAND_VENV={venv}; source {INSTALLERS}/setup.sh"
    return subprocess.run(["bash", "-O", "compat32", "-c", f"{prelude}; {script}"], capture_output=True, text=True)


def test_on_a_mac_the_later_parts_are_installed_with_pytorch(tmp_path):
    (tmp_path / "bin").mkdir()
    (python := tmp_path / "bin/python").write_text('#!/bin/sh\n[ "$1" != -c ]\n')
    python.chmod(0o755)
    done = sourced('OSTYPE=darwin24; pip_install() { echo "$*"; }; install_later', tmp_path)
    assert (done.returncode, done.stdout.split()[0]) == (0, "torch==2.13.0"), done.stderr


@pytest.mark.parametrize(
    ("system", "machine", "version", "is_served"),
    [
        ("Darwin", "arm64", "15.3", True),
        ("Darwin", "arm64", "14.7", False),
        ("Darwin", "x86_64", "15.3", False),
        ("Linux", "aarch64", "glibc 2.36", True),
        ("Linux", "x86_64", "glibc 2.17", False),
        ("Linux", "armv7l", "glibc 2.36", False),
    ],
)
def test_a_system_that_the_locks_do_not_serve_is_told_so(tmp_path, system, machine, version, is_served):
    told = f'uname() {{ [[ $1 == -s ]] && echo {system} || echo {machine}; }}; sw_vers() {{ echo "{version}"; }}'
    done = sourced(f'{told}; getconf() {{ echo "{version}"; }}; check_system', tmp_path)
    assert (done.returncode == 0, "Deskhand needs" in done.stderr) == (is_served, not is_served)


@pytest.mark.parametrize("name", ["setup.sh", "install.sh", "run.sh", "uninstall.sh"])
def test_the_scripts_for_a_mac_use_nothing_that_came_with_bash_4(name):
    newer = r"\$\{?(BASHPID|EPOCH)|mapfile|readarray|coproc|declare -[Ang]|local -[An]|wait -n"
    newer += r"|\$\{\w+(,,|\^\^|@)|\|&|&>>|;;&"
    assert re.findall(newer, (INSTALLERS / name).read_text()) == []
