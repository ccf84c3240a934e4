#include "ElfObject.h"

#include <algorithm>

#include <sys/mman.h>
#include <unistd.h>

namespace clfold::preload {
namespace {

constexpr ElfW(Versym) hiddenVersion = 0x8000;

/// A sanitizer's strcmp does not work until the sanitizer has looked the real one up.
bool isSame(const char *one, const char *other) {
  for (; *one && *one == *other; ++one)
    ++other;
  return *one == *other;
}

template <class Next, class Entry> const Next *after(const Entry *entry, uintptr_t bytes) {
  return bytes ? reinterpret_cast<const Next *>(reinterpret_cast<const char *>(entry) + bytes)
               : nullptr;
}

struct GnuHashTable {
  uint32_t bucketCount;
  uint32_t firstSymbol;
  uint32_t filterWords;
  uint32_t filterShift;

  const uint32_t *buckets() const {
    return after<uint32_t>(this, sizeof *this + filterWords * sizeof(ElfW(Addr)));
  }
  bool endsChain(uint32_t index) const { return buckets()[bucketCount + index - firstSymbol] & 1; }
};

template <class Test> std::optional<ElfObject> firstObject(Test test) {
  struct Search {
    Test test;
    unsigned position = 0;
    std::optional<ElfObject> found;
  } search{test};
  dl_iterate_phdr(
      [](dl_phdr_info *info, size_t, void *data) {
        auto &state = *static_cast<Search *>(data);
        if (ElfObject object(*info, state.position++); state.test(object))
          state.found = object;
        return int{state.found.has_value()};
      },
      &search);
  return search.found;
}

} // namespace

ElfSymbols::ElfSymbols(uintptr_t base, const ElfW(Dyn) * dynamic)
    : base(base), dynamic(dynamic), symbols(tableOf<ElfW(Sym)>(DT_SYMTAB)),
      strings(tableOf<char>(DT_STRTAB)) {}

uintptr_t ElfSymbols::valueOf(intptr_t tag) const {
  for (const ElfW(Dyn) *entry = dynamic; entry && entry->d_tag != DT_NULL; ++entry)
    if (entry->d_tag == tag)
      return entry->d_un.d_val;
  return 0;
}

uint32_t ElfSymbols::symbolCount() const {
  if (const auto *table = tableOf<Elf_Symndx>(DT_HASH))
    return table[1];
  const auto *table = tableOf<GnuHashTable>(DT_GNU_HASH);
  uint32_t last =
      table ? *std::max_element(table->buckets(), table->buckets() + table->bucketCount) : 0;
  while (last && !table->endsChain(last))
    ++last;
  return last ? last + 1 : 0;
}

const char *ElfSymbols::versionAt(uint32_t index) const {
  const auto *versions = tableOf<ElfW(Versym)>(DT_VERSYM);
  unsigned number = versions ? versions[index] & ~hiddenVersion : 0;
  if (number <= VER_NDX_GLOBAL)
    return nullptr;
  for (const auto *own = tableOf<ElfW(Verdef)>(DT_VERDEF); own;
       own = after<ElfW(Verdef)>(own, own->vd_next))
    if (own->vd_ndx == number)
      return strings + after<ElfW(Verdaux)>(own, own->vd_aux)->vda_name;
  for (const auto *file = tableOf<ElfW(Verneed)>(DT_VERNEED); file;
       file = after<ElfW(Verneed)>(file, file->vn_next))
    for (const auto *needed = after<ElfW(Vernaux)>(file, file->vn_aux); needed;
         needed = after<ElfW(Vernaux)>(needed, needed->vna_next))
      if (needed->vna_other == number)
        return strings + needed->vna_name;
  return nullptr;
}

bool ElfSymbols::defines(uint32_t index, const char *name, const char *version) const {
  if (symbols[index].st_shndx == SHN_UNDEF || !isSame(nameAt(index), name))
    return false;
  const char *own = versionAt(index);
  return !own || (version ? isSame(own, version)
                          : !(tableOf<ElfW(Versym)>(DT_VERSYM)[index] & hiddenVersion));
}

void *ElfSymbols::find(const char *name, const char *version) const {
  const auto *table = tableOf<GnuHashTable>(DT_GNU_HASH);
  uint32_t hash = 5381;
  for (const char *letter = name; *letter; ++letter)
    hash = hash * 33 + static_cast<unsigned char>(*letter);
  // Few files have only the older kind of table, and those are searched from end to end.
  uint32_t end = table ? UINT32_MAX : symbolCount();
  for (uint32_t index = table ? table->buckets()[hash % table->bucketCount] : 1;
       index && index < end; ++index) {
    // Only the linker can tell where an indirect function leads.
    if (defines(index, name, version))
      return ELF32_ST_TYPE(symbols[index].st_info) == STT_GNU_IFUNC
                 ? nullptr
                 : pointerTo<void>(base + symbols[index].st_value);
    if (table && table->endsChain(index))
      break;
  }
  return nullptr;
}

ElfObject::ElfObject(const dl_phdr_info &info, unsigned position)
    : path(info.dlpi_name), position(position), base(info.dlpi_addr),
      segments(info.dlpi_phdr, info.dlpi_phnum) {}

std::optional<ElfObject> ElfObject::holding(const void *address) {
  return firstObject([=](const ElfObject &object) { return object.holds(address); });
}

std::optional<ElfObject> ElfObject::at(unsigned position) {
  return firstObject([=](const ElfObject &object) { return object.position == position; });
}

const ElfW(Phdr) * ElfObject::segmentAt(const void *address) const {
  for (const ElfW(Phdr) & segment : segments)
    if (segment.p_type == PT_LOAD &&
        reinterpret_cast<uintptr_t>(address) - base - segment.p_vaddr < segment.p_memsz)
      return &segment;
  return nullptr;
}

bool ElfObject::holds(const void *address) const { return segmentAt(address); }

const void *ElfObject::start() const {
  return ElfSymbols::pointerTo<void>(
      base + std::ranges::find(segments, ElfW(Word){PT_LOAD}, &ElfW(Phdr)::p_type)->p_vaddr);
}

ElfSymbols ElfObject::symbols() const {
  for (const ElfW(Phdr) & segment : segments)
    if (segment.p_type == PT_DYNAMIC)
      return {base, ElfSymbols::pointerTo<ElfW(Dyn)>(base + segment.p_vaddr)};
  return {};
}

void ElfObject::rebind(void **place, void *address) const {
  if (const ElfW(Phdr) *segment = segmentAt(static_cast<void *>(place));
      !segment || !(segment->p_flags & PF_W) || *place == address)
    return;
  uintptr_t pageBytes = getpagesize();
  auto pageOf = [&](uintptr_t byte) { return byte & ~(pageBytes - 1); };
  uintptr_t page = pageOf(reinterpret_cast<uintptr_t>(place));
  bool isProtected = std::ranges::any_of(segments, [&](const ElfW(Phdr) & segment) {
    uintptr_t first = base + segment.p_vaddr;
    return segment.p_type == PT_GNU_RELRO && page >= pageOf(first) &&
           page < pageOf(first + segment.p_memsz);
  });
  if (isProtected && mprotect(ElfSymbols::pointerTo<void>(page), pageBytes, PROT_READ | PROT_WRITE))
    return;
  *place = address;
  if (isProtected)
    mprotect(ElfSymbols::pointerTo<void>(page), pageBytes, PROT_READ);
}

} // namespace clfold::preload
