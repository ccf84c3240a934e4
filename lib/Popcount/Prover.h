// Decides whether code counts bits: first on 64 test inputs, then for all inputs with BDDs.
#pragma once

#include "Setting.h"

namespace clfold {

inline constexpr size_t maxTrips = 128;

/// What is counted: one input, or two joined by `operation`, converted to `width` bits.
struct Count {
  size_t width = 0;
  char operation = 0;
};

/// What a candidate leaves in one place.
struct Claim {
  const clang::VarDecl *variable =
      nullptr;                ///< Null for the value of the tail, or what is returned.
  std::optional<Count> count; ///< Absent if it is `constant`.
  uint64_t constant = 0;
  bool addsToTotal = false;
};

struct Candidate {
  llvm::ArrayRef<const clang::Stmt *> statements;
  const clang::Expr *tail = nullptr; ///< Evaluated after them.
  clang::QualType returnType;
  /// In the order in which to assign them: an input changes only after it was counted.
  std::vector<Claim> claims;
  std::vector<const clang::Expr *> inputs;
  std::vector<const clang::VarDecl *> written; ///< Those without a claim are dead afterwards.
  bool needsBraces = false;                    ///< The statements are the whole body of another.
};

struct Counterexample {
  std::vector<uint64_t> inputs;
  uint64_t actual = 0;
  uint64_t expected = 0;
  bool overruns = false; ///< A loop did not end within `maxTrips`.
  bool isRare = false;   ///< Ordinary inputs give the count.
};

/// What the tests say about one value: a claim, with a counterexample if it only nearly holds.
struct Guess {
  Claim claim;
  std::optional<Counterexample> miss;
};

/// Runs statements one after another on the test inputs.
class TestRun {
public:
  explicit TestRun(const Setting &setting);
  ~TestRun();

  /// After false, the run is over.
  bool run(const clang::Stmt &statement);

  bool hasReturned() const;
  bool goesOn() const;
  std::vector<const clang::VarDecl *> writtenVariables() const;
  std::vector<const clang::Expr *> inputs() const;

  std::optional<Guess> guess(const clang::VarDecl &variable) const;
  std::optional<Guess> guessResult() const;
  /// Also gives the inputs, to which the expression may add.
  std::optional<Guess> guess(const clang::Expr &tail,
                             std::vector<const clang::Expr *> &inputs) const;

private:
  struct State;
  std::unique_ptr<State> state;
};

struct Verdict {
  bool isProved = false;
  std::optional<Counterexample> miss; ///< Neither: the proof grew too large.
  std::vector<const clang::FunctionDecl *> callees;
};

Verdict prove(const Setting &setting, const Candidate &candidate);

/// Whether the condition holds for those inputs. Nothing if it depends on anything else.
std::optional<bool> holdsFor(const Setting &setting, const clang::Expr &condition,
                             llvm::ArrayRef<const clang::Expr *> inputs,
                             llvm::ArrayRef<uint64_t> values);

} // namespace clfold
