#include "clfold/Tune/Subjects.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {

bool Subjects::isFirst(const MacroChoice &macros) const {
  return !problem || llvm::all_of(macros, [](uint32_t index) { return index == 0; });
}

const Subjects::Entry &Subjects::entryFor(const MacroChoice &macros) {
  if (std::scoped_lock lock(mutex); entries.contains(macros))
    return entries.at(macros);
  Entry entry{problem->subjectFor(macros)};
  std::vector<Argument> &arguments = entry.outline.launch.arguments;
  entry.hasFirstData = std::ranges::equal(arguments, first.launch.arguments,
                                          [](const Argument &own, const Argument &usual) {
                                            return !own.ownsMemory() || own.data == usual.data;
                                          });
  for (Argument &argument : arguments)
    if (argument.ownsMemory())
      Bytes().swap(argument.data);
  std::scoped_lock lock(mutex);
  return entries.try_emplace(macros, std::move(entry)).first->second;
}

const Subject &Subjects::outline(const MacroChoice &macros) {
  return isFirst(macros) ? first : entryFor(macros).outline;
}

Subject Subjects::whole(const MacroChoice &macros) {
  if (isFirst(macros))
    return first;
  const Entry &entry = entryFor(macros);
  if (!entry.hasFirstData)
    return problem->subjectFor(macros);
  Subject subject = entry.outline;
  for (auto [own, usual] : llvm::zip_equal(subject.launch.arguments, first.launch.arguments))
    if (own.ownsMemory())
      own.data = usual.data;
  return subject;
}

} // namespace clfold
