// OpenCL's functions, by number.
#pragma once

#include "clfold/Layer/Functions.h"

#include <optional>

namespace clfold::preload {

#define CLFOLD_ENUMERATOR(name) name,
enum class Api : unsigned { CLFOLD_FOR_EACH_FUNCTION(CLFOLD_ENUMERATOR) Count };
#undef CLFOLD_ENUMERATOR

inline constexpr auto apiCount = static_cast<unsigned>(Api::Count);

const char *nameOf(Api function);

/// Calls no library for a name of another form, since sanitizers look names up as they start.
std::optional<Api> apiNamed(const char *name);

} // namespace clfold::preload
