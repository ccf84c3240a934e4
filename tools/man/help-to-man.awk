# Turns the output of --help into a manual page, so that the two cannot disagree.
# Variables: page, summary, version, and others (the pages to refer to).

function escape(text) {
  gsub(/\\/, "\\e", text)
  gsub(/-/, "\\-", text)
  return text ~ /^[.']/ ? "\\&" text : text
}

function trim(text) {
  sub(/^ +/, "", text)
  return text
}

# Each kind of line has a block of its own: "synopsis", "example", "option" or "text".
function enter(kind) {
  if (block == kind)
    return
  if (block == "example" || block == "synopsis")
    print (block == "example" ? ".fi\n.RE" : ".fi")
  if (!isUnderHeading && (kind == "text" || kind == "example"))
    print ".PP"
  if (kind == "example" || kind == "synopsis")
    print (kind == "example" ? ".RS\n.nf" : ".nf")
  block = kind
  isUnderHeading = 0
}

function heading(level, title) {
  enter("")
  print level " " escape(title)
  isUnderHeading = 1
}

{ lines[NR] = $0 }

END {
  print ".TH " toupper(page) " 1 \"\" \"clfold " version "\" \"User Commands\""
  print ".ad l\n.nh"
  heading(".SH", "NAME")
  print escape(page) " \\- " summary

  heading(".SH", "SYNOPSIS")
  for (first = 1; first < NR && lines[first] !~ /^Usage:/; first++)
    continue
  for (last = first; lines[last] ~ /^(Usage:| )/; last++) {
    line = lines[last]
    sub(/^Usage: ?/, "", line)
    sub(/^ +clfold/, "clfold", line)
    enter("synopsis")
    if (line != "")
      print escape(line)
  }

  heading(".SH", "DESCRIPTION")
  for (at = 1; at <= NR; at++) {
    if (at >= first && at < last)
      continue
    line = lines[at]
    if (line == "") {
      enter("")
    } else if (sub(/^Exit status: /, "", line)) {
      heading(".SH", "EXIT STATUS")
      enter("text")
      print escape(line)
    } else if (line ~ /^[A-Z].*:$/ && lines[at + 1] ~ /^  -/) {
      if (!hasOptions++)
        heading(".SH", "OPTIONS")
      heading(".SS", substr(line, 1, length(line) - 1))
    } else if (line ~ /^  -/) {
      enter("option")
      line = trim(line)
      gap = match(line, /  +[^- ]/) ? RSTART : length(line) + 1
      print ".TP\n\\fB" escape(substr(line, 1, gap - 1)) "\\fR"
      if (gap <= length(line))
        print escape(trim(substr(line, gap)))
    } else if (line ~ /^      [a-z]/ && block == "option" || line ~ /^    / && block == "example") {
      # A table of an option's values keeps its columns.
      enter("example")
      print escape(substr(line, 5))
    } else if (line ~ /^ / && (block == "option" || block == "text")) {
      print escape(trim(line))
    } else {
      enter(line ~ /^ / ? "example" : "text")
      sub(/^    /, "", line)
      print escape(line)
    }
  }

  heading(".SH", "SEE ALSO")
  count = split(others, pages, " ")
  for (at = 1; at <= count; at++)
    if (pages[at] != page)
      print ".BR " escape(pages[at]) " (1),"
  print "and the manual in share/doc/clfold."
}
