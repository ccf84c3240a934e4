#include "IR/Tree.h"

#include <algorithm>
#include <utility>

namespace clfold {

using Kind = Stmt::Kind;

bool Stmt::isCompound() const {
  return kind == Kind::Block || kind == Kind::If || kind == Kind::Loop || kind == Kind::Switch ||
         kind == Kind::ItemLoop;
}

Variable *Function::makeVariable(std::string name, Code type) {
  Variable &variable = variables.emplace_back(Variable{std::move(name), true});
  variable.written.specifiers = std::move(type);
  variable.assignable = variable.written;
  return &variable;
}

Target *Function::makeTarget(std::string name, std::string flagName) {
  return &targets.emplace_back(Target{std::move(name), std::move(flagName)});
}

Stmt makeSimple(Code code) { return {Kind::Simple, std::move(code)}; }

Stmt makeDeclare(Variable *variable, Code initialiser) {
  Stmt statement{Kind::Declare, std::move(initialiser), variable};
  statement.isShared = variable->storage == Storage::Shared;
  return statement;
}

Stmt makeAssign(Variable *variable, Code value) {
  return makeSimple(Code(variable, Access::Write) + " = " + std::move(value));
}

Stmt makeInitialise(Variable *variable, Code initialiser) {
  variable->isDeclaredApart = true;
  return {Kind::Initialise, std::move(initialiser), variable};
}

Stmt makeBarrier(Code fences) { return {Kind::Barrier, "barrier(" + std::move(fences) + ")"}; }

Stmt makeBlock(Stmts body, Target *target) {
  return {.kind = Kind::Block, .target = target, .body = std::move(body)};
}

Stmt makeIf(Code condition, Stmts body, Stmts otherwise) {
  return {.kind = Kind::If,
          .code = std::move(condition),
          .body = std::move(body),
          .otherwise = std::move(otherwise)};
}

Stmt makeJump(Target *target) { return {.kind = Kind::Jump, .target = target}; }
Stmt makeLabel(Target *target) { return {.kind = Kind::Label, .target = target}; }

Stmt makeEndlessLoop(Function &function, Stmts body) {
  return {.kind = Kind::Loop,
          .target = function.makeTarget("after_loop", "left_loop"),
          .next = function.makeTarget("next_trip", "skips_trip"),
          .body = std::move(body)};
}

Stmt makeCountedLoop(Function &function, Variable *counter, Code first, Code end, uint64_t stride,
                     Stmts body) {
  Stmt loop = makeEndlessLoop(function, std::move(body));
  loop.init.push_back(makeDeclare(counter, std::move(first)));
  loop.code = Code(counter) + " < " + std::move(end);
  loop.step.push_back(
      makeSimple(Code(counter, Access::Modify) + (stride == 1 ? "++" : " += " + Code(stride))));
  return loop;
}

void append(Stmts &list, Stmts more) {
  list.insert(list.end(), std::make_move_iterator(more.begin()),
              std::make_move_iterator(more.end()));
}

Stmt commentsAlone(std::vector<Trivia> trivia) {
  return {.isExpression = false, .leading = std::move(trivia)};
}

void dropFinalJumps(Stmts &list, const Target *target) {
  auto last = std::find_if(list.rbegin(), list.rend(),
                           [](const Stmt &statement) { return !statement.isCommentOnly(); });
  if (last == list.rend())
    return;
  if (last->kind == Kind::Jump && last->target == target) {
    Stmt comments = commentsAlone(std::move(last->leading));
    if (!last->trailing.empty())
      comments.leading.push_back({last->trailing});
    *last = std::move(comments);
    if (last->leading.empty())
      list.erase(std::prev(last.base()));
  } else if (last->kind == Kind::If || last->kind == Kind::Block) {
    dropFinalJumps(last->body, target);
    dropFinalJumps(last->otherwise, target);
  }
}

bool jumpsTo(const Stmt &root, const Target *target) {
  bool found = false;
  forEachStmt(root, [&](const Stmt &statement) {
    found |= statement.kind == Kind::Jump && statement.target == target;
  });
  return found;
}

Code allFences(const Function &function) {
  Code fences = "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE";
  return function.version >= 200 ? fences + " | CLK_IMAGE_MEM_FENCE" : fences;
}

void forEachStmt(Stmt &root, const std::function<void(Stmt &)> &visit) {
  visit(root);
  for (Stmts *list : root.lists())
    for (Stmt &child : *list)
      forEachStmt(child, visit);
}

void forEachStmt(const Stmt &root, const std::function<void(const Stmt &)> &visit) {
  visit(root);
  for (const Stmts *list : root.lists())
    for (const Stmt &child : *list)
      forEachStmt(child, visit);
}

void forEachCode(const Stmt &statement, const std::function<void(const Code &)> &visit) {
  if (statement.variable)
    for (const Declarator *type : {&statement.variable->written, &statement.variable->assignable})
      for (const Code *part : {&type->specifiers, &type->prefix, &type->suffix})
        visit(*part);
  for (const Code *part : {&statement.code, &statement.hints})
    visit(*part);
}

void forEachUse(const Stmt &statement, const std::function<void(Variable &, Access)> &visit) {
  forEachCode(statement, [&](const Code &code) {
    for (const Piece &piece : code.pieces)
      if (piece.variable)
        visit(*piece.variable, piece.access);
  });
  if (statement.variable)
    visit(*statement.variable, statement.code.empty() ? Access::Declare : Access::Write);
}

void summarise(Stmt &root) {
  Effects effects = root.code.effects;
  for (Stmts *list : root.lists())
    for (Stmt &child : *list) {
      summarise(child);
      effects |= child.effects;
    }
  if (root.kind == Kind::Barrier)
    effects |= Effect::Barrier;
  if (root.kind == Kind::Jump || root.kind == Kind::Label || root.kind == Kind::Case)
    effects |= Effect::Jumps;
  if ((root.kind == Kind::Loop || root.isSealed) && effects.has(Effect::Ordered))
    effects |= Effect::MayBlock;
  root.effects = effects;
}

namespace {

/// Makes room after the body for statements that `continue` must not skip.
void encloseBody(Stmt &loop) {
  if (!loop.next)
    return;
  if (jumpsTo(loop, loop.next)) {
    loop.body = listOf(makeBlock(std::move(loop.body), loop.next));
    summarise(loop.body.front());
  }
  loop.next = nullptr;
}

} // namespace

void openStep(Stmt &loop) {
  if (loop.step.empty())
    return;
  encloseBody(loop);
  append(loop.body, std::exchange(loop.step, {}));
  loop.hints = {};
}

size_t openTest(Stmt &loop, Stmts prelude) {
  prelude.push_back(
      makeIf("!(" + std::exchange(loop.code, {}) + ")", listOf(makeJump(loop.target))));
  summarise(prelude.back());
  size_t count = prelude.size();
  if (loop.form == Stmt::LoopForm::DoWhile) {
    encloseBody(loop);
    append(loop.body, std::move(prelude));
    count = loop.body.size();
  } else {
    append(prelude, std::move(loop.body));
    loop.body = std::move(prelude);
  }
  loop.form = Stmt::LoopForm::For;
  loop.hints = {}; // A driver warns when it cannot unroll a loop as asked.
  loop.first = noIndex;
  loop.isBounded = false;
  return count;
}

} // namespace clfold
