" After `:compiler clfold`, `:make` puts clfold's messages about the current file in the quickfix list.
if exists("current_compiler")
  finish
endif
let current_compiler = "clfold"

let s:cpo = &cpo
set cpo&vim

CompilerSet makeprg=clfold\ -o\ /dev/null\ $*\ --\ %:S
CompilerSet errorformat=
      \%f:%l:%c:\ %trror:\ %m,
      \%f:%l:%c:\ %tarning:\ %m,
      \%f:%l:%c:\ %tote:\ %m,
      \%I%f:%l:%c:\ remark:\ %m,
      \clfold:\ %trror:\ %m,
      \clfold:\ %tarning:\ %m,
      \%f:\ %trror:\ %m,
      \%f:\ %tarning:\ %m,
      \%-G%.%#

let &cpo = s:cpo
unlet s:cpo
