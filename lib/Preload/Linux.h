// Looks symbols up as glibc's dynamic linker does, for another file than ours.
#pragma once

#include "ElfObject.h"

#include <atomic>

namespace clfold::preload {

/// How many files were loaded with the program. They stay, and every lookup starts with them.
inline std::atomic<unsigned> initialCount;

inline bool isInitial(const ElfObject &object) { return object.position < initialCount; }

/// The first definition in those files, from the one at `position` on.
void *findInInitial(const char *name, const char *version, unsigned position = 0);

/// In a loaded file and all that it needs. That would run constructors which have not begun.
void *findFrom(const char *path, const char *name, const char *version);

using Dlsym = void *(*)(void *, const char *);
using Dlvsym = void *(*)(void *, const char *, const char *);

/// The definitions that ours hide.
Dlsym nextDlsym();
Dlvsym nextDlvsym();

/// Calls one of those, and leaves no error for `dlerror`.
void *lookUp(void *handle, const char *name, const char *version = nullptr);

} // namespace clfold::preload
