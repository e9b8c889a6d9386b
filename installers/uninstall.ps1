# Removes what install.ps1 added. Your tasks stay, unless you add -DeleteData. It has not been run on Windows.
param([switch]$DeleteData)
$ErrorActionPreference = 'Stop'
$folder = Join-Path $env:LOCALAPPDATA 'Programs\Deskhand'
$python = Join-Path $folder 'Scripts\python.exe'
if (-not (Test-Path -LiteralPath $python)) { throw 'Deskhand is not installed for this user.' }

& $python (@('-P', '-m', 'deskhand.cli.installing', 'remove') + @(if ($DeleteData) { '--delete-data' }))
if ($LASTEXITCODE) { throw 'Nothing more was removed. Mend what it says above, and run this again.' }
Remove-Item -LiteralPath (Join-Path ([Environment]::GetFolderPath('Programs')) 'Deskhand.lnk') -ErrorAction SilentlyContinue
Remove-Item -Path 'HKCU:\Software\Microsoft\Windows\CurrentVersion\Uninstall\Deskhand' -ErrorAction SilentlyContinue
Remove-Item -LiteralPath $folder -Recurse -Force
