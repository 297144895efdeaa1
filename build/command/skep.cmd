@echo off
rem The `skep` command of a packaged app. It needs no Node on the system.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Skep.exe" "%~dp0..\app\bin\skep.js" %*
exit /b %ERRORLEVEL%
