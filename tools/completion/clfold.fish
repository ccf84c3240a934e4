# Completion for fish. clfold knows its own words, and fish adds files.
function __clfold_offers
    set -l typed (commandline --current-process --tokenize --cut-at-cursor)
    set -l current (commandline --current-token --cut-at-cursor)
    command $typed[1] --complete $typed[2..] "$current" 2>/dev/null
end
complete --command clfold --arguments '(__clfold_offers)'
