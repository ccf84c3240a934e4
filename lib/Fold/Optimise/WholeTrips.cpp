// Items may leave a grid-stride loop on different trips, so it cannot go around the item loop. But
// they make most trips together, and those get a loop of their own that can:
//
//   int i = get_global_id(0);          int i = get_global_id(0);
//   for (; i < n; i += step)           uint lowest = i of the first item, ahead = 0;
//     sum += a[i];               =>    for (; lowest + ahead + 255 < n; ahead += step)
//                                        sum += a[lowest + ahead + local_id];
//                                      for (i += ahead; i < n; i += step)
//                                        sum += a[i];
//
// Each item still makes the same trips in the same order, whatever the step is. The first loop also
// ends before any counter could wrap round.
#include "Analysis/Guards.h"
#include "Analysis/IdForms.h"
#include "Analysis/Uniformity.h"
#include "IR/Build.h"
#include "Optimise/Cuts.h"
#include "Optimise/Declaring.h"
#include "Optimise/Passes.h"
#include "clfold/Rewrite/Program.h"
#include "clfold/Target/CostModel.h"

#include "llvm/ADT/STLExtras.h"

namespace clfold {
namespace {

using Kind = Stmt::Kind;

unsigned writesOf(const Stmt &root, const Variable *wanted) {
  unsigned writes = 0;
  forEachStmt(root, [&](const Stmt &statement) {
    forEachUse(statement, [&](const Variable &variable, Access access) {
      writes += &variable == wanted && mayWrite(access);
    });
  });
  return writes;
}

class TripPeeler {
public:
  TripPeeler(Program &program, Function &function)
      : program(program), function(function), values(program, function, Reliance::IfFixed),
        estimates(program, function, Reliance::Estimate), span(function.mapping.logical[0] - 1) {
    forEachStmt(function.body, [&](const Stmt &statement) {
      if (statement.kind == Kind::Declare && !statement.isList && !statement.code.empty() &&
          writesOf(function.body, statement.variable) == 1)
        definitions[statement.variable] = statement.code;
    });
  }

  void visit(Stmt &parent) {
    if (parent.isSealed || parent.kind == Kind::Switch)
      return;
    for (Stmts *list : {&parent.body, &parent.otherwise})
      for (size_t at = 0; at < list->size() && isEnteredAtTop(*list); ++at)
        if (!peel(*list, at))
          visit((*list)[at]);
  }

private:
  /// Whether it is never changed after its declaration.
  bool isSettled(const Variable &variable) const {
    return !variable.isAddressTaken && !variable.isVolatile &&
           writesOf(function.body, &variable) == (definitions.contains(&variable) ? 1 : 0);
  }

  bool isCommon(const Expr &code, llvm::function_ref<bool(const Variable &)> stays) {
    return isSteady(code) && values.canRelyOn(code) && !anyLeaf(code, [&](const Node &leaf) {
             return leaf.variable && !stays(*leaf.variable);
           });
  }

  bool isSurelyInteger(const Expr &code) {
    return code->type.isInteger() && !anyLeaf(code, [&](const Node &leaf) {
             return leaf.variable && !values.canRelyOn(leaf.variable->typeTokens);
           });
  }

  /// The value for the item `id` of a row, if `code` rises by one from each item to the next, but
  /// for wrapping.
  std::optional<Expr> valueFor(uint64_t id, const Expr &code) {
    if (!code->type.isInteger() || code->type.bits < 32 || !values.canRelyOn(code))
      return std::nullopt;
    auto typed = [&](const std::optional<Expr> &value) {
      return value ? std::optional(asType(code->type, *value)) : std::nullopt;
    };
    if (const Variable *variable = code.is(Op::Variable) ? code->variable : nullptr) {
      if (variable == function.localIds[0])
        return typed(Expr(id));
      return definitions.contains(variable) && isSettled(*variable) &&
                     values.canRelyOn(variable->typeTokens)
                 ? typed(valueFor(id, definitions[variable]))
                 : std::nullopt;
    }
    if (code.is(Op::Brackets) || code.is(Op::Convert) || code.is(Op::Cast))
      return typed(valueFor(id, code.operand(0)));
    for (unsigned side = 0; code.is(Op::Add) && side < 2; ++side) {
      Expr base = code.operand(side);
      std::optional<Expr> own = valueFor(id, code.operand(1 - side));
      // The id of the one lane is zero.
      if (own && base.is(Op::Query) && base->query == Query::LocalId)
        return typed(own);
      // Unsigned, since the item at the row's end may not be here, and so have no sum.
      if (own && isSurelyInteger(base) &&
          isCommon(base, [&](const Variable &each) { return isSettled(each); }))
        return typed(asType(unsignedOf(code->type), base) + asType(unsignedOf(code->type), *own));
    }
    return std::nullopt;
  }

