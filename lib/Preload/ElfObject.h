// Reads the tables of a file that the dynamic linker has loaded.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include <link.h>

namespace clfold::preload {

/// The dynamic section. Reading it calls no library, so it works before any has started.
class ElfSymbols {
public:
  ElfSymbols() = default;
  ElfSymbols(uintptr_t base, const ElfW(Dyn) * dynamic);

  /// What a reference with that version, or none, would be bound to here.
  void *find(const char *name, const char *version = nullptr) const;

  /// Calls `visit(name)` for each symbol that it defines.
  template <class Visit> void forEachExport(Visit visit) const {
    for (uint32_t index = 0, count = symbolCount(); index < count; ++index)
      if (symbols[index].st_shndx != SHN_UNDEF)
        visit(nameAt(index));
  }

  /// Calls `visit(name)` for each library that it needs.
  template <class Visit> void forEachNeeded(Visit visit) const {
    for (const ElfW(Dyn) *entry = dynamic; entry && entry->d_tag != DT_NULL; ++entry)
      if (entry->d_tag == DT_NEEDED)
        visit(strings + entry->d_un.d_val);
  }

  /// Calls `visit(index, place)` for each relocation against a symbol that it does not define.
  template <class Visit> void forEachImport(Visit visit) const {
    auto walk = [&](auto tableTag, auto bytesTag, uintptr_t skipped, bool hasAddends) {
      uintptr_t step = hasAddends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
      const auto *table = tableOf<char>(tableTag);
      for (uintptr_t at = skipped * step, end = valueOf(bytesTag); at < end; at += step) {
        const auto *relocation = reinterpret_cast<const ElfW(Rel) *>(table + at);
        uint32_t index = relocation->r_info >> (sizeof(void *) == 8 ? 32 : 8);
        if (index && symbols[index].st_shndx == SHN_UNDEF)
          visit(index, pointerTo<void *>(base + relocation->r_offset));
      }
    };
    walk(DT_RELA, DT_RELASZ, valueOf(DT_RELACOUNT), true);
    walk(DT_REL, DT_RELSZ, valueOf(DT_RELCOUNT), false);
    walk(DT_JMPREL, DT_PLTRELSZ, 0, valueOf(DT_PLTREL) == DT_RELA);
  }

  const char *nameAt(uint32_t index) const { return strings + symbols[index].st_name; }

  /// Null if the symbol has no version.
  const char *versionAt(uint32_t index) const;

  /// Empty if it has none.
  const char *soname() const { return strings ? strings + valueOf(DT_SONAME) : ""; }

  template <class Value> static Value *pointerTo(uintptr_t address) {
    return reinterpret_cast<Value *>(address); // NOLINT(performance-no-int-to-ptr)
  }

private:
  /// Zero if there is no such entry.
  uintptr_t valueOf(intptr_t tag) const;

  /// The linker has added the base to some entries, on some machines.
  template <class Element> const Element *tableOf(intptr_t tag) const {
    uintptr_t address = valueOf(tag);
    return pointerTo<const Element>(address && address < base ? base + address : address);
  }

  uint32_t symbolCount() const;
  bool defines(uint32_t index, const char *name, const char *version) const;

  uintptr_t base = 0;
  const ElfW(Dyn) *dynamic = nullptr;
  const ElfW(Sym) *symbols = nullptr;
  const char *strings = nullptr;
};

class ElfObject {
public:
  ElfObject(const dl_phdr_info &info, unsigned position);

  static std::optional<ElfObject> holding(const void *address);

  /// In the order of loading, from the program at 0.
  static std::optional<ElfObject> at(unsigned position);

  bool holds(const void *address) const;

  /// Its first address.
  const void *start() const;

  ElfSymbols symbols() const;

  /// Stores to a place that the linker has filled, and may have protected since.
  void rebind(void **place, void *address) const;

  const char *path; ///< Empty for the program.
  unsigned position;

private:
  const ElfW(Phdr) * segmentAt(const void *address) const;

  uintptr_t base;
  std::span<const ElfW(Phdr)> segments;
};

} // namespace clfold::preload
