# Installs Deskhand for this user on Windows. Run it again to upgrade. It has not been run on Windows.
#   powershell -ExecutionPolicy Bypass -File installers\install.ps1 [-StartAtLogin]
param([switch]$StartAtLogin)
$ErrorActionPreference = 'Stop'
$root = Split-Path -Parent $PSScriptRoot
$folder = Join-Path $env:LOCALAPPDATA 'Programs\Deskhand'
$python = Join-Path $folder 'Scripts\python.exe'

function Invoke-Checked([string]$Program, [string[]]$Words) {
    & $Program @Words
    if ($LASTEXITCODE) { throw "$Program $Words failed. Mend what it says above, and run this again." }
}

if (Test-Path -LiteralPath $python) {
    & $python -P -m deskhand serve --stop | Out-Null
} else {
    $found = 'py', 'python' | Where-Object { Get-Command $_ -ErrorAction SilentlyContinue } | Where-Object {
        & $_ -c 'import sys; sys.exit(sys.version_info < (3, 11))' | Out-Null
        $LASTEXITCODE -eq 0
    } | Select-Object -First 1
    if (-not $found) { throw 'Deskhand needs Python 3.11 or newer. Install it from python.org, and run this again.' }
    Invoke-Checked $found @('-m', 'venv', $folder)
}
Write-Output "Installing Deskhand in $folder. This takes a few minutes."
Invoke-Checked $python @('-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', $root)
Invoke-Checked $python (@('-P', '-m', 'deskhand.cli.installing', 'add') + @(if ($StartAtLogin) { '--start-at-login' }))
Copy-Item -LiteralPath (Join-Path $PSScriptRoot 'uninstall.ps1') -Destination $folder

$shortcut = (New-Object -ComObject WScript.Shell).CreateShortcut((Join-Path ([Environment]::GetFolderPath('Programs')) 'Deskhand.lnk'))
$shortcut.TargetPath = Join-Path $folder 'Scripts\pythonw.exe'
$shortcut.Arguments = '-P -m deskhand'
$shortcut.IconLocation = Join-Path $folder 'deskhand.ico'
$shortcut.Save()

$entry = 'HKCU:\Software\Microsoft\Windows\CurrentVersion\Uninstall\Deskhand'
New-Item -Path $entry -Force | Out-Null
Set-ItemProperty -Path $entry -Name DisplayName -Value 'Deskhand'
Set-ItemProperty -Path $entry -Name DisplayIcon -Value (Join-Path $folder 'deskhand.ico')
Set-ItemProperty -Path $entry -Name UninstallString -Value "powershell -ExecutionPolicy Bypass -File `"$folder\uninstall.ps1`""
Write-Output "Deskhand is in the Start menu. The command is $folder\Scripts\deskhand.exe"
