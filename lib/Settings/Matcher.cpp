#include "Matcher.h"

#include "clfold/Frontend/Diagnostic.h"

#include "llvm/Option/ArgList.h"

namespace clfold {
namespace {

namespace opt = llvm::opt;
using llvm::StringRef;
using Kind = opt::Option::OptionClass;
using Spelling = std::pair<std::string, Kind>;

/// LLVM's constructor is protected, and its parameters differ between versions.
struct Table : opt::GenericOptTable {
  template <typename... Parts> explicit Table(const Parts &...parts) : GenericOptTable(parts...) {}
};

/// In the order that LLVM searches: by letters of either case, and longer names first.
std::vector<Spelling> spellingsOf(std::span<const Option *const> options) {
  std::vector<Spelling> spellings;
  for (const Option *option : options) {
    std::string name(option->name());
    spellings.emplace_back(name, option->takesValue() ? Kind::SeparateClass : Kind::FlagClass);
    if ((option->takesValue() || option->mayNameKernel()) && name.starts_with("--"))
      spellings.emplace_back(name + "=", Kind::JoinedClass);
  }
  std::ranges::sort(spellings, {}, [](const Spelling &spelling) {
    return StringRef(spelling.first).ltrim('-').lower() + '\x7f';
  });
  spellings.insert(spellings.begin(), {{"", Kind::InputClass}, {"", Kind::UnknownClass}});
  return spellings;
}

} // namespace

Matcher::Matcher(std::span<const Option *const> options) {
  size_t used = sizeof "\0-\0--";
  for (const auto &[name, kind] : spellingsOf(options)) {
    checkInvariant(used + name.size() < sizeof names, "the names of the options fit their array");
    name.copy(names + used, name.size());
    unsigned dashes = name.size() - StringRef(name).ltrim('-').size();
#if LLVM_VERSION_MAJOR >= 20
    opt::OptTable::Info row{dashes ? 2 * dashes - 1 : 0, static_cast<unsigned>(used)};
#else
    static constexpr llvm::StringLiteral prefixes[] = {"-", "--"};
    opt::OptTable::Info row{llvm::ArrayRef(prefixes).take_front(dashes).take_back(), ""};
    static_cast<StringRef &>(row.PrefixedName) = names + used;
#endif
    row.ID = rows.size() + 1;
    row.Kind = kind;
    row.Visibility = opt::DefaultVis;
    rows.push_back(row);
    used += name.size() + 1;
  }
#if LLVM_VERSION_MAJOR >= 20
  // Three lists, each after its length: no prefix, the "-" of `names`, and its "--".
  static constexpr llvm::StringTable::Offset prefixes[] = {0, 1, 1, 1, 3};
  table = std::make_unique<Table>(strings, prefixes, rows);
#else
  table = std::make_unique<Table>(rows);
#endif
}

std::optional<OptionValue> Matcher::match(std::span<const std::string> words) const {
  std::vector<const char *> front;
  for (const std::string &word : words.first(std::min<size_t>(words.size(), 2)))
    front.push_back(word.c_str());
  opt::InputArgList list(front.data(), front.data() + front.size());
  unsigned count = 0;
  std::unique_ptr<opt::Arg> found = table->ParseOneArg(list, count);
  if (!found)
    throw UsageError(words.front() + " needs a value");
  Kind kind = found->getOption().getKind();
  if (kind == Kind::InputClass || kind == Kind::UnknownClass)
    return std::nullopt;
  return OptionValue{found->getSpelling().rtrim('=').str(),
                     kind == Kind::FlagClass ? "" : found->getValue(),
                     {words.begin(), words.begin() + count}};
}

std::string Matcher::nearest(StringRef name) const {
  constexpr unsigned shortestName = 3;
  constexpr unsigned mostSlips = 2;
  std::string found;
  table->findNearest(name, found, opt::Visibility(), shortestName, mostSlips);
  return found;
}

} // namespace clfold
