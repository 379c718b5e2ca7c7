; Anno.exe: starts the Python beside it, with no console, and passes its arguments on.
Target amd64-unicode
Name "Anno"
Caption "Anno"
OutFile "${OUTPUT}"
Icon "${WORK}/anno.ico"
RequestExecutionLevel user
SilentInstall silent
!include FileFunc.nsh

Section
  ${GetParameters} $0
  ClearErrors
  Exec '"$EXEDIR\python\pythonw.exe" -m anno.desktop $0'
  IfErrors 0 +3
    MessageBox MB_ICONSTOP "Anno could not start, since $EXEDIR\python is missing or blocked.$\n$\nIf Anno came as a zip, extract all of it first. If not, install it again."
    SetErrorLevel 1
SectionEnd
