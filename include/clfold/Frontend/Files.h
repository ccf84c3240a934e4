// Reading the input and replacing the output. "-" names a standard stream.
#pragma once

#include "clfold/Frontend/Diagnostic.h"
#include "clfold/Frontend/SourceInput.h"
#include "clfold/Support/UsageError.h"

namespace clfold {

/// Both throw a Refusal that names the file and the cause.
std::string readInput(const std::string &path);
void replaceOutput(const std::string &path, const std::string &text);

SourceInput readSource(const std::string &path);

/// Throws a UsageError if writing `outputs` would replace one of `inputs`, or one another.
void checkNothingIsReplaced(const std::vector<std::string> &outputs,
                            const std::vector<std::string> &inputs);

/// Throws the Refusal that `replaceOutput` would, for work that is long enough to ask first.
void checkWritable(const std::string &path);

/// The one input file among the words that are no options. Throws a UsageError.
std::string onlyInput(const std::vector<std::string> &words);

/// Prints to standard error.
void report(const Diagnostics &diagnostics);

} // namespace clfold
