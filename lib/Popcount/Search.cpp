#include "Search.h"

#include "Candidates.h"
#include "Guards.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace clfold {

using namespace clang;

namespace {

/// Enough for 64 bits at two statements each.
constexpr size_t longestRun = 140;

using Statements = llvm::ArrayRef<const Stmt *>;

struct NeedsHiddenCode {};

struct Finding {
  Candidate candidate;
  std::optional<Counterexample> miss;
};

class FunctionSearch {
public:
  FunctionSearch(const ParsedUnit &unit, const FunctionDecl &function, const FunctionFacts &facts,
                 const MarkedFunction &marks, std::optional<std::vector<HiddenCode>> hiddenCode,
                 const FunctionSet &settled, Rewrites &rewrites)
      : unit(unit), function(function), facts(facts), marks(marks), knowsHiddenCode(hiddenCode),
        hidden(std::move(hiddenCode).value_or(std::vector<HiddenCode>())),
        setting(unit.ast(), facts, hidden, settled), rewrites(rewrites) {}

  bool run() {
    search(function.getBody());
    return decisions != 0;
  }

private:
  const LaterUses &later() {
    if (!knowsHiddenCode)
      throw NeedsHiddenCode();
    if (!laterUses)
      laterUses.emplace(unit, function, facts, hidden, marks.hasGoto);
    return *laterUses;
  }

  void search(const Stmt *node, bool isValue = false) {
    if (!node || !marks.of(node).mayCount() || isa<UnaryExprOrTypeTraitExpr, ConstantExpr>(node))
      return;
    if (const auto *expression = dyn_cast<Expr>(node); expression && tryExpression(*expression))
      return;
    bool isLoop = isa<ForStmt, WhileStmt, DoStmt>(node);
    if (isLoop)
      loops.push_back(node);
    if (const auto *block = dyn_cast<CompoundStmt>(node)) {
      searchList({block->body_begin(), block->body_end()}, isValue, false);
    } else {
      for (const Stmt *child : node->children())
        if (llvm::isa_and_nonnull<ForStmt, WhileStmt, DoStmt, AttributedStmt>(child) &&
            !isa<AttributedStmt>(node))
          searchList(child, false, /*needsBraces=*/true);
        else
          search(child, isa<StmtExpr>(node));
    }
    if (isLoop)
      loops.pop_back();
  }

  /// With `keepsLast`, the last statement is the value of a statement expression.
  void searchList(Statements list, bool keepsLast, bool needsBraces) {
    // A conditional inside a count must be pinned, so that is the last resort.
    for (size_t at = 0; at < list.size();) {
      metConditional = false;
      size_t length = tryRun(list.drop_front(at), keepsLast, needsBraces, false);
      if (metConditional && !length && !startsCleanRun(list.drop_front(at + 1), keepsLast))
        length = tryRun(list.drop_front(at), keepsLast, needsBraces, true);
      if (!length)
        search(list[at]);
      at += std::max<size_t>(length, 1);
    }
  }

  /// Whether one of the next few statements starts a count that holds no conditional.
  bool startsCleanRun(Statements list, bool keepsLast) {
    constexpr size_t lookAhead = 8;
    for (size_t at = 0; at < std::min(list.size(), lookAhead); ++at)
      if (std::vector<Finding> findings = guessRuns(list.drop_front(at), keepsLast);
          !findings.empty() && !holdsConditional(findings.back().candidate))
        return true;
    return false;
  }

