#!/usr/bin/env bash
# Sets Deskhand up if need be, and runs it: installers/run.sh [ARGS]. Without arguments it opens the workspace.
set -euo pipefail
# shellcheck source=installers/setup.sh
source "$(dirname "$0")/setup.sh"

install_system_packages "${run_packages[@]}"
install_browser
set_up_for_running
exec "$venv/bin/deskhand" "$@"
