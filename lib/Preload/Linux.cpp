#include "Linux.h"

#include "System.h"
#include "clfold/Layer/Environment.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

namespace clfold::preload {
namespace {

/// Walks the linker's own list, since this may run before anything else does.
void *definitionAfterOurs(std::atomic<void *> &found, const char *name) {
  bool isPast = false;
  for (const link_map *file = _r_debug.r_map; !found && file; file = file->l_next) {
    if (void *address = isPast ? ElfSymbols(file->l_addr, file->l_ld).find(name) : nullptr)
      found = address;
    isPast |= file->l_ld == _DYNAMIC;
  }
  return found;
}

ElfSymbols symbolsOf(ModuleId module) {
  std::optional<ElfObject> object = ElfObject::holding(module);
  return object ? object->symbols() : ElfSymbols();
}

using Path = std::array<char, PATH_MAX>;

/// The linker loads a file once, but this is another file. Its descriptor stays open, so that no
/// later copy has the same name.
bool copyToMemory(Path &path) {
  int original = open(path.data(), O_RDONLY | O_CLOEXEC);
  if (original < 0)
    return false;
  int copy = memfd_create("clfold-layer", MFD_CLOEXEC);
  ssize_t sent = copy < 0 ? -1 : 1;
  while (sent > 0)
    sent = sendfile(copy, original, nullptr, INT_MAX / 2);
  close(original);
  if (sent < 0 && copy >= 0)
    close(copy);
  std::snprintf(path.data(), path.size(), "/proc/self/fd/%d", copy);
  return sent == 0;
}

} // namespace

Dlsym nextDlsym() {
  static constinit std::atomic<void *> found;
  return reinterpret_cast<Dlsym>(definitionAfterOurs(found, "dlsym"));
}

Dlvsym nextDlvsym() {
  static constinit std::atomic<void *> found;
  return reinterpret_cast<Dlvsym>(definitionAfterOurs(found, "dlvsym"));
}

void *lookUp(void *handle, const char *name, const char *version) {
  void *address = version ? nextDlvsym()(handle, name, version) : nextDlsym()(handle, name);
  if (!address)
    dlerror();
  return address;
}

void *findInInitial(const char *name, const char *version, unsigned position) {
  const link_map *file = _r_debug.r_map;
  for (unsigned at = 0; at < initialCount; file = ++at < initialCount ? file->l_next : nullptr)
    if (void *address =
            at < position ? nullptr : ElfSymbols(file->l_addr, file->l_ld).find(name, version))
      return address;
  return nullptr;
}

void *findFrom(const char *path, const char *name, const char *version) {
  void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  if (!handle) {
    dlerror();
    return nullptr;
  }
  void *address = lookUp(handle, name, version);
  dlclose(handle);
  return address;
}

ModuleId moduleAt(const void *address) {
  std::optional<ElfObject> object = ElfObject::holding(address);
  return object ? object->start() : nullptr;
}

bool offersApi(ModuleId module) {
  ElfSymbols symbols = symbolsOf(module);
  return std::ranges::all_of(std::array{Api::clGetPlatformIDs, Api::clCreateKernel,
                                        Api::clSetKernelArg, Api::clEnqueueNDRangeKernel},
                             [&](Api function) { return symbols.find(nameOf(function)); });
}

bool offersOnlyApi(ModuleId module) {
  int balance = 0;
  symbolsOf(module).forEachExport([&](const char *name) { balance += apiNamed(name) ? 1 : -1; });
  return balance > 0 && *pathOf(module);
}

const char *pathOf(ModuleId module) {
  std::optional<ElfObject> object = ElfObject::holding(module);
  return object ? object->path : "";
}

void *functionOf(ModuleId module, Api function) {
  std::optional<ElfObject> object = ElfObject::holding(module);
  if (!object)
    return nullptr;
  if (void *own = object->symbols().find(nameOf(function)))
    return own;
  return isInitial(*object) ? findInInitial(nameOf(function), nullptr, object->position)
                            : findFrom(object->path, nameOf(function), nullptr);
}

void *lateDefinitionOf(Api function) {
  if (void *global = lookUp(RTLD_DEFAULT, nameOf(function)))
    return global;
  // Then it was opened together with the importer, whose own scope nobody else can search.
  for (unsigned position = initialCount; auto object = ElfObject::at(position); ++position)
    if (void *address = findFrom(object->path, nameOf(function), nullptr))
      return address;
  dprintf(STDERR_FILENO, "%s: symbol lookup error: undefined symbol: %s\n", program_invocation_name,
          nameOf(function));
  _exit(127);
}

void keepLoaded(ModuleId module) {
  if (std::optional<ElfObject> object = ElfObject::holding(module); object && !isInitial(*object))
    dlopen(object->path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

void *loadLayer(bool isCopy) {
  const char *own = pathOf(&initialCount);
  const char *slash = std::strrchr(own, '/');
  Path path;
  std::snprintf(path.data(), path.size(), "%.*s%s", slash ? static_cast<int>(slash + 1 - own) : 0,
                own, environment::layerFile);
  bool exists = !isCopy || copyToMemory(path);
  void *layer = exists ? dlopen(path.data(), RTLD_NOW) : nullptr;
  if (!layer)
    warn("the layer cannot be loaded:", exists ? dlerror() : std::strerror(errno));
  return layer;
}

void *exportOf(void *layer, const char *name) { return lookUp(layer, name); }

void warn(const char *subject, const char *text) {
  static constinit std::atomic<const char *> last;
  const char *quiet = std::getenv(environment::quiet);
  if (last.exchange(subject) != subject && (!quiet || std::strcmp(quiet, "1") != 0))
    dprintf(STDERR_FILENO, "clfold: warning: %s %s\n", subject, text);
}

} // namespace clfold::preload
