#include "Prover.h"

#include "MachineCalls.h"
#include "MachineExpressions.h"
#include "MachineStatements.h"

#include <bdd.h>
#include <mutex>
#include <random>

namespace clfold {

using bits::Tests;

namespace {

constexpr int maxWidth = 64;

/// A BDD. BuDDy has one global table, which a BddTable holds while it lives.
struct Symbolic {
  bdd node;

  /// Work, not time, is capped, so that the verdict is the same on every machine.
  static constexpr long maxProducedNodes = 200'000;
  static inline bool hasFailed = false;

  static Symbolic checked(const bdd &node) {
    bddStat statistics;
    bdd_stats(&statistics);
    if (hasFailed || statistics.produced > maxProducedNodes)
      throw Unsupported();
    return {node};
  }

  static Symbolic constant(bool value) { return {value ? bdd_true() : bdd_false()}; }
  bool isFalse() const { return node.id() == 0; }
  bool isTrue() const { return node.id() == 1; }
  Symbolic operator~() const { return checked(!node); }
  Symbolic operator&(const Symbolic &other) const { return checked(node & other.node); }
  Symbolic operator|(const Symbolic &other) const { return checked(node | other.node); }
  Symbolic operator^(const Symbolic &other) const { return checked(node ^ other.node); }
  Symbolic choose(const Symbolic &yes, const Symbolic &no) const {
    return checked(bdd_ite(node, yes.node, no.node));
  }
  Symbolic oneCase() const { return checked(bdd_fullsatone(node)); }
};

class BddTable {
public:
  BddTable() {
    constexpr int firstNodes = 40'000;
    constexpr int cacheEntries = 10'000;
    Symbolic::hasFailed = false;
    bdd_init(firstNodes, cacheEntries);
    bdd_setcacheratio(firstNodes / cacheEntries);
    bdd_error_hook([](int) { Symbolic::hasFailed = true; });
    bdd_gbc_hook(nullptr);
    bdd_setmaxnodenum(Symbolic::maxProducedNodes);
    bdd_setmaxincrease(Symbolic::maxProducedNodes);
    bdd_setvarnum(2 * maxWidth);
  }
  ~BddTable() { bdd_done(); }

private:
  static inline std::mutex owner;
  std::scoped_lock<std::mutex> lock{owner};
};

/// The top bit is at the root, and the two inputs alternate.
bits::Word<Symbolic> symbolicInput(size_t slot, size_t width) {
  bits::Word<Symbolic> word;
  for (size_t i = 0; i < width; ++i)
    word.push_back({bdd_ithvar(2 * (maxWidth - 1 - i) + slot)});
  return word;
}

// The tests: zero, all ones, single bits, and then random words.
constexpr unsigned firstSingleBit = 2;
constexpr unsigned firstRandom = 18;
constexpr uint64_t randomTests = ~uint64_t{0} << firstRandom;
constexpr uint64_t sparseTests = ~randomTests & ~uint64_t{2};

bits::Word<Tests> testInput(size_t slot, size_t width) {
  static const auto random = [] {
    std::mt19937_64 generator(1); // The same input gives the same output.
    std::array<uint64_t, size_t{2} * maxWidth> words{};
    std::ranges::generate(words, generator);
    return words;
  }();
  bits::Word<Tests> word;
  for (size_t i = 0; i < width; ++i)
    word.push_back({(random[slot * maxWidth + i] & randomTests) | (slot ? 0 : 2)});
  for (unsigned test = firstSingleBit; test < firstRandom && slot == 0; ++test)
    word[(test - firstSingleBit) * (width - 1) / (firstRandom - firstSingleBit - 1)].mask |=
        uint64_t{1} << test;
  return word;
}

template <class Bit>
bits::Word<Bit> expectedWord(const Machine<Bit> &machine, const Claim &claim, size_t width) {
  if (!claim.count)
    return bits::constant<Bit>(claim.constant, width);
  auto operand = [&](size_t slot) {
    const auto &value = machine.inputs[slot].value;
    return bits::resize(value.lanes[0], claim.count->width, value.isSigned);
  };
  bits::Word<Bit> counted = operand(0);
  if (char operation = claim.count->operation)
    counted = bits::zip(std::move(counted), operand(1), [&](const Bit &a, const Bit &b) {
      return operation == '^' ? a ^ b : operation == '&' ? a & b : a | b;
    });
  return bits::countOnes(counted, width);
}

/// The inputs for which the claim fails, and one of them.
template <class Bit>
std::pair<Bit, std::optional<Counterexample>> compare(const Machine<Bit> &machine,
                                                      const typename Machine<Bit>::Value &value,
                                                      const Claim &claim) {
  bits::Word<Bit> expected = expectedWord(machine, claim, value.lanes[0].size());
  Bit wrong = machine.overran;
  std::optional<Counterexample> miss;
  for (const bits::Word<Bit> &lane : value.lanes) {
    wrong = wrong | bits::differ(lane, expected);
    if (wrong.isFalse() || miss)
      continue;
    Bit witness = wrong.oneCase();
    miss = {{},
            bits::valueAt(lane, witness),
            bits::valueAt(expected, witness),
            !(machine.overran & witness).isFalse()};
    for (const auto &input : machine.inputs)
      miss->inputs.push_back(bits::valueAt(input.value.lanes[0], witness));
  }
  return {wrong, miss};
}

template <class Value> bool isExact(const Value &value, const clang::VarDecl *variable) {
  return !value.lanes.empty() &&
         (!value.base || (value.base == variable && value.exactBits == value.lanes[0].size()));
}

std::vector<Count> countsOf(const Machine<Tests> &machine, size_t lanes) {
  std::vector<Count> counts;
  if (machine.inputs.empty() || llvm::any_of(machine.inputs, [&](const auto &input) {
        return input.value.lanes.size() != lanes;
      }))
    return counts;
  size_t own = std::max(machine.inputs.front().value.lanes[0].size(),
                        machine.inputs.back().value.lanes[0].size());
  bool isSigned = machine.inputs.front().value.isSigned || machine.inputs.back().value.isSigned;
  for (char operation : machine.inputs.size() == 1 ? std::string(1, '\0') : std::string("^&|")) {
    counts.push_back({own, operation});
    for (size_t width : {64, 32, 16, 8})
      if (width < own || (width > own && isSigned))
        counts.push_back({width, operation});
  }
  return counts;
}

/// Whether all wrong results are one number, as when a search gives up at some distance.
bool stopsAtCap(const bits::Word<Tests> &word, Tests wrong) {
  constexpr uint64_t lowestCap = 2;
  return llvm::popcount(wrong.mask) > 1 && bits::valueAt(word, wrong) >= lowestCap &&
         llvm::all_of(
             word, [&](Tests bit) { return (bit & wrong).isFalse() || (~bit & wrong).isFalse(); });
}

/// Whether a failing input would mean anything to the user. A value on the way to a count often has
/// fewer bits than its type, and the tests tell little about `&` and `|`.
bool isPlausibleMiss(const Machine<Tests> &machine, Count count) {
  return llvm::is_contained({'\0', '^'}, count.operation) &&
         llvm::all_of(machine.inputs, [&](const auto &input) {
           const clang::VarDecl *variable = variableAt(input.source);
           bool isFree =
               variable ? llvm::isa<clang::ParmVarDecl>(variable) : input.source->isLValue();
           return isFree || (!count.operation && count.width == input.value.lanes[0].size());
         });
}

std::optional<Guess> guessAt(const Machine<Tests> &machine, const Machine<Tests>::Value &value,
                             const clang::VarDecl *variable) {
  if (!isExact(value, variable) || value.lanes[0].size() > maxWidth)
    return std::nullopt;
  Claim claim{variable, std::nullopt, 0, value.base != nullptr};
  if (llvm::all_of(value.lanes, bits::isConstant<Tests>)) {
    claim.constant = bits::valueAt(value.lanes[0], Tests::constant(true));
    return compare(machine, value, claim).second ? std::nullopt : std::optional(Guess{claim});
  }
  // Few functions that are no count agree with one on most single bits and many random words.
  std::optional<Guess> nearest;
  for (Count count :
       value.lanes[0].size() < 8 ? std::vector<Count>() : countsOf(machine, value.lanes.size())) {
    claim.count = count;
    auto [wrong, miss] = compare(machine, value, claim);
    if (!miss)
      return Guess{claim};
    if (!nearest && isPlausibleMiss(machine, count) &&
        llvm::popcount(wrong.mask & sparseTests) * 4 <= llvm::popcount(sparseTests) &&
        llvm::popcount(~wrong.mask & randomTests) * 3 >= llvm::popcount(randomTests) &&
        !stopsAtCap(value.lanes[0], wrong)) {
      miss->isRare = (wrong.mask & (sparseTests | randomTests)) == 0;
      nearest = {claim, miss};
    }
  }
  return nearest;
}

} // namespace

struct TestRun::State {
  Machine<Tests> machine;
};

TestRun::TestRun(const Setting &setting) : state(new State{{setting, testInput}}) {}
TestRun::~TestRun() = default;

bool TestRun::run(const clang::Stmt &statement) {
  try {
    state->machine.execute(&statement);
    return !state->machine.gaveUp;
  } catch (const Unsupported &) {
    return false;
  }
}

bool TestRun::hasReturned() const { return state->machine.active.isFalse(); }
bool TestRun::goesOn() const {
  return state->machine.active.isTrue() && state->machine.result.lanes.empty();
}

std::vector<const clang::VarDecl *> TestRun::writtenVariables() const {
  auto variables = llvm::make_first_range(state->machine.written);
  return {variables.begin(), variables.end()};
}

std::vector<const clang::Expr *> TestRun::inputs() const {
  std::vector<const clang::Expr *> sources;
  sources.reserve(2);
  for (const auto &input : state->machine.inputs)
    sources.push_back(input.source);
  return sources;
}

std::optional<Guess> TestRun::guess(const clang::VarDecl &variable) const {
  return guessAt(state->machine, state->machine.written.find(&variable)->second, &variable);
}

std::optional<Guess> TestRun::guessResult() const {
  const Machine<Tests> &machine = state->machine;
  if (std::optional<Guess> found = guessAt(machine, machine.result, nullptr))
    return found;
  // A count in the low byte, under other bits, is a 32-bit form on 64 bits or a forgotten mask.
  Machine<Tests>::Value low = machine.result;
  for (bits::Word<Tests> &lane : low.lanes)
    lane.resize(std::min<size_t>(lane.size(), 8));
  std::optional<Guess> found = guessAt(machine, low, nullptr);
  if (!found || found->miss || !found->claim.count)
    return std::nullopt;
  found->claim.count->width = machine.inputs[0].value.lanes[0].size();
  found->miss = compare(machine, machine.result, found->claim).second;
  return found->miss && found->miss->actual > 0xff ? found : std::nullopt;
}

std::optional<Guess> TestRun::guess(const clang::Expr &tail,
                                    std::vector<const clang::Expr *> &inputs) const {
  try {
    Machine<Tests> machine = state->machine;
    Machine<Tests>::Value value = machine.evaluate(&tail);
    // No cast would give the rewrite the type size_t.
    if (machine.gaveUp || value.isAddressSized)
      return std::nullopt;
    inputs.clear();
    for (const auto &input : machine.inputs)
      inputs.push_back(input.source);
    return guessAt(machine, value, nullptr);
  } catch (const Unsupported &) {
    return std::nullopt;
  }
}

namespace {

Verdict proveOnce(const Setting &setting, const Candidate &candidate) {
  BddTable table;
  Machine<Symbolic> machine(setting, symbolicInput);
  Verdict verdict;
  try {
    for (const clang::Stmt *statement : candidate.statements)
      machine.execute(statement);
    bool returns = !candidate.tail && !candidate.claims[0].variable;
    if (returns ? !machine.active.isFalse() : !machine.active.isTrue())
      return verdict;
    if (candidate.tail)
      machine.result = machine.evaluate(candidate.tail);
    // A path that no test took may read another input, or write another variable.
    if (!llvm::equal(llvm::map_range(machine.inputs, [](auto &input) { return input.source; }),
                     candidate.inputs) ||
        (!returns && llvm::any_of(machine.written, [&](const auto &entry) {
          return !llvm::is_contained(candidate.written, entry.first);
        })))
      return verdict;
    for (const Claim &claim : candidate.claims) {
      const auto &value = claim.variable ? machine.written[claim.variable] : machine.result;
      if (!isExact(value, claim.variable) || (value.base != nullptr) != claim.addsToTotal)
        return verdict;
      if (std::optional<Counterexample> miss = compare(machine, value, claim).second) {
        verdict.miss = claim.count ? miss : std::nullopt;
        return verdict;
      }
    }
  } catch (const Unsupported &) {
    return verdict;
  }
  return {true, std::nullopt, machine.callees};
}

} // namespace

Verdict prove(const Setting &setting, const Candidate &candidate) {
  setting.fixedVariables.clear();
  setting.dependsOnByteOrder = setting.dependsOnLongLong = false;
  Verdict verdict = proveOnce(setting, candidate);
  for (auto [isBigEndian, hasShortLongLong] :
       {std::pair(true, false), {false, true}, {true, true}}) {
    if (!verdict.isProved || (isBigEndian && !setting.dependsOnByteOrder) ||
        (hasShortLongLong && !setting.dependsOnLongLong))
      continue;
    Setting other = setting;
    other.isBigEndian = isBigEndian;
    other.hasShortLongLong = hasShortLongLong;
    if (!proveOnce(other, candidate).isProved)
      return {};
  }
  return verdict;
}

std::optional<bool> holdsFor(const Setting &setting, const clang::Expr &condition,
                             llvm::ArrayRef<const clang::Expr *> inputs,
                             llvm::ArrayRef<uint64_t> values) {
  try {
    // The first run tells which inputs the condition reads, and in which order.
    Machine<Tests> scout(setting, testInput);
    scout.evaluate(&condition);
    std::vector<uint64_t> ordered;
    for (const auto &read : scout.inputs)
      for (auto [input, value] : llvm::zip(inputs, values))
        if (isSameExpression(setting.ast, *input, *read.source))
          ordered.push_back(value);
    if (scout.gaveUp || ordered.empty() || ordered.size() != scout.inputs.size())
      return std::nullopt;
    auto makeInput = [&](size_t slot, size_t width) {
      return bits::constant<Tests>(slot < ordered.size() ? ordered[slot] : 0, width);
    };
    Machine<Tests> machine(setting, makeInput);
    Machine<Tests>::Value value = machine.evaluate(&condition);
    if (machine.gaveUp || value.base || value.lanes.size() != 1)
      return std::nullopt;
    return bits::any(value.lanes[0]).isTrue();
  } catch (const Unsupported &) {
    return std::nullopt;
  }
}

} // namespace clfold
