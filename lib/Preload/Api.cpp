#include "Api.h"

#include <array>
#include <cstring>

namespace clfold::preload {
namespace {

#define CLFOLD_NAME(name) #name,
constexpr std::array<const char *, apiCount> names{CLFOLD_FOR_EACH_FUNCTION(CLFOLD_NAME)};
#undef CLFOLD_NAME

} // namespace

const char *nameOf(Api function) { return names[static_cast<unsigned>(function)]; }

std::optional<Api> apiNamed(const char *name) {
  if (name[0] != 'c' || name[1] != 'l' || name[2] < 'A' || name[2] > 'Z')
    return std::nullopt;
  for (unsigned number = 0; number < apiCount; ++number)
    if (std::strcmp(names[number], name) == 0)
      return static_cast<Api>(number);
  return std::nullopt;
}

} // namespace clfold::preload
