// Lifting whole functions: the kernel, the calls that it inlines and the helpers that it clones.
#include "Comments.h"
#include "Lifter.h"

#include "llvm/Support/SaveAndRestore.h"

namespace clfold {

using clang::FunctionDecl;
using clang::ParmVarDecl;
using clang::QualType;

namespace {

constexpr size_t maxInlinedTokens = 500'000;

bool cannotBeCopied(QualType type) {
  return type->isImageType() || type->isSamplerT() || type->isPipeType();
}

} // namespace

LiftedKernel liftKernel(Program &program, const Kernel &kernel, const Mapping &mapping,
                        TokenIndex landing) {
  KernelContext context{program, mapping, landing, std::max(landing, kernel.tokens.end - 1)};
  auto function = std::make_unique<Function>(Function{mapping, program.unit.options().version});
  Lifter(context, *function, false).liftKernel(*kernel.definition);
  for (const Variable &variable : function->variables)
    if (!variable.isGenerated)
      program.assumptions.variableNames.insert(variable.name);
  return {std::move(function), std::move(context.helpers)};
}

Lifter::Lifter(KernelContext &context, Function &function, bool isClone)
    : context(context), program(context.program), tokens(program.tokens), ast(program.unit.ast()),
      function(function), isClone(isClone), ids(function, isClone), groupOperations(function, ids),
      floatState(floatStateAt(context.landing)) {}

Lifter::Frame Lifter::frameFor(const FunctionDecl &definition) {
  auto [entry, isNew] = context.indices.try_emplace(&definition, program, definition);
  if (isNew)
    program.assumptions.rewritten.push_back(&definition);
  return {definition, entry->second};
}

void Lifter::finishFrame() {
  // The kernel's own signature stays where it is, unless the body copies a part of it.
  TokenRange range = frame->index.range;
  if (frame->returnTarget == function.body.target && !isClone &&
      llvm::none_of(frame->function.parameters(), [&](const ParmVarDecl *parameter) {
        return frame->index.usageOf(parameter).isWritten;
      }))
    range = rangeOf(*frame->function.getBody());
  assumeConditionalsIn(program, range, frame->keptConditionals);
}

void FloatState::apply(const Directive &pragma, uint32_t index) {
  if (pragma.text.find("FP_CONTRACT") == std::string::npos)
    otherPragma = index;
  else
    contraction = pragma.text.substr(pragma.text.rfind(' ') + 1);
}

FloatState Lifter::floatStateAt(TokenIndex token) const {
  FloatState state;
  auto [first, last] = tokens.source.directivesBefore({0, token + 1});
  for (uint32_t at = first; at < last; ++at) {
    const Directive &directive = tokens.source.directives[at];
    if (directive.kind != Directive::Kind::Pragma ||
        classifyPragma(directive.text) != PragmaKind::FloatingPoint)
      continue;
    // Inside a function, such a pragma must open a block, and it ends with that block.
    if (directive.before == 0 || tokens[directive.before - 1].text != "{")
      state.apply(directive, at);
  }
  return state;
}

/// Returns the pragma, if any, that makes the body of `definition` compute as it does at home.
Code Lifter::enterFloatState(const FunctionDecl &definition) {
  FloatState home = floatStateAt(frame->index.range.begin);
  if (!frame->index.facts.effects.has(Effect::FloatMath))
    return {};
  if (home.otherPragma != floatState.otherPragma)
    program.unit.refuse(definition.getLocation(),
                        "'" + definition.getNameAsString() +
                            "' must move to where other floating-point pragmas hold, which would "
                            "change its results; put such pragmas at the top of the file");
  bool isAlike = home.contraction == floatState.contraction;
  TokenIndex &from = program.assumptions.floatMovesFrom;
  if (!isAlike || frame->index.range.begin != context.landing)
    from = std::min(from, isAlike ? std::min(frame->index.range.begin, context.landing) + 1 : 0);
  if (isAlike)
    return {};
  floatState = home;
  return makePragma("OPENCL FP_CONTRACT " + home.contraction);
}

Stmt Lifter::liftBody(const FunctionDecl &definition) {
  llvm::SaveAndRestore restoreState(floatState);
  Code pragma = enterFloatState(definition);
  Stmt block = liftCompound(*llvm::cast<clang::CompoundStmt>(definition.getBody()));
  block.hints = std::move(pragma) + std::move(block.hints);
  block.target = frame->returnTarget;
  block.first = noIndex;
  finishFrame();
  return block;
}

void Lifter::liftKernel(const FunctionDecl &kernel) {
  Frame top = frameFor(kernel);
  frame = &top;
  function.body.target = top.returnTarget = function.makeTarget("done", "returned");
  Stmts copies;
  for (const ParmVarDecl *parameter : kernel.parameters())
    bindKernelParameter(*parameter, copies);
  function.body = liftBody(kernel);
  frame = nullptr;

  Stmts all = groupOperations.declarations();
  append(all, std::move(kernelScope));
  append(all, ids.declarations());
  append(all, std::move(copies));
  append(all, std::move(function.body.body));
  function.body.body = std::move(all);
}

void Lifter::bindKernelParameter(const ParmVarDecl &parameter, Stmts &out) {
  if (!parameter.getIdentifier())
    return;
  Variable *argument = &function.variables.emplace_back(Variable{parameter.getNameAsString()});
  argument->isParameter = true;
  argument->storage = Storage::Shared;
  function.parameters.push_back(argument);
  frame->variablesInScope.push_back(&parameter);
  frame->bindings[&parameter] = argument;
  if (!frame->index.usageOf(&parameter).isWritten)
    return;
  Variable *copy = declareParameter(parameter);
  copy->name = "own_" + copy->name;
  copy->isGenerated = true;
  copy->nameToken = noIndex;
  frame->bindings[&parameter] = copy;
  out.push_back(makeDeclare(copy, argument));
}

void Lifter::bindArgument(const ParmVarDecl &parameter, const clang::Expr &argument, Frame &callee,
                          Stmts &out) {
  if (!parameter.getIdentifier())
    return discard(argument, out);
  Code passed = value(argument, out);
  callee.variablesInScope.push_back(&parameter);
  if (cannotBeCopied(parameter.getType())) {
    callee.bindings[&parameter] = bracketed(std::move(passed));
    return;
  }

  // A parameter that never changes is just another name for a variable that cannot change.
  const auto *reference = llvm::dyn_cast<clang::DeclRefExpr>(argument.IgnoreParenImpCasts());
  const auto *named = reference ? llvm::dyn_cast<clang::VarDecl>(reference->getDecl()) : nullptr;
  FunctionIndex::Usage usage = callee.index.usageOf(&parameter);
  auto isHiddenBy = [&](const clang::Decl *declaration) {
    const auto *local = llvm::dyn_cast<clang::NamedDecl>(declaration);
    return local && !llvm::isa<ParmVarDecl>(local) &&
           local->getNameAsString() == passed.asVariable()->name;
  };
  if (named && passed.asVariable() && !usage.isWritten &&
      llvm::none_of(callee.function.decls(), isHiddenBy)) {
    QualType type = named->getType();
    bool isPrivate = type.getAddressSpace() == clang::LangAS::opencl_private;
    bool sameValue = isPrivate && !type->isArrayType() && !type.isVolatileQualified() &&
                     !passed.asVariable()->isAddressTaken;
    bool sameAddress = !isPrivate && type->isArrayType() && !usage.isMentioned;
    if ((sameValue || sameAddress) &&
        ast.hasSameUnqualifiedType(sameValue ? type : ast.getArrayDecayedType(type),
                                   parameter.getType())) {
      // On another device, a macro or a typedef could make the two types differ.
      program.assumptions.spellsTypes |=
          parameter.getTypeSpecStartLoc().isMacroID() || named->getTypeSpecStartLoc().isMacroID() ||
          (sameValue && type.getUnqualifiedType().getAsString() !=
                            parameter.getType().getUnqualifiedType().getAsString());
      callee.bindings[&parameter] = passed.asVariable();
      return;
    }
  }
  llvm::SaveAndRestore inCallee(frame, &callee);
  Variable *variable = declareParameter(parameter);
  callee.bindings[&parameter] = variable;
  out.push_back(makeDeclare(variable, std::move(passed)));
}

Code Lifter::inlineCall(const clang::CallExpr &call, bool needsResult, Stmts &out) {
  const FunctionDecl &definition = *definitionOfCallee(call);
  Frame callee = frameFor(definition);
  context.inlinedTokens += callee.index.range.end - callee.index.range.begin;
  if (context.inlinedTokens > maxInlinedTokens)
    program.unit.refuse(call.getBeginLoc(),
                        "inlining the calls that reach a barrier passes the limit of 500,000 "
                        "tokens for one kernel; call such functions from loops instead");
  if (call.getNumArgs() != definition.getNumParams())
    program.unit.refuse(call.getBeginLoc(), "this call does not match the function's parameters");

  Stmts inlined;
  for (unsigned i = 0; i < call.getNumArgs(); ++i) {
    llvm::SaveAndRestore outermost(unconditional, unconditional ? unconditional : &out);
    bindArgument(*definition.getParamDecl(i), *call.getArg(i), callee, inlined);
  }
  llvm::SaveAndRestore inCallee(frame, &callee);
  llvm::SaveAndRestore<Stmts *> outsideChoice(unconditional, nullptr);
  std::string name = definition.getNameAsString();
  callee.returnTarget = function.makeTarget(name + "_done", name + "_returned");
  if (needsResult && !definition.getReturnType()->isVoidType())
    callee.result = declareResult(definition);
  Stmts body;
  appendBlock(liftBody(definition), body);

  if (callee.result) {
    size_t returns = 0;
    for (const Stmt &statement : body)
      forEachStmt(statement, [&](const Stmt &s) { returns += s.variable == callee.result; });
    if (returns == 1 && body.back().variable == callee.result) {
      body.back().kind = Stmt::Kind::Declare;
      callee.result->isDeclaredApart = false;
    } else {
      inlined.push_back(makeDeclare(callee.result));
    }
  }
  append(inlined, std::move(body));
  if (!inlined.empty())
    inlined[0].leading.insert(inlined[0].leading.begin(), {"// " + name + "(), inlined"});
  append(out, std::move(inlined));
  return callee.result ? Code(callee.result) : Code("(void)0");
}

std::string
Lifter::addedFunction(const FunctionDecl *original, const std::string &wanted,
                      const std::function<void(Function &, const std::string &)> &define) {
  const Mapping &mapping = function.mapping;
  std::tuple key(original, original ? mapping.logical : Size(),
                 original ? mapping.physical : Size());
  auto found = program.added.find(key);
  if (found != program.added.end() && found->second.landing <= context.landing)
    return found->second.name;
  std::string name = program.freshName(wanted);
  auto helper = std::make_unique<Function>(Function{mapping, function.version});
  helper->name = name;
  define(*helper, name);
  context.helpers.push_back(std::move(helper));
  program.added[key] = {name, context.landing};
  return name;
}

/// The local ids that a clone of `helper` takes after its own parameters.
Code Lifter::idParameters(const FunctionDecl &helper, bool declares) {
  Code list;
  if (!program.facts.of(helper).effects.has(Effect::Varies))
    return list;
  for (Variable *id : function.localIds)
    if (id)
      list += compose(
          "$$$", {list.empty() && helper.param_empty() ? "" : ", ", declares ? "size_t " : "", id});
  return list;
}

void Lifter::liftClone(const FunctionDecl &helper, const std::string &name) {
  Frame top = frameFor(helper);
  frame = &top;
  TokenIndex nameToken = tokens.indexOf(helper.getLocation());
  TokenIndex open = nameToken;
  while (tokens[open].text != "(")
    ++open;
  TokenIndex close = tokens.closerOf(open);
  TokenRange body = rangeOf(*helper.getBody());
  if (helper.isVariadic() || tokens[body.begin - 1].text == ";")
    program.unit.refuse(helper.getLocation(), "a function that asks for work-item ids needs a "
                                              "plain parameter list to be folded");

  top.substitutions[nameToken] = {nameToken + 1, name};
  if (Code extra = idParameters(helper, true); !extra.empty())
    top.substitutions[helper.param_empty() ? open + 1 : close] = {close + 1, extra + ")"};
  if (Code pragma = enterFloatState(helper); !pragma.empty())
    top.substitutions[body.begin] = {body.begin + 1, "{" + std::move(pragma)};
  function.body = makeSimple(code(top.index.range));
  function.body.isExpression = false;
  function.body.leading.push_back({"// " + helper.getNameAsString() + "() for a folded group of " +
                                   function.mapping.logical.str() + " work-items."});
  finishFrame();
  frame = nullptr;
}

} // namespace clfold
