// The part of a generated header that launches.
#pragma once

#include "clfold/Host/Host.h"

#include "llvm/ADT/StringRef.h"

namespace clfold {

/// In `form`, each @ stands for the symbol, and each $ for the next part.
std::string fillForm(llvm::StringRef form, const std::string &symbol,
                     std::initializer_list<std::string> parts);

/// As an initialiser of C.
std::string braced(const Size &size);

/// Whether some kernel needs more than its sizes scaled, or has other sizes on some devices.
bool needsLauncher(const std::vector<HostVariant> &variants);

/// NAME_enqueue, and what it calls. Throws std::invalid_argument for variants whose kernels a host
/// could not tell apart.
std::string defineEnqueue(const std::vector<HostVariant> &variants, const std::string &symbol);

} // namespace clfold
