; Deskhand's installer for one user. installers/build-windows.sh passes FILES, OUTPUT and VERSION.
; /S installs silently, and /LOGIN then also starts Deskhand at log-in. The uninstaller takes /S and /DELETEDATA.
Target amd64-unicode
SetCompressor zlib
RequestExecutionLevel user
ManifestDPIAware true
!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Deskhand"
!define INSTALLING '"$INSTDIR\python.exe" -P -m deskhand.cli.installing'
Name "Deskhand"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Deskhand"

!define MUI_ICON "${FILES}/deskhand.ico"
!define MUI_UNICON "${FILES}/deskhand.ico"
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_FINISHPAGE_RUN "$INSTDIR\pythonw.exe"
!define MUI_FINISHPAGE_RUN_PARAMETERS "-P -m deskhand"
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_COMPONENTS
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Only a folder with the installer's mark is ever removed.
!macro RemoveProgram
  ${If} ${FileExists} "$INSTDIR\installed-by-deskhand"
    RMDir /r "$INSTDIR"
  ${EndIf}
!macroend

!macro Call WORDS
  nsExec::ExecToLog '${INSTALLING} ${WORDS}'
  Pop $0
  ${If} $0 != 0
    SetErrorLevel 1
    Abort "That did not work. The details above say why."
  ${EndIf}
!macroend

Section "Deskhand"
  SectionIn RO
  ${If} ${FileExists} "$INSTDIR\python.exe"
    nsExec::ExecToLog '${INSTALLING} quit'
    Pop $0
  ${EndIf}
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FILES}/*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  SetOutPath "$PROFILE"
  CreateShortcut "$SMPROGRAMS\Deskhand.lnk" "$INSTDIR\pythonw.exe" "-P -m deskhand" "$INSTDIR\deskhand.ico"
  WriteRegStr HKCU "${ENTRY}" DisplayName "Deskhand"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\deskhand.ico"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
  !insertmacro Call "add"
SectionEnd

Section "Start when I log in, so that schedules run" AT_LOGIN
  !insertmacro Call "add --start-at-login"
SectionEnd

Function .onInit
  ${GetOptions} $CMDLINE "/LOGIN" $0
  ${If} ${Errors}
  ${AndIf} ${Silent}
    !insertmacro UnselectSection ${AT_LOGIN}
  ${EndIf}
FunctionEnd

Section /o "un.Also delete my tasks, history and passwords" DELETE_DATA
  !insertmacro Call "remove --delete-data"
SectionEnd

Section "un.Deskhand"
  SectionIn RO
  !insertmacro Call "remove"
  Delete "$SMPROGRAMS\Deskhand.lnk"
  DeleteRegKey HKCU "${ENTRY}"
  !insertmacro RemoveProgram
SectionEnd

Function un.onInit
  ${GetOptions} $CMDLINE "/DELETEDATA" $0
  ${IfNot} ${Errors}
    !insertmacro SelectSection ${DELETE_DATA}
  ${EndIf}
FunctionEnd
