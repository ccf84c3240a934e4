// The directives that stop a build which takes another branch of a pinned conditional.
#pragma once

#include "clfold/Frontend/Preprocessed.h"

namespace clfold {

/// What goes behind the line that opens a branch: an #error, unless that branch was taken.
std::string pinAfter(const Preprocessed &source, const Directive &branch);

/// What goes in front of #endif, if a build could take no branch at all: an #else with an #error.
std::string pinBefore(const Preprocessed &source, const Directive &endif);

/// Lines that check a conditional whose own lines are gone, or stand elsewhere.
std::string pinAlone(const Preprocessed &source, uint32_t conditional);

/// Puts the directives `lines` in front of `text`, or behind its first token if that is a brace or
/// a semicolon. No macro can change those, and they belong to the signature before them.
std::string withDirectives(const std::string &text, const std::string &lines, bool startsLine);

} // namespace clfold
