#include "PrivatePeak.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Analysis/CFG.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"

namespace clfold {

using namespace clang;

namespace {

/// A point in one function, with the call that goes on from it.
struct LivePoint {
  uint64_t bytes = 0; ///< The callee's peak included.
  SourceLocation location;
  std::vector<const VarDecl *> variables;
  const FunctionDecl *callee = nullptr;
};

/// A variable holds data from its first write to its last read. One whose address is kept may be
/// read at any time until its scope ends.
class PeakFinder {
public:
  PeakFinder(const FunctionDecl &function, const FunctionFacts &facts,
             llvm::function_ref<uint64_t(const FunctionDecl &)> peakOfCallee)
      : function(function), ast(function.getASTContext()), peakOfCallee(peakOfCallee) {
    for (const FunctionFacts::Use &use : facts.uses) {
      accessAt[use.reference] = use.access;
      if (holdsOwnData(*use.variable, use.access))
        indexOf.try_emplace(use.variable, indexOf.size());
    }
    escapes.resize(indexOf.size());
    for (const FunctionFacts::Use &use : facts.uses)
      if (use.access == Access::Escape && indexOf.count(use.variable))
        escapes.set(indexOf[use.variable]);
  }

  LivePoint run() {
    CFG::BuildOptions options;
    options.setAlwaysAdd(Stmt::DeclRefExprClass).setAlwaysAdd(Stmt::CallExprClass);
    options.AddLifetime = true;
    std::unique_ptr<CFG> graph = CFG::buildCFG(&function, function.getBody(), &ast, options);
    peak.location = function.getLocation();
    if (!graph)
      return peak;
    events.resize(graph->getNumBlockIDs());
    for (const CFGBlock *block : *graph)
      for (const CFGElement &element : *block)
        addEvent(element, events[block->getBlockID()]);

    std::vector<llvm::BitVector> written(events.size(), llvm::BitVector(indexOf.size()));
    std::vector<llvm::BitVector> needed = written;
    for (auto [variable, index] : indexOf)
      written[graph->getEntry().getBlockID()][index] = isa<ParmVarDecl>(variable);
    propagate(*graph, written, /*forward=*/true);
    propagate(*graph, needed, /*forward=*/false);
    for (const CFGBlock *block : *graph)
      measure(events[block->getBlockID()], written[block->getBlockID()],
              needed[block->getBlockID()]);
    return peak;
  }

private:
  struct Event {
    enum class Kind { Begin, Read, Write, Modify, End, Call };

    Kind kind;
    unsigned variable = 0;
    const Stmt *statement = nullptr;
  };
  using Kind = Event::Kind;

  /// Constants and a kernel's unchanged arguments are not kept for each work-item.
  bool holdsOwnData(const VarDecl &variable, Access access) const {
    if (ast.getBaseElementType(variable.getType()).getAddressSpace() != LangAS::opencl_private)
      return false;
    if (isa<ParmVarDecl>(variable))
      return !isKernel(function) || mayWrite(access);
    return mayWrite(access) || !variable.hasInit() || variable.getType()->isArrayType() ||
           !variable.getInit()->isConstantInitializer(ast, false);
  }

  void addEvent(const CFGElement &element, std::vector<Event> &list) {
    auto add = [&](Kind kind, const Decl *variable, const Stmt *statement) {
      if (auto known = indexOf.find(dyn_cast<VarDecl>(variable)); known != indexOf.end())
        list.push_back({kind, known->second, statement});
    };
    if (auto end = element.getAs<CFGLifetimeEnds>())
      return add(Kind::End, end->getVarDecl(), nullptr);
    auto step = element.getAs<CFGStmt>();
    const Stmt *statement = step ? step->getStmt() : nullptr;
    if (const auto *declarations = dyn_cast_or_null<DeclStmt>(statement)) {
      for (const Decl *declaration : declarations->decls())
        add(isa<VarDecl>(declaration) && cast<VarDecl>(declaration)->hasInit() ? Kind::Write
                                                                               : Kind::Begin,
            declaration, statement);
    } else if (const auto *name = dyn_cast_or_null<DeclRefExpr>(statement)) {
      if (Access access = accessAt.lookup(name); access >= Access::Read)
        add(access == Access::Read    ? Kind::Read
            : access == Access::Write ? Kind::Write
                                      : Kind::Modify,
            name->getDecl(), statement);
    } else if (const auto *call = dyn_cast_or_null<CallExpr>(statement);
               call && definitionOfCallee(*call)) {
      // What the call borrows is in use until it returns.
      list.push_back({Kind::Call, 0, call});
      for (const Expr *argument : call->arguments())
        if (const DeclRefExpr *lent = lentBy(argument))
          add(Kind::Read, lent->getDecl(), nullptr);
    }
  }

