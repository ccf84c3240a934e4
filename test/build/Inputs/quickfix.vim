compiler clfold
let entries = []
for options in ['--remarks', '-DBROKEN', '--no-such-thing']
  execute 'silent make! ' . options
  let entries += map(getqflist(), {_, e -> join([e.bufnr ? bufname(e.bufnr) : '', e.lnum, e.col, e.type, e.text], '|')})
endfor
call writefile(entries, 'quickfix.txt')
qall!
