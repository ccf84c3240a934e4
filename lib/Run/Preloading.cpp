#include "Preloading.h"

#include "clfold/Layer/Environment.h"

#include <algorithm>
#include <sstream>

namespace clfold {
namespace {

std::string inherited(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

/// For lists with colons. A run inside a run adds nothing.
std::string withEntry(const std::string &list, const std::string &entry) {
  if ((":" + list + ":").find(":" + entry + ":") != std::string::npos)
    return list;
  return list.empty() ? entry : list + ":" + entry;
}

} // namespace

void addPreload(std::map<std::string, std::string> &variables,
                const std::filesystem::path &folder) {
  std::string preloads = (folder / environment::preloadFile).string();
  if (!std::filesystem::exists(preloads))
    throw std::runtime_error("'" + preloads + "' is missing");
  // Spaces part LD_PRELOAD too, and nothing escapes them.
  if (preloads.find(' ') != std::string::npos) {
    preloads = environment::preloadFile;
    variables["LD_LIBRARY_PATH"] = withEntry(inherited("LD_LIBRARY_PATH"), folder.string());
  }
  // Ours comes first, since another library's dlsym may go straight to libc's.
  std::string list = inherited("LD_PRELOAD");
  std::ranges::replace(list, ':', ' ');
  std::istringstream others(list);
  for (std::string other; others >> other;)
    if (!other.ends_with(environment::preloadFile))
      preloads += ":" + other;
  variables["LD_PRELOAD"] = preloads;
  // AddressSanitizer's runtime would insist on coming first, though we hide nothing of it.
  variables["ASAN_OPTIONS"] = withEntry(inherited("ASAN_OPTIONS"), "verify_asan_link_order=0");
}

} // namespace clfold