  /// Returns how many statements are dealt with.
  size_t tryRun(Statements list, bool keepsLast, bool needsBraces, bool takesConditionals) {
    std::vector<Finding> findings = guessRuns(list, keepsLast);
    // `for (x = anything; x; x &= x - 1)` counts what it starts from, whatever that is made of.
    const auto *loop = dyn_cast<ForStmt>(list[0]->stripLabelLikeStatements());
    if (findings.empty() && loop && marks.of(list[0]).mayCount()) {
      cutInitialisers(loop->getInit());
      if (!setting.cuts.empty())
        findings = guessRuns(list, keepsLast);
    }
    // The longest finding decides, since the start of a wrong count is often a right one.
    size_t length = 0;
    for (Finding &finding : llvm::reverse(findings)) {
      finding.candidate.needsBraces = needsBraces;
      if (finding.miss && !finding.miss->isRare &&
          holdsTrueCount(finding.candidate, list, keepsLast))
        continue;
      if (holdsConditional(finding.candidate) && !takesConditionals) {
        metConditional = true;
        if (finding.miss)
          break;
      } else if (decide(finding)) {
        length = finding.candidate.statements.size() + (finding.candidate.tail != nullptr);
        if (finding.candidate.tail && isa<IfStmt>(list[length - 1]))
          for (const Stmt *branch : {cast<IfStmt>(list[length - 1])->getThen(),
                                     cast<IfStmt>(list[length - 1])->getElse()})
            if (setting.cuts.clear(); branch)
              searchList(branch, false, true);
        break;
      }
    }
    setting.cuts.clear();
    return length;
  }

  /// Whether the near miss is more likely a true count of a changed operand, or one that is used
  /// on.
  bool holdsTrueCount(const Candidate &miss, Statements list, bool keepsLast) {
    for (size_t at = 0; at < miss.statements.size(); ++at)
      for (const Finding &part : guessRuns(list.drop_front(at), keepsLast))
        if (!part.miss && at + part.candidate.statements.size() <= miss.statements.size() &&
            part.candidate.claims.front().count->width >= miss.claims.front().count->width)
          return true;
    return false;
  }

  void cutInitialisers(const Stmt *start) {
    auto cut = [&](const Expr *value) {
      if (value && !value->isConstantInitializer(unit.ast(), false))
        setting.cuts.insert(value->IgnoreParenImpCasts());
    };
    if (const auto *declarations = dyn_cast_or_null<DeclStmt>(start)) {
      for (const Decl *declaration : declarations->decls())
        cut(isa<VarDecl>(declaration) ? cast<VarDecl>(declaration)->getInit() : nullptr);
    } else if (const auto *binary = dyn_cast_or_null<BinaryOperator>(start);
               binary && binary->isCommaOp()) {
      cutInitialisers(binary->getLHS());
      cutInitialisers(binary->getRHS());
    } else if (binary && binary->getOpcode() == BO_Assign) {
      cut(binary->getRHS());
    }
  }

  /// The runs from the first statement that pass the tests, or nearly, shortest first.
  std::vector<Finding> guessRuns(Statements list, bool keepsLast) {
    // The statement after the last pure one may still hold the end of the count.
    Marks ahead;
    size_t reach = 0;
    for (; reach < std::min(list.size(), longestRun) && !ahead.isImpure && !ahead.mayCount();
         ++reach)
      if (Marks next = marks.of(list[reach]); next.isImpure && !leadingValueOf(list[reach]))
        ahead.isImpure = true;
      else
        ahead |= next;
    if (!ahead.mayCount())
      return {};

    TestRun trial(setting);
    std::vector<Finding> findings;
    Marks seen;
    for (size_t length = 1; length <= std::min(longestRun, list.size() - keepsLast); ++length) {
      seen |= marks.of(list[length - 1]);
      if (seen.isImpure || !trial.run(*list[length - 1]))
        break;
      Candidate candidate{list.take_front(length),  nullptr,
                          function.getReturnType(), {},
                          trial.inputs(),           trial.writtenVariables()};
      Statements rest = list.drop_front(length);
      auto keep = [&](std::optional<Finding> finding) {
        if (finding && !startsWithStranger(finding->candidate) &&
            !capturesInput(finding->candidate, rest))
          findings.push_back(std::move(*finding));
      };
      if (trial.hasReturned()) {
        if (std::optional<Guess> guess = trial.guessResult();
            guess && guess->claim.count && seen.mayCount()) {
          candidate.claims.push_back(guess->claim);
          keep(Finding{candidate, guess->miss});
        }
        break;
      }
      if (!trial.goesOn())
        continue;
      if (seen.mayCount())
        keep(guessVariables(trial, candidate, rest));
      Marks withNext = seen;
      if (!rest.empty())
        withNext |= marks.of(rest[0]);
      if (!rest.empty() && withNext.mayCount() && !marks.of(rest[0]).callsForeignCount)
        keep(guessTail(trial, candidate, rest));
    }
    return findings;
  }

