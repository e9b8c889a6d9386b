#!/usr/bin/env bash
# Installs Deskhand for this user, on Linux or macOS: installers/install.sh [--start-at-login]
# Run it again to upgrade. It has not been run on macOS.
set -euo pipefail
if (($# > 1)) || [[ ${1:---start-at-login} != --start-at-login ]]; then
  echo "Usage: installers/install.sh [--start-at-login]" >&2
  exit 2
fi
DESKHAND_VENV=${DESKHAND_VENV:-$HOME/.local/opt/deskhand}
# shellcheck source=installers/setup.sh
source "$(dirname "$0")/setup.sh"

check_system
install_system_packages "${run_packages[@]}"
install_browser
# The old version's service would go on with files that are no longer its own.
[[ ! -x $venv/bin/deskhand ]] || "$venv/bin/deskhand" serve --stop >/dev/null || true
install_first "$root"
"$venv/bin/python" -P -m deskhand.cli.installing add "$@"
say "You can teach it now. Meanwhile I fetch what it needs to understand other words, which takes a few minutes."
install_later
