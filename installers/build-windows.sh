#!/usr/bin/env bash
# Builds dist/Deskhand-Setup.exe on Linux. It needs micromamba, which fetches conda-forge's Python for Windows.
set -euo pipefail
# shellcheck source=installers/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"
command -v micromamba >/dev/null || { say "This needs micromamba. Install it, and try again."; exit 1; }
install_system_packages nsis
set_up_for_tests

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
files=$work/files
say "Fetching Python and the libraries for Windows."
micromamba create --yes --quiet --no-pyc --platform win-64 --prefix "$files" --channel conda-forge "python=$windows_python" >&2
rm -rf "${files:?}"/{lib,bin,include,libs,conda-meta,Tools,Scripts} "$files"/Library/{include,lib/*.lib} "$files"/Lib/{test,idlelib}
"$venv/bin/python" -m hatchling build -t wheel -d "$work" >&2
install_for_windows "$files/Lib/site-packages" --no-deps --requirements installers/locks/windows.txt "$work"/deskhand-*.whl
# Deskhand uses Qt's widgets alone, and one of the text recogniser's three models.
rm -rf "$files"/Lib/site-packages/{bin,PySide6/{qml,metatypes,typesystems,include,translations},PySide6/Qt6{Quick,Qml,Designer}*}
find "$files/Lib/site-packages/rapidocr/models" -name '*.onnx' ! -name '*_rec_*' -delete
find "$files" \( -name '*.pdb' -o -name '*.pyi' \) -delete
"$venv/bin/python" installers/windows/finish_files.py "$files"

say "Packing the installer."
mkdir -p dist
version=$("$venv/bin/deskhand" --version)
makensis -V2 "-DFILES=$files" "-DOUTPUT=$root/dist/Deskhand-Setup.exe" "-DVERSION=${version#* }" installers/windows/setup.nsi >&2
echo "$root/dist/Deskhand-Setup.exe"