  /// Returns false if the finding is not one to speak of.
  bool decide(const Finding &finding) {
    const Candidate &candidate = finding.candidate;
    if (holdsForeignLine(candidate))
      return false;
    Verdict verdict = finding.miss ? Verdict{false, finding.miss} : prove(setting, candidate);
    if (verdict.isProved)
      rewrites.add(function, candidate, setting, verdict, later());
    else if (!verdict.miss)
      rewrites.remarkOnUnproved(candidate);
    else if (!isGuardedAgainst(setting, function, candidate, *verdict.miss))
      rewrites.warnOfMiss(candidate, *verdict.miss);
    ++decisions;
    return true;
  }

  std::optional<Finding> guessVariables(const TestRun &trial, Candidate candidate,
                                        Statements rest) {
    // A run ends with a statement that has a part in the count.
    if (llvm::none_of(candidate.written, [&](const VarDecl *variable) {
          const auto *last = dyn_cast<DeclStmt>(candidate.statements.back());
          if (last ? !llvm::is_contained(last->decls(), variable)
                   : !mentions(candidate.statements.back(), *variable))
            return false;
          std::optional<Guess> guess = trial.guess(*variable);
          return guess && guess->claim.count;
        }))
      return std::nullopt;
    std::optional<Counterexample> miss;
    std::vector<Claim> constants;
    for (const VarDecl *variable : candidate.written) {
      if (!later().isLiveAfter(*variable, candidate, rest, loops))
        continue;
      std::optional<Guess> guess = trial.guess(*variable);
      if (!guess)
        return std::nullopt;
      (guess->claim.count ? candidate.claims : constants).push_back(guess->claim);
      miss = miss ? miss : guess->miss;
    }
    if (candidate.claims.size() != 1)
      return std::nullopt;
    llvm::append_range(candidate.claims, constants);
    return Finding{std::move(candidate), miss};
  }

  /// The count may end inside the next statement: `out[i] = (x * 0x01010101) >> 24`.
  std::optional<Finding> guessTail(const TestRun &trial, Candidate candidate, Statements rest) {
    const Expr *value = leadingValueOf(rest[0]);
    auto isWritten = [&](const VarDecl &variable) {
      return llvm::is_contained(candidate.written, &variable);
    };
    // Only the statement's own final store or call may change what is counted.
    if (!mentions(value, isWritten) ||
        llvm::any_of(value->IgnoreParenImpCasts()->children(), [&](const Stmt *child) {
          return !llvm::isa_and_nonnull<Expr>(child) || hasEffects(*cast<Expr>(child));
        }))
      return std::nullopt;
    for (std::vector<const Expr *> pending{value}; !pending.empty();) {
      const Expr *tail = pending.back();
      pending.pop_back();
      if (!mentions(tail, isWritten) || isa<UnaryExprOrTypeTraitExpr>(tail))
        continue;
      std::optional<Guess> guess;
      if (mayBeCount(unit.ast(), *tail))
        guess = trial.guess(*tail, candidate.inputs);
      if (!guess || !guess->claim.count) {
        for (const Stmt *child : tail->children())
          pending.push_back(dyn_cast_or_null<Expr>(child));
        continue;
      }
      candidate.tail = tail;
      candidate.claims = {guess->claim};
      if (llvm::any_of(candidate.written, [&](const VarDecl *variable) {
            return later().isLiveAfter(*variable, candidate, rest, loops);
          }))
        return std::nullopt;
      return Finding{std::move(candidate), guess->miss};
    }
    return std::nullopt;
  }

  bool hasEffects(const Expr &expression) const { return expression.HasSideEffects(unit.ast()); }

  llvm::ArrayRef<Directive> directivesIn(const Candidate &candidate) {
    later(); // It prepares the function's tokens.
    TokenRange range = rangeOf(unit, candidate);
    const Preprocessed &source = unit.tokens().source;
    auto [first, last] = source.directivesBefore({range.begin + 1, range.end});
    return llvm::ArrayRef(source.directives).slice(first, last - first);
  }

