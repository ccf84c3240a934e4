// The statement tree that a kernel is lifted into. Every pass maps this tree to itself.
#pragma once

#include "clfold/Geometry/PhysicalSize.h"
#include "clfold/Rewrite/Comments.h"

#include <deque>
#include <functional>

namespace clfold {

/// A declaration without its name: `specifiers prefix NAME suffix`.
struct Declarator {
  Code specifiers;
  Code prefix;
  Code suffix;
};

enum class Storage : uint8_t {
  Undecided,
  Shared,     ///< One for the group, and no statement changes it: types, constants, __local.
  Lane,       ///< One for each lane, declared outside the item loops.
  Loop,       ///< Declared inside the one item loop that uses it.
  Recomputed, ///< Declared again in every item loop that uses it.
  Array,      ///< One element for each item of the lane.
  LocalId,    ///< Defined by the item loops themselves.
};

/// Anything with a name inside the kernel: variables, and the kernel's own types and enumerators.
struct Variable {
  std::string name;
  bool isGenerated = false;
  bool isParameter = false;
  bool isTag = false;
  bool isRemovable = false; ///< Its statements go if nothing reads it.
  TokenIndex nameToken = noIndex;

  Declarator written;
  Declarator assignable; ///< The same type without const, and with every array size given.
  uint64_t bytes = 0;    ///< Zero if its type is generated text.
  unsigned rank = 0;     ///< How many array dimensions it has.
  bool isAggregate = false;
  bool isVolatile = false;
  bool isAddressTaken = false;
  bool hasConstMember = false;
  bool isOverAligned = false; ///< An array of these would not align every element.
  bool isDeclaredApart = false;
  unsigned localIdDimension = noIndex; ///< Set if it starts out as that local id, unchanged.

  bool isUniform = true;
  Storage storage = Storage::Undecided;

  const Declarator &declarator() const { return isDeclaredApart ? assignable : written; }
  /// Whether each item's copy is the one member of a struct, which keeps it aligned.
  bool isWrapped() const { return storage == Storage::Array && isOverAligned; }
};

/// Where a jump goes: past the end of a statement, or to a label.
struct Target {
  std::string name; ///< Of the label, should one be printed.
  std::string flagName;
  bool isDivergent = false; ///< Some items may jump here while others go on.
};

/// `if (variable < limit)`, or `<=`: false for one item means false for all later ones.
struct UpperBound {
  Variable *variable;
  Code limit;
  bool isUnsigned = false; ///< The limit, as written.
};

struct Stmt;
using Stmts = std::vector<Stmt>;

struct Stmt {
  enum class Kind : uint8_t {
    Simple,     ///< `code`, which is a whole statement that nothing jumps into or out of.
    Declare,    ///< `variable`, with the initialiser `code` if that is not empty.
    Initialise, ///< Gives `variable` the initialiser `code`, apart from its declaration.
    Barrier,    ///< `code` is the call.
    Block,      ///< `body`; jumps to `target` leave it.
    If,         ///< `code` chooses `body` or `otherwise`.
    Loop,       ///< `init`, then `code`, `body` and `step`; `target` leaves it, `next` the body.
    Switch,     ///< `code` chooses a Case in `body`; `target` leaves it.
    Case,       ///< `code` is the value, or empty for default.
    Label,      ///< `target`.
    Jump,       ///< To `target`.
    ItemLoop,   ///< Runs `body` for each item of the lane; `next` ends one item, `target` a row.
  };
  enum class LoopForm : uint8_t { For, While, DoWhile };

  Kind kind = Kind::Simple;
  Code code;
  Variable *variable = nullptr;
  Target *target = nullptr;
  Target *next = nullptr;
  Stmts body;
  Stmts otherwise;
  Stmts init;
  Stmts step;

