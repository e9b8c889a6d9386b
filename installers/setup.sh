# shellcheck shell=bash
# Shared by the scripts beside it: brings the system and the virtual environment up to date, and is quick when they are.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=${DESKHAND_VENV:-$root/.venv}
export ORT_DISABLE_TELEMETRY=1

# Standard output belongs to the command that is run afterwards.
say() { echo "$*" >&2; }

install_system_packages() {
  command -v dpkg-query >/dev/null || return 0
  local package missing=() elevate=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing these system packages with apt-get: ${missing[*]}"
  if ((EUID)); then
    say "That needs administrator rights, so sudo may ask for your password."
    elevate=(sudo)
  fi
  "${elevate[@]}" apt-get update -qq >&2
  "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Ubuntu has Chromium only as a snap, under another name.
install_browser() {
  command -v chromium chromium-browser google-chrome >/dev/null && return
  if grep -qs '^ID=ubuntu' /etc/os-release; then install_system_packages chromium-browser; else install_system_packages chromium; fi
}

find_python() {
  local python
  for python in python3 python3.13 python3.12 python3.11; do
    if "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$python"
      return
    fi
  done
  return 1
}

make_venv() {
  local python
  if ! python=$(find_python); then
    install_system_packages python3 python3-venv
    # Ubuntu 22.04 comes with 3.10, but has packages of 3.11.
    python=$(find_python) || { install_system_packages python3.11 python3.11-venv && python=$(find_python); } || {
      say "Deskhand needs Python 3.11 or newer, with its venv module. Install that, and try again."
      exit 1
    }
  fi
  "$python" -m venv "$venv"
}

pip_install() { "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile "$@" >&2; }

# On all cores, where pip uses one. Some packages ship files that are not meant to compile.
compile_all() { "$venv/bin/python" -W ignore -m compileall -qq -j 0 -x '/(tests|_inductor)/|/transformers/models/' "$venv/lib" "$@" || true; }

# On Linux, PyPI's torch is a CUDA build of several GB.
install_torch() {
  "$venv/bin/python" -c 'import importlib.util as u, sys; sys.exit(not u.find_spec("torch"))' && return
  [[ $OSTYPE == linux* ]] || return 0
  say "Installing the CPU build of torch."
  pip_install --retries 0 --timeout 15 --index-url https://download.pytorch.org/whl/cpu 'torch==2.13.0' 2>/dev/null ||
    pip_install 'torch==2.13.0'
}

# set_up NAME REQUIREMENT [PACKAGES WITHOUT THEIR DEPENDENCIES...]
set_up() {
  local stamp=$venv/.ready-$1 requirement=$2 state
  shift 2
  state=$(echo "$root $*" | cat - "$root/pyproject.toml" "${BASH_SOURCE[0]}" | cksum)
  [[ -x $venv/bin/deskhand && $(cat "$stamp" 2>/dev/null) == "$state" ]] && return
  say "Setting up Deskhand in $venv. This takes a few minutes, once."
  "$venv/bin/python" -m pip --version >/dev/null 2>&1 || make_venv
  install_torch
  pip_install --editable "$requirement"
  (($# == 0)) || pip_install --no-deps "$@"
  compile_all "$root/app" "$root/memory" "$root/resources"
  echo "$state" >"$stamp"
}

# shellcheck disable=SC2034  # the other scripts use it
run_packages=(libxcb1 libxcb-randr0 libxcb-render0 libxcb-shm0 libxcb-xfixes0 libxkbcommon-x11-0 libx11-data xdg-utils
  xvfb openbox dbus xclip xkb-data x11-xkb-utils fonts-liberation libnotify-bin at-spi2-core
  libegl1 libgl1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0)