  bool holdsConditional(const Candidate &candidate) {
    return llvm::any_of(directivesIn(candidate),
                        [](const Directive &line) { return line.isConditional(); });
  }

  /// A line that the rewrite could not drop.
  bool holdsForeignLine(const Candidate &candidate) {
    TokenRange range = (later(), rangeOf(unit, candidate));
    return unit.tokens().placeOf(range.begin).file != unit.tokens().placeOf(range.end - 1).file ||
           llvm::any_of(directivesIn(candidate), [](const Directive &line) {
             return line.kind == Directive::Kind::Include ||
                    (line.kind == Directive::Kind::Pragma &&
                     line.text.find("unroll") == std::string::npos);
           });
  }

  /// An entry of a table of counts is the count of any index that stays inside the table.
  bool tryEntry(const Expr &expression) {
    const auto *load = dyn_cast<ImplicitCastExpr>(&expression);
    const auto *entry = load && load->getCastKind() == CK_LValueToRValue
                            ? dyn_cast<ArraySubscriptExpr>(load->getSubExpr()->IgnoreParens())
                            : nullptr;
    setting.fixedVariables.clear();
    const std::vector<uint64_t> *table = entry ? setting.tableAt(*entry->getBase()) : nullptr;
    if (!table || (table->size() != 1 << 8 && table->size() != 1 << 16) ||
        usedBitsOf(unit.ast(), *entry->getIdx()) > llvm::Log2_64(table->size()) ||
        !holdsCounts(*table) || integerTypeOf(unit.ast(), expression.getType())->isAddressSized)
      return false;
    Candidate candidate{{}, &expression};
    candidate.claims = {{nullptr, Count{llvm::Log2_64(table->size())}}};
    candidate.inputs = {entry->getIdx()->IgnoreParenImpCasts()};
    if (holdsForeignLine(candidate))
      return false;
    rewrites.add(function, candidate, setting, {}, later());
    ++decisions;
    return true;
  }

  bool tryExpression(const Expr &expression) {
    if (marks.of(&expression).isImpure)
      return false;
    if (marks.of(&expression).readsCountTable && tryEntry(expression))
      return true;
    if (!mayBeCount(unit.ast(), expression))
      return false;
    auto attempt = [&] {
      Candidate candidate{{}, &expression};
      std::optional<Guess> guess = TestRun(setting).guess(expression, candidate.inputs);
      if (!guess || !guess->claim.count)
        return false;
      candidate.claims = {guess->claim};
      return decide({candidate, guess->miss});
    };
    if (attempt())
      return true;
    // A macro repeats its argument, which is counted as a whole, whatever it is made of.
    for (const Expr *part : macroArgumentsOf(expression)) {
      forEachNode(&expression, [&](const Stmt &node) {
        if (const auto *other = dyn_cast<Expr>(&node);
            other && isSameExpression(unit.ast(), *part, *other))
          setting.cuts.insert(other);
      });
      bool found = setting.cuts.size() > 1 && attempt();
      setting.cuts.clear();
      if (found)
        return true;
    }
    return false;
  }

  const ParsedUnit &unit;
  const FunctionDecl &function;
  const FunctionFacts &facts;
  const MarkedFunction &marks;
  bool knowsHiddenCode;
  std::vector<HiddenCode> hidden;
  Setting setting;
  Rewrites &rewrites;
  std::optional<LaterUses> laterUses;
  std::vector<const Stmt *> loops;
  size_t decisions = 0;
  bool metConditional = false;
};

} // namespace

bool searchFunction(const ParsedUnit &unit, const FunctionDecl &function,
                    const FunctionFacts &facts, const MarkedFunction &marks,
                    const CountSearch &options, const FunctionSet &settled, Rewrites &rewrites) {
  // Reading the other branches costs more than all the tests, so a first pass goes without.
  try {
    return FunctionSearch(unit, function, facts, marks, std::nullopt, settled, rewrites).run();
  } catch (const NeedsHiddenCode &) {
    return FunctionSearch(unit, function, facts, marks, options.hiddenCodeIn(function), settled,
                          rewrites)
        .run();
  }
}

} // namespace clfold
