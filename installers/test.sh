#!/usr/bin/env bash
# Sets up all that the checks need, and runs them. Arguments go to pytest: installers/test.sh [-k NAME]
set -euo pipefail
# shellcheck source=installers/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

install_system_packages "${run_packages[@]}" \
  xdotool x11-xserver-utils dbus-x11 gnome-keyring dunst \
  mousepad adwaita-icon-theme fonts-dejavu-core trayer xterm
install_browser
# The back end for Windows and macOS runs under Xvfb too. Its libraries' own dependencies would break the X11 one.
set_up test "${root}[test]" pynput pyautogui pyscreeze pytweening pywinctl pymonctl pywinbox ewmhlib

export PATH=$venv/bin:$PATH
# The tests themselves stay on loopback, so the embedding model is fetched now.
DESKHAND_HOME=$(mktemp -d) && export DESKHAND_HOME
trap 'rm -r "$DESKHAND_HOME"' EXIT
deskhand recall "the model" >&2
ruff check .
ruff format --check .
mypy
lint-imports --no-cache
pytest --numprocesses 3 --dist worksteal "$@"
