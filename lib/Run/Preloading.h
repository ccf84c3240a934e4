// Has the dynamic linker load our library into the program, for what a layer does not reach.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace clfold {

/// Adds the variables for that, which keep what the user has set.
void addPreload(std::map<std::string, std::string> &variables, const std::filesystem::path &folder);

} // namespace clfold
