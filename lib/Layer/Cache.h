// Records on disk, shared by the user's processes. Whatever goes wrong here costs only time.
#pragma once

#include "clfold/Support/Record.h"

namespace clfold::layer {

/// If not, it is no use to prepare an entry.
bool hasCache();

std::optional<Record> readCache(const std::string &key);
/// The same, but it makes no folder: most programs never need one.
std::optional<Record> peekCache(const std::string &key);
void writeCache(const std::string &key, const Record &value);

/// Nothing unless it is a regular file that can be read.
std::optional<std::string> readFile(const std::string &path);

} // namespace clfold::layer
