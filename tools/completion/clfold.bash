# shellcheck shell=bash
# Completion for Bash. clfold knows its own words; where it offers none, Bash offers files.
_clfold() {
  local word typed=()
  # Bash splits --option=value into three words.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
    [[ $word == = ]] || typed+=("$word")
  done
  [[ ${COMP_WORDS[COMP_CWORD]} != = ]] || typed+=("")
  mapfile -t COMPREPLY < <("${COMP_WORDS[0]}" --complete "${typed[@]}" 2>/dev/null)
  # The first word is a subcommand or a file.
  if ((COMP_CWORD == 1 && ${#COMPREPLY[@]})); then
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "${COMP_WORDS[1]}")
  fi
}
complete -o default -F _clfold clfold
