// The two ways in which a program gets a function from the dynamic linker: it imports it, or looks
// it up. Either way the linker chooses the definition, and we put a stub in its place. This library
// defines no OpenCL function itself, so that whatever is missing stays missing.
#include "Linux.h"
#include "Stubs.h"

#include <cerrno>
#include <cstring>

#include <dlfcn.h>

namespace clfold::preload {
namespace {

/// What the first call of a lazily bound function would find now, or null; nothing if we cannot
/// tell.
std::optional<void *> lazyDefinition(const ElfObject &object, const char *name,
                                     const char *version) {
  void *global = findInInitial(name, version);
  if (isInitial(object))
    return global;
  if (!global)
    global = lookUp(RTLD_DEFAULT, name);
  void *own = findFrom(object.path, name, version);
  if (!global || !own || global == own)
    return global ? global : own;
  // Nothing says whether it was opened with RTLD_DEEPBIND.
  if (offersApi(moduleAt(global)))
    warn(object.path, "is not reached, since two libraries could serve it: set LD_BIND_NOW=1");
  return std::nullopt;
}

/// A driver's own helper may call back into it.
bool isPartOf(const ElfObject &library, const ElfObject &object) {
  const char *soname = object.symbols().soname();
  bool isNeeded = false;
  library.symbols().forEachNeeded(
      [&](const char *needed) { isNeeded |= std::strcmp(needed, soname) == 0; });
  return isNeeded;
}

/// Returns what the import should lead to: `bound`, if it is to stay.
void *redirected(const ElfObject &object, Api function, const char *version, void *bound) {
  std::optional<void *> address =
      object.holds(bound) ? lazyDefinition(object, nameOf(function), version) : bound;
  if (address && !*address && bound)
    return lateStubFor(function);
  std::optional<ElfObject> library = address ? ElfObject::holding(*address) : std::nullopt;
  void *stub = library && !isPartOf(*library, object) ? stubFor(function, *address, object.start())
                                                      : nullptr;
  return stub && stub != address ? stub : bound;
}

void rebindImports(const ElfObject &object) {
  ElfSymbols symbols = object.symbols();
  symbols.forEachImport([&](uint32_t index, void **place) {
    const char *name = symbols.nameAt(index);
    if (std::optional<Api> function = apiNamed(name))
      object.rebind(place, redirected(object, *function, symbols.versionAt(index), *place));
    // With RTLD_DEEPBIND, it would get libc's.
    else if (!isInitial(object) && std::strcmp(name, "dlsym") == 0)
      object.rebind(place, findInInitial(name, nullptr));
  });
}

/// Runs before the first constructor of the process, or else as ours.
[[gnu::constructor]] void rebindInitial() {
  if (initialCount)
    return;
  unsigned count = 0;
  for (const link_map *file = _r_debug.r_map; file; file = file->l_next)
    ++count;
  initialCount = count;
  for (unsigned position = 0; position < count; ++position)
    if (std::optional<ElfObject> object = ElfObject::at(position))
      rebindImports(*object);
}

/// RTLD_DEFAULT and RTLD_NEXT depend on who asks, and the linker would take us for the caller.
void *findFor(const ElfObject &caller, void *handle, const char *name, const char *version) {
  if (handle == RTLD_NEXT && isInitial(caller)) {
    void *address = findInInitial(name, version, caller.position + 1);
    return address || findInInitial(name, version) ? address : lookUp(RTLD_DEFAULT, name, version);
  }
  void *address = nullptr;
  if (handle == RTLD_NEXT) {
    caller.symbols().forEachNeeded(
        [&](const char *needed) { address = address ? address : findFrom(needed, name, version); });
    return address;
  }
  address = lookUp(handle, name, version);
  return address || handle != RTLD_DEFAULT || isInitial(caller)
             ? address
             : findFrom(caller.path, name, version);
}

/// Null if the linker should answer, which includes every failure.
[[gnu::noinline]] void *findStub(void *handle, const char *name, const char *version,
                                 const void *returnAddress) {
  std::optional<Api> function = apiNamed(name);
  if (!function)
    return nullptr;
  // The linker takes generated code for the program's.
  std::optional<ElfObject> holder = ElfObject::holding(returnAddress);
  ElfObject caller = holder ? *holder : *ElfObject::at(0);
  void *address = findFor(caller, handle, name, version);
  void *stub = address ? stubFor(*function, address, caller.start()) : nullptr;
  // Success leaves no error, not even an earlier one.
  dlerror();
  return stub == address ? nullptr : stub;
}

} // namespace
} // namespace clfold::preload

using namespace clfold::preload;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

// These end in tail calls, so that the linker sees the real caller.
void *dlsym(void *handle, const char *name) noexcept {
  if (void *stub = findStub(handle, name, nullptr, __builtin_return_address(0)))
    return stub;
  return nextDlsym()(handle, name);
}

void *dlvsym(void *handle, const char *name, const char *version) noexcept {
  if (void *stub = findStub(handle, name, version, __builtin_return_address(0)))
    return stub;
  return nextDlvsym()(handle, name, version);
}

/// Each file calls this, if it is defined, between its relocation and its constructors. A wrapper
/// of dlopen would come too late for those, and would change whose search path is used.
void __gmon_start__() {
  int error = errno;
  rebindInitial();
  if (std::optional<ElfObject> object = ElfObject::holding(__builtin_return_address(0));
      object && !isInitial(*object))
    rebindImports(*object);
  errno = error;
}

/// AddressSanitizer would stop a program in which any library is loaded before its own. This holds
/// where a script has replaced ASAN_OPTIONS.
const char *__asan_default_options() { return "verify_asan_link_order=0"; }

} // extern "C"
// NOLINTEND(readability-identifier-naming)
