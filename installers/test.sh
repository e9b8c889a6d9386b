#!/usr/bin/env bash
# Sets up all that the checks need, and runs them: installers/test.sh [--quick] [pytest's arguments]
# With --quick, the tests marked slow are left out: they start a screen, a process or a model, or read many pictures.
set -euo pipefail
# shellcheck source=installers/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

quick=false
if [[ ${1:-} == --quick ]]; then
  quick=true
  set -- -m "not slow" "${@:2}"
fi

# Debian has no Temporal. Without it the fleet's test is skipped, and says so.
install_temporal() {
  [[ -x $venv/temporal/bin/temporal ]] || command -v temporal >/dev/null || ! command -v micromamba >/dev/null ||
    micromamba create --yes --quiet --prefix "$venv/temporal" --channel conda-forge temporalio-cli >&2
}

install_system_packages "${run_packages[@]}" \
  xdotool x11-xserver-utils dbus-x11 gnome-keyring dunst \
  libreoffice-calc libreoffice-writer libreoffice-gtk3 mousepad gnome-text-editor adwaita-icon-theme fonts-dejavu-core trayer xterm shellcheck desktop-file-utils node-typescript \
  dovecot-imapd espeak-ng pulseaudio pulseaudio-utils libasound2-plugins
install_browser
# Ubuntu has Firefox only as a snap. Without it, the page is tested in Chromium alone.
grep -qs ubuntu /etc/os-release || install_system_packages firefox-esr
install_temporal &
set_up_for_tests
wait $!

export PATH=$venv/bin:$PATH:$venv/temporal/bin
DESKHAND_HOME=$(mktemp -d) && export DESKHAND_HOME
trap 'rm -r "$DESKHAND_HOME"' EXIT
# The tests themselves stay on loopback, so the models for meaning, for speech and to train are fetched now.
fetch_models() {
  python tools/lock.py --check
  deskhand recall "the model"
  python -m deskhand.service.speech.whisper_child openai/whisper-base.en </dev/null | tail -1
  HF_HUB_DISABLE_TELEMETRY=1 python -m deskhand.agent.models.chat_model HuggingFaceTB/SmolLM2-135M-Instruct </dev/null
}
{ $quick || fetch_models; } >&2 &
ruff check .
ruff format --check .
shellcheck --external-sources installers/*.sh .ci/run
mypy
mkdir -p dist && python tools/page_types.py >dist/api.d.ts
tsc --project tools/page_tsconfig.json
lint-imports --no-cache
wait $!
# More workers would starve the applications that the tests drive. In a container, "auto" counts the host's cores.
pytest --numprocesses 2 --dist worksteal -rs "$@"
