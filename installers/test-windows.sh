#!/usr/bin/env bash
# Builds the Windows installer, installs it under Wine, and runs tests/systems there: test-windows.sh [pytest's arguments]
# With DESKHAND_SETUP, it tests that installer and builds none.
set -euo pipefail
# shellcheck source=installers/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"
install_system_packages wine wine64 xvfb fonts-liberation fonts-wine binutils-mingw-w64-x86-64
set_up_for_tests
setup=${DESKHAND_SETUP:-$(installers/build-windows.sh)}

work=$(mktemp -d)
unset DESKHAND_HOME # the tests must use Wine's own data folder
export WINEPREFIX=$work/wine WINEDEBUG=-all LANG=C.UTF-8
# Wine's own C library lacks what NumPy needs, so it takes the one beside Python. The others would open dialogs.
export WINEDLLOVERRIDES="ucrtbase=n,b;winedbg.exe=;wbemprox=;mscoree=;mshtml=;winemenubuilder.exe="
Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 1280x800x24 3>"$work/display" 2>/dev/null &
screen=$!
trap 'wineserver --kill || true; kill "$screen"; rm -rf "$work"' EXIT
until [[ -s $work/display ]]; do sleep 0.1; done
DISPLAY=:$(cat "$work/display") && export DISPLAY

say "Setting up Wine."
wineboot --init
wine winecfg /v win10
# In a desktop of its own, Wine draws and stacks the windows as Windows does.
wine reg add 'HKCU\Software\Wine\Explorer' /v Desktop /d Default /f >/dev/null
wine reg add 'HKCU\Software\Wine\Explorer\Desktops' /v Default /d 1280x800 /f >/dev/null
# Libraries written in Rust get their random numbers from a part of Windows 10 that Wine 8 lacks. This stands in for it.
printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$work/random.def"
x86_64-w64-mingw32-ld --shared --entry 0 -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" "$work/random.def"
wineserver --wait
say "Installing $setup."
wine "$setup" /S /LOGIN
# The tests run on a copy of the installed Python, because they upgrade and remove the installed one.
cp -a "$WINEPREFIX"/drive_c/users/*/AppData/Local/Programs/Deskhand "$work/tester"
rm "$work"/tester/*._pth # so that it finds pytest
install_for_windows "$work/pytest" pytest
# Python for Windows needs pipes or a console for its standard streams.
status=0
: | PYTHONPATH=$(winepath --windows "$work/pytest") DESKHAND_SETUP=$(winepath --windows "$setup") \
  wine "$work/tester/python.exe" -m pytest -p no:cacheprovider --confcutdir tests/systems -rs tests/systems "$@" \
  > >(cat) 2>&1 || status=$?
wineserver --kill || true # a program that a failed test left open would hold the pipe
sleep 1
exit "$status"
