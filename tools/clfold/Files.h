// Reading the input and replacing the output. "-" names a standard stream.
#pragma once

#include <string>

namespace clfold {

/// Both throw a Refusal that names the file and the cause.
std::string readInput(const std::string &path);
void replaceOutput(const std::string &path, const std::string &text);

} // namespace clfold
