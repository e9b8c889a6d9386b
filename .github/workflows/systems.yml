# Runs the back ends' contract tests on real Windows and macOS, and the Windows installer on real Windows.
# It has never been run. macOS's hosted runners may need the three permissions to be granted first.
name: systems
on: [push, pull_request]
permissions:
  contents: read

jobs:
  contract:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install --no-deps --requirement installers/locks/first.txt .
      - run: python -m pip install pytest
      - run: python -m pytest --confcutdir tests/systems -rs tests/systems/test_contract.py
      # This teaches and replays in Edge or Chrome, with the tree and from pixels.
      - run: python -m pytest --confcutdir tests/systems -rs tests/systems/test_self_test.py

  build-installer:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: installers/build-windows.sh
      - uses: actions/upload-artifact@v4
        with:
          name: installer
          path: dist/Deskhand-Setup.exe

  installed:
    needs: build-installer
    runs-on: windows-latest
    env:
      DESKHAND_SETUP: ${{ github.workspace }}\dist\Deskhand-Setup.exe
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: installer
          path: dist
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install --no-deps --requirement installers/locks/first.txt .
      - run: python -m pip install pytest
      - run: Start-Process -Wait $env:DESKHAND_SETUP '/S', '/LOGIN'
      - run: python -m pytest --confcutdir tests/systems -rs tests/systems/test_installed_on_windows.py
