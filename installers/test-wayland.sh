#!/usr/bin/env bash
# Replays a task on GNOME's compositor, run headless, through its real portals: test-wayland.sh [pytest's arguments]
set -euo pipefail
# shellcheck source=installers/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"
install_system_packages "${run_packages[@]}" "${wayland_packages[@]}" xdotool \
  mutter libgl1-mesa-dri pipewire wireplumber xdg-desktop-portal xdg-desktop-portal-gnome
install_browser
set_up_for_tests
PATH=$venv/bin:$PATH pytest -rs tests/desktop/test_wayland.py "$@"
