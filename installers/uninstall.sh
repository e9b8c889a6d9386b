#!/usr/bin/env bash
# Removes what install.sh added. Your tasks stay, unless you say: installers/uninstall.sh --delete-data
set -euo pipefail
uninstaller=${DESKHAND_VENV:-$HOME/.local/opt/deskhand}/bin/deskhand-uninstall
if [[ ! -x $uninstaller ]]; then
  echo "Deskhand is not installed for this user." >&2
  exit 1
fi
exec "$uninstaller" "$@"
