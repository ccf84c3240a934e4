# Types a line and a tab into an interactive Zsh, and prints the result. Usage: complete.zsh FOLDER LINE
zmodload zsh/zpty
zpty shell TERM=vt100 zsh -f -i
zpty -w shell "TMOUT=60; fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D; bindkey -e; print rea''dy"
zpty -r shell text '*ready*'
zpty -w shell "$2"$'\t\C-aprint -r -- completed:"" \C-e; exit'
zpty -r shell text '*completed: *'$'\n'
print -r -- ${text##*completed: }
zpty -d shell