  static Type unsignedOf(Type type) {
    type.kind = Type::Kind::Unsigned;
    return type;
  }

  /// Short, straight, and with nothing whose copy would mean something else.
  bool canBeCopied(const Stmt &loop) const {
    constexpr size_t mostTokens = 300;
    size_t tokens = 0;
    bool isPlain = loop.effects.has(Effect::ReadsMemory | Effect::WritesMemory);
    for (const Stmt &top : loop.body)
      forEachStmt(top, [&](const Stmt &statement) {
        tokens += statement.code.size();
        isPlain &= llvm::is_contained({Kind::Simple, Kind::Declare, Kind::If, Kind::Block},
                                      statement.kind) &&
                   !statement.isShared && !statement.isSealed && !statement.isInactive &&
                   statement.hints.empty() &&
                   (!statement.variable || statement.variable->storage == Storage::Undecided);
        forEachCode(statement, [&](const Expr &code) {
          isPlain &= !anyLeaf(code, [&](const Node &leaf) {
            return leaf.isInactive || leaf.directive != noIndex || leaf.op == Op::Inactive ||
                   leaf.op == Op::Pragma ||
                   (leaf.variable && !leaf.isGenerated() &&
                    !program.tokens.writtenAt(leaf.source.begin));
          });
        });
      });
    return isPlain && tokens <= mostTokens;
  }

  Stmts copyOf(Stmts body, const Variable *counter, Variable *own) {
    Stmt copy = makeBlock(std::move(body));
    std::vector<const Variable *> declared;
    forEachStmt(copy, [&](Stmt &statement) {
      if (statement.kind == Kind::Declare)
        declared.push_back(statement.variable);
      if (statement.target)
        statement.target = &function.targets.emplace_back(*statement.target);
    });
    for (const Variable *variable : declared)
      redirect(copy, variable, &function.variables.emplace_back(*variable));
    redirect(copy, counter, own);
    return std::move(copy.body);
  }

  /// The statement that gives the counter the value with which the loop at `at` begins.
  static const Stmt *findStart(const Stmts &list, size_t at, const Variable *counter) {
    const Stmt *start = list[at].init.empty() ? nullptr : &list[at].init.back();
    for (size_t before = at; !start && before-- > 0;)
      if (writesOf(list[before], counter))
        start = &list[before];
    return start && start->kind == Kind::Declare && start->variable == counter && !start->isList &&
                   !start->code.empty()
               ? start
               : nullptr;
  }