  LoopForm form = LoopForm::For;
  Code hints;            ///< Unroll hints of a loop; floating-point pragmas of a block.
  bool isBraced = false; ///< An initialiser in braces; a body or branch that had them.
  bool isElseBraced = false;
  bool isExpression = true; ///< A Simple that lacks its semicolon and can stand in a loop header.
  bool isShared = false;    ///< Declares only things with shared storage.
  bool isSealed = false;    ///< A block that holds labels, and is never split.
  bool isUnscoped = false;  ///< A block that exists only to be jumped out of.
  bool isGuard = false;     ///< An if that skips the items which wait for a later point.
  bool isBounded = false;   ///< A loop whose header alone ends it soon.
  std::optional<UpperBound> bound;

  std::vector<Trivia> leading;
  std::string trailing;
  TokenIndex first = noIndex; ///< The keyword or brace in the source.

  Effects effects;          ///< Of the whole subtree, after `summarise`.
  bool isPerItem = false;   ///< Runs inside an item loop, as a whole.
  bool isDivergent = false; ///< Its condition differs between items, or its jump is per item.

  bool holdsBarrier() const { return effects.has(Effect::Barrier); }
  bool isCompound() const;
  bool isCommentOnly() const { return kind == Kind::Simple && code.empty(); }
  std::array<Stmts *, 4> lists() { return {&init, &body, &otherwise, &step}; }
  std::array<const Stmts *, 4> lists() const { return {&init, &body, &otherwise, &step}; }
};

/// A kernel's body, and the owner of all that its statements point to.
struct Function {
  Mapping mapping;
  unsigned version = 120;
  std::string name; ///< Of an added function.
  Stmt body;        ///< A block, whose target is the kernel's end.
  std::vector<Variable *> parameters;
  std::array<Variable *, dimensionCount> localIds{};
  std::array<Variable *, dimensionCount> items{}; ///< The counters of the item loops.
  uint64_t addedLocalBytes = 0;

  std::deque<Variable> variables;
  std::deque<Target> targets;

  /// A generated variable of a type that needs no declarator.
  Variable *makeVariable(std::string name, Code type);
  Target *makeTarget(std::string name, std::string flagName);
};

Stmt makeSimple(Code code);
Stmt makeDeclare(Variable *variable, Code initialiser = {});
Stmt makeAssign(Variable *variable, Code value);
Stmt makeInitialise(Variable *variable, Code initialiser);
Stmt makeBarrier(Code fences);
Stmt makeBlock(Stmts body, Target *target = nullptr);
Stmt makeIf(Code condition, Stmts body, Stmts otherwise = {});
Stmt makeJump(Target *target);
Stmt makeLabel(Target *target);
Stmt commentsAlone(std::vector<Trivia> trivia);
Stmt makeEndlessLoop(Function &function, Stmts body);
/// `for (T counter = first; counter < end; counter += stride) body`
Stmt makeCountedLoop(Function &function, Variable *counter, Code first, Code end, uint64_t stride,
                     Stmts body);

template <class... Statements> Stmts listOf(Statements &&...statements) {
  Stmts list;
  (list.push_back(std::forward<Statements>(statements)), ...);
  return list;
}

void append(Stmts &list, Stmts more);

bool jumpsTo(const Stmt &root, const Target *target);

/// Removes jumps to `target` after which nothing would run anyway.
void dropFinalJumps(Stmts &list, const Target *target);

/// The fences that order everything a barrier can order.
Code allFences(const Function &function);

/// Visits `root` and every statement below it, parents first.
void forEachStmt(Stmt &root, const std::function<void(Stmt &)> &visit);
void forEachStmt(const Stmt &root, const std::function<void(const Stmt &)> &visit);

/// Visits the code of this statement alone, the type of a variable that it declares included.
void forEachCode(const Stmt &statement, const std::function<void(const Code &)> &visit);

/// Visits each use of a variable in this statement alone. An initialiser writes its variable.
void forEachUse(const Stmt &statement, const std::function<void(Variable &, Access)> &visit);

/// Brings `effects` up to date in the whole subtree.
void summarise(Stmt &root);

/// Moves the loop's test into its body, as a jump out of the loop. `prelude` runs before each test.
/// Returns how many statements of the new body reach up to and including the test.
size_t openTest(Stmt &loop, Stmts prelude);

/// Moves the loop's step to the end of its body.
void openStep(Stmt &loop);

} // namespace clfold