  const DeclRefExpr *lentBy(const Stmt *argument) const {
    if (const auto *name = dyn_cast<DeclRefExpr>(argument))
      return takesAddress(accessAt.lookup(name)) ? name : nullptr;
    for (const Stmt *child : argument->children())
      if (const DeclRefExpr *name = child ? lentBy(child) : nullptr)
        return name;
    return nullptr;
  }

  static void stepForward(const Event &event, llvm::BitVector &written) {
    if (event.kind != Kind::Call && event.kind != Kind::Read)
      written[event.variable] = event.kind == Kind::Write || event.kind == Kind::Modify;
  }

  static void stepBack(const Event &event, llvm::BitVector &needed) {
    if (event.kind != Kind::Call)
      needed[event.variable] = event.kind == Kind::Read || event.kind == Kind::Modify;
  }

  /// `sets` holds what is known where each block is entered, in that direction.
  void propagate(const CFG &graph, std::vector<llvm::BitVector> &sets, bool forward) {
    // Clang numbers the blocks from the exit.
    std::vector<const CFGBlock *> pending(graph.begin(), graph.end());
    if (!forward)
      std::ranges::reverse(pending);
    while (!pending.empty()) {
      const CFGBlock *block = pending.back();
      pending.pop_back();
      llvm::BitVector set = sets[block->getBlockID()];
      const std::vector<Event> &list = events[block->getBlockID()];
      for (size_t at = 0; at < list.size(); ++at)
        forward ? stepForward(list[at], set) : stepBack(list[list.size() - 1 - at], set);
      for (const CFGBlock *next : forward ? block->succs() : block->preds())
        if (next && set.test(sets[next->getBlockID()])) {
          sets[next->getBlockID()] |= set;
          pending.push_back(next);
        }
    }
  }

  void measure(const std::vector<Event> &list, llvm::BitVector written, llvm::BitVector needed) {
    std::vector<bool> wasWritten;
    for (const Event &event : list) {
      wasWritten.push_back(event.kind != Kind::Call && written[event.variable]);
      stepForward(event, written);
    }
    for (size_t at = list.size(); at-- > 0;) {
      const Event &event = list[at];
      stepBack(event, needed);
      if (event.statement && event.kind != Kind::Begin && event.kind != Kind::Write) {
        llvm::BitVector live = needed;
        live |= escapes;
        consider(event, live &= written);
      }
      if (event.kind != Kind::Call)
        written[event.variable] = wasWritten[at];
    }
  }

  void consider(const Event &event, const llvm::BitVector &live) {
    LivePoint point{0, event.statement->getBeginLoc()};
    for (unsigned index : live.set_bits()) {
      point.variables.push_back(indexOf.begin()[index].first);
      point.bytes += ast.getTypeSizeInChars(point.variables.back()->getType()).getQuantity();
    }
    if (event.kind == Kind::Call) {
      point.callee = definitionOfCallee(*cast<CallExpr>(event.statement));
      point.bytes += peakOfCallee(*point.callee);
    }
    if (point.bytes > peak.bytes ||
        (point.bytes && point.bytes == peak.bytes &&
         ast.getSourceManager().isBeforeInTranslationUnit(point.location, peak.location)))
      peak = std::move(point);
  }

  const FunctionDecl &function;
  ASTContext &ast;
  llvm::function_ref<uint64_t(const FunctionDecl &)> peakOfCallee;
  llvm::DenseMap<const DeclRefExpr *, Access> accessAt;
  llvm::MapVector<const VarDecl *, unsigned> indexOf;
  llvm::BitVector escapes;
  std::vector<std::vector<Event>> events; ///< By block.
  LivePoint peak;
};

} // namespace

PrivatePeak findPrivatePeak(const ParsedUnit &unit, ProgramFacts &facts,
                            const FunctionDecl &kernel) {
  std::map<const FunctionDecl *, LivePoint> peaks;
  std::function<uint64_t(const FunctionDecl &)> peakOf = [&](const FunctionDecl &function) {
    // A recursive call, which OpenCL forbids, finds the empty entry.
    auto [entry, isNew] = peaks.try_emplace(&function);
    if (isNew)
      entry->second = PeakFinder(function, facts.of(function), peakOf).run();
    return entry->second.bytes;
  };
  PrivatePeak peak{peakOf(kernel)};
  for (const FunctionDecl *function = &kernel; function;) {
    LivePoint point = std::move(peaks.extract(function).mapped());
    for (const VarDecl *variable : point.variables)
      peak.variables.push_back(sizeOf(unit, *variable));
    peak.line = lineAt(unit, point.location);
    function = peaks.contains(point.callee) && peaks[point.callee].bytes ? point.callee : nullptr;
    if (function)
      peak.calls.push_back(peak.line);
  }
  sortBySize(peak.variables);
  return peak;
}

} // namespace clfold