  bool peel(Stmts &list, size_t at) {
    Stmt &loop = list[at];
    if (loop.kind != Kind::Loop || loop.form == Stmt::LoopForm::DoWhile || loop.code.empty() ||
        loop.body.empty() || loop.step.size() > 1 || loop.isBounded || !canBeCopied(loop))
      return false;
    Expr test = loop.code.bare();
    const Stmt &last = loop.step.empty() ? loop.body.back() : loop.step[0];
    const Expr &step = last.code;
    if (!(test.is(Op::Less) || test.is(Op::AtMost)) || last.kind != Kind::Simple ||
        !step.is(Op::Update) || step->combination != Op::Add || step.operands().size() != 2)
      return false;
    Variable *counter = test.operand(0).bare().asVariable();
    auto staysInLoop = [&](const Variable &variable) {
      return !variable.isAddressTaken && !variable.isVolatile && !writesOf(loop, &variable);
    };
    if (!counter || step.operand(0).bare().asVariable() != counter || !counter->type.isInteger() ||
        (counter->type != intType &&
         (counter->type != unsignedOf(counter->type) || counter->type.bits < 32)) ||
        !canBeDeclaredAgain(*counter, values) || !values.canRelyOn(counter->typeTokens) ||
        !values.canRelyOn(loop.code) || !values.canRelyOn(step) ||
        writesOf(loop, counter) != (loop.init.empty() ? 1 : 2) ||
        !isCommon(test.operand(1), staysInLoop) || !isCommon(step.operand(1), staysInLoop) ||
        !isSurelyInteger(step.operand(1)))
      return false;
    // A few trips would not pay for the second loop.
    constexpr int64_t leastTrips = 8;
    if (estimates.constantOf(test.operand(1)).value_or(INT64_MAX) <
        leastTrips * static_cast<int64_t>(span))
      return false;
    const Stmt *start = findStart(list, at, counter);
    std::optional<Expr> first = start ? valueFor(0, start->code) : std::nullopt;
    if (!first)
      return false;
    list[at] = withWholeTrips(std::move(loop), counter, *first, *valueFor(span, start->code));
    return true;
  }

  Stmt withWholeTrips(Stmt loop, Variable *counter, const Expr &first, const Expr &last) {
    Type type = unsignedOf(counter->type);
    Variable *lowest = function.makeVariable("lowest_" + counter->name, type, Qualifier::Const);
    Variable *ahead = function.makeVariable("ahead", type);
    Variable *own = &function.variables.emplace_back(*counter);
    own->isDeclaredApart = true;
    Expr test = loop.code.bare();
    Expr step = loop.step.empty() ? loop.body.back().code : loop.step[0].code;
    Expr now = Expr(lowest) + ahead;

    Stmts body = copyOf({loop.body.begin(), loop.body.end() - loop.step.empty()}, counter, own);
    body.insert(body.begin(),
                makeDeclare(own, cast(intType, now) + asType(intType, function.localIds[0])));
    Stmt whole = makeEndlessLoop(function, std::move(body));
    whole.code = binary(Op::And, binary(Op::AtMost, now, INT32_MAX - span),
                        binary(test->op, asType(counter->type, now + span), test.operand(1)));
    // A narrower part of the start may wrap round within the row.
    if (type.bits > 32)
      whole.code =
          binary(Op::And, binary(Op::Equal, asType(type, last) - lowest, span), whole.code);
    whole.step =
        listOf(makeSimple(update(Op::Add, {ahead, Access::Modify}, asType(type, step.operand(1)))));
    whole.first = loop.first;
    function.remarks.push_back({Remark::Outcome::Done, "whole trips", loop.first,
                                "the trips that all work-items make get a loop of their own"});

    Stmts all = std::exchange(loop.init, {});
    append(all,
           listOf(makeDeclare(lowest, asType(type, first)), makeDeclare(ahead, 0), std::move(whole),
                  makeSimple(update(Op::Add, {counter, Access::Modify}, ahead))));
    all.front().leading =
        std::exchange(loop.leading, {{"// The trips that only some work-items make."}});
    all.push_back(std::move(loop));
    return makeBlock(std::move(all));
  }

  Program &program;
  Function &function;
  Values values;
  Values estimates;
  uint64_t span; ///< From the first item of a row to the last.
  llvm::DenseMap<const Variable *, Expr> definitions;
};

} // namespace

void peelWholeTrips(Program &program, Function &function, const Traits &traits) {
  constexpr uint64_t leastItems = 8;
  if (!CostModel(traits).vectorisesItemLoops(function.mapping) ||
      function.mapping.logical[0] < leastItems || function.extents[0] || function.subGroupWidth)
    return;
  {
    ValueClasses classes(function, traits);
    if (mayCut(program, function))
      TripPeeler(program, function).visit(function.body);
  }
  summarise(function.body);
}

} // namespace clfold
