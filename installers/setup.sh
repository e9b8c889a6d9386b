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

# Ubuntu has Chromium only as a snap, which cannot run on the assistant's desktop. There, Google's Chrome is fetched.
install_browser() {
  local browser folder elevate=()
  for browser in chromium google-chrome google-chrome-stable chromium-browser chrome microsoft-edge brave-browser; do
    browser=$(command -v "$browser") || continue
    [[ $(readlink -f "$browser") == */snap ]] || head -c 4096 "$browser" | grep -qa /snap/bin/ || return 0
  done
  grep -qsE '^ID(_LIKE)?=.*ubuntu' /etc/os-release || { install_system_packages chromium; return; }
  if [[ $(dpkg --print-architecture) != amd64 ]] || ! read -rp "Web tasks need a browser that is no snap. Install Google Chrome? [Y/n] " browser || [[ $browser == [nN]* ]]; then
    say "Without Chrome or Chromium, the assistant's desktop has no browser."
    return
  fi
  install_system_packages curl ca-certificates
  ((EUID)) && elevate=(sudo)
  folder=$(mktemp -d)
  curl --fail --location --progress-bar --output "$folder/chrome.deb" https://dl.google.com/linux/direct/google-chrome-stable_current_amd64.deb
  "${elevate[@]}" apt-get install -y -qq "$folder/chrome.deb" >&2
  rm -r "$folder"
}

find_python() {
  local python
  for python in python3 python3.14 python3.13 python3.12 python3.11; do
    if "$python" -c 'import ensurepip, sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null; then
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
      say "Deskhand needs Python 3.11 to 3.14, with its venv module. Install that, and try again."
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
  [[ $OSTYPE == linux* ]] || { pip_install 'torch==2.13.0'; return; }
  say "Installing the CPU build of torch."
  pip_install --retries 0 --timeout 15 --index-url https://download.pytorch.org/whl/cpu 'torch==2.13.0' 2>/dev/null ||
    pip_install 'torch==2.13.0'
}

locks=$root/installers/locks

is_ready() { [[ $(cat "$venv/.ready-$1" 2>/dev/null) == "$(state)" ]]; }
state() { echo "$root" | cat - "$root/pyproject.toml" "$locks"/*.txt "${BASH_SOURCE[0]}" | cksum; }

# The versions in the locks have no builds for other systems. tools/lock.py --check proves that they serve these.
check_system() {
  local system machine version
  system=$(uname -s) machine=$(uname -m)
  if [[ $system == Darwin ]]; then
    version=$(sw_vers -productVersion)
    [[ $machine == arm64 ]] && ((${version%%.*} >= 15)) && return
    say "Deskhand needs a Mac with Apple silicon and macOS 15 or later. This one is $machine, with macOS $version."
  else
    version=$(getconf GNU_LIBC_VERSION 2>/dev/null) || version="no glibc"
    [[ $machine == x86_64 || $machine == aarch64 ]] && [[ $version == "glibc 2."* ]] && ((${version##*.} >= 35)) && return
    say "Deskhand needs a 64-bit Linux with glibc 2.35 or later, such as Debian 12. This one is $machine, with $version."
  fi
  say "On another computer you can run it as a server, and use it from here in a browser: see docs/servers.md."
  exit 1
}

# Installs what teaching, replaying and the window need. Its arguments tell pip how to install Deskhand itself.
install_first() {
  check_system
  say "Setting up Deskhand in $venv."
  "$venv/bin/python" -m pip --version >/dev/null 2>&1 || make_venv
  pip_install --no-deps --requirement "$locks/first.txt"
  pip_install --no-deps "$@"
}

# Installs the rest: PyTorch, the embedding model and the clients for language models. The window shows its progress,
# which is a line in the file "fetching" with this process's id, the parts that are done, and how many there are.
install_later() {
  local note=$venv/fetching process
  process=$(exec sh -c 'echo $PPID') # macOS has bash 3.2, which lacks BASHPID
  echo "$process 0 4" >"$note"
  install_torch
  echo "$process 1 4" >"$note"
  pip_install --no-deps --requirement "$locks/later.txt"
  echo "$process 2 4" >"$note"
  compile_all
  echo "$process 3 4" >"$note"
  "$venv/bin/python" -P -m deskhand_memory.search.embedding_child sentence-transformers/all-MiniLM-L6-v2 </dev/null >/dev/null
  rm "$note"
}

set_up_for_running() {
  is_ready test && return
  is_ready first || { install_first --editable "$root" && state >"$venv/.ready-first"; }
  is_ready later && return
  kill -0 "$(cut -d' ' -f1 "$venv/fetching" 2>/dev/null)" 2>/dev/null && return
  say "The rest is fetched in the background, with its log in $venv/fetching.log."
  set -m # Ctrl+C on the command must not end it
  (install_later; state >"$venv/.ready-later") </dev/null >"$venv/fetching.log" 2>&1 &
  set +m
}

set_up_for_tests() {
  is_ready test && return
  say "Setting up Deskhand in $venv. This takes a few minutes, once."
  "$venv/bin/python" -m pip --version >/dev/null 2>&1 || make_venv
  install_torch
  pip_install --constraint "$locks/first.txt" --constraint "$locks/later.txt" --editable "${root}[test,fleet,train]"
  # The part of the back ends for Windows and macOS that they share runs under Xvfb too. pynput's own dependencies would
  # need a compiler there.
  pip_install --no-deps pynput
  compile_all "$root/app" "$root/memory" "$root/resources"
  state >"$venv/.ready-test"
}

windows_python=3.13

# install_for_windows FOLDER [uv's arguments]
install_for_windows() {
  "$venv/bin/uv" pip install --quiet --link-mode copy --python-platform windows --python-version "$windows_python" --target "$@" >&2
}

# shellcheck disable=SC2034  # the other scripts use it
wayland_packages=(gstreamer1.0-tools gstreamer1.0-pipewire gstreamer1.0-plugins-base)
# shellcheck disable=SC2034  # the other scripts use it
run_packages=(libxcb1 libxcb-randr0 libxcb-render0 libxcb-shm0 libxcb-xfixes0 libxkbcommon-x11-0 libx11-data xdg-utils
  xvfb openbox dbus xclip xkb-data x11-xkb-utils fonts-liberation libnotify-bin at-spi2-core libportaudio2
  libegl1 libgl1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0)
[[ ${XDG_SESSION_TYPE:-} != wayland ]] || run_packages+=("${wayland_packages[@]}")
