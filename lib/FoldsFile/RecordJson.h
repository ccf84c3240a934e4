// Records as JSON that people can read, and back without the loss of a byte.
#pragma once

#include "clfold/Support/Json.h"
#include "clfold/Support/JsonValue.h"
#include "clfold/Support/Record.h"

namespace clfold {

/// A name that occurs several times has an array, and a Record inside is an object. Text that is
/// not UTF-8 is {"latin1": TEXT}, with a character for each byte.
Json jsonOf(const Record &record);

/// Throws a LaunchError.
Record recordOf(const JsonValue &object);

} // namespace clfold
