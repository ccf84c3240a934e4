// A glance at the headers that a build can read, so that one which is gone later is missed.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace clfold::layer {

/// The files that the #include lines of `text`, and of those files, could name in `folder` or in an
/// -I folder of `options`. Names that macros make are not followed. Each text is under the path
/// that leads to it from `folder`.
std::map<std::string, std::string> readHeaders(const std::string &text, const std::string &options,
                                               const std::string &folder);

/// The same files, each as a word that tells it from any that takes its place.
std::vector<std::string> findHeaders(const std::string &text, const std::string &options,
                                     const std::string &folder);

std::string pathOfHeader(const std::string &header);

/// The text of one of those; empty if it is gone.
std::string readHeader(const std::string &header);

/// The path of one of those that is gone, or is another file now; empty if there is none.
std::string findReplacedHeader(const std::vector<std::string> &headers);

} // namespace clfold::layer
