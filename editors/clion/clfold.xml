<toolSet name="clfold">
  <tool name="Check this kernel" description="Folds the file, and shows only the messages" showInMainMenu="true" showInEditor="true" showInProject="true" showInSearchPopup="false" disabled="false" useConsole="true" showConsoleOnStdOut="false" showConsoleOnStdErr="true" synchronizeAfterRun="false">
    <exec>
      <option name="COMMAND" value="clfold" />
      <option name="PARAMETERS" value="&quot;$FilePath$&quot; -o /dev/null" />
      <option name="WORKING_DIRECTORY" value="$FileDir$" />
    </exec>
    <filter>
      <option name="NAME" value="clfold" />
      <option name="DESCRIPTION" value="Links each message to its line" />
      <option name="REGEXP" value="$FILE_PATH$:$LINE$:$COLUMN$" />
    </filter>
  </tool>
  <tool name="Show the fold" description="Prints what folding would change" showInMainMenu="true" showInEditor="true" showInProject="true" showInSearchPopup="false" disabled="false" useConsole="true" showConsoleOnStdOut="true" showConsoleOnStdErr="true" synchronizeAfterRun="false">
    <exec>
      <option name="COMMAND" value="clfold" />
      <option name="PARAMETERS" value="&quot;$FilePath$&quot; --diff" />
      <option name="WORKING_DIRECTORY" value="$FileDir$" />
    </exec>
  </tool>
</toolSet>
