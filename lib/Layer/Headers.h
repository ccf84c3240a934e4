// A glance at the headers that a build can read, so that one which is gone later is missed.
#pragma once

#include <string>
#include <vector>

namespace clfold::layer {

/// The files that the #include lines of `text`, and of those files, could name in `folder` or in an
/// -I folder of `options`. Names that macros make are not followed.
std::vector<std::string> findHeaders(const std::string &text, const std::string &options,
                                     const std::string &folder);

} // namespace clfold::layer
