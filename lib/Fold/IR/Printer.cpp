// Writes the tree as tokens and lines. Spacing within leaves, and macros, are left to the Speller.
#include "Lower/Passes.h"

#include "clfold/Frontend/Diagnostic.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clfold {
namespace {

using Kind = Stmt::Kind;

bool hasSameSpecifiers(const Stmt &left, const Stmt &right) {
  if (left.kind != Kind::Declare || right.kind != Kind::Declare)
    return false;
  auto same = [](const Piece &a, const Piece &b) {
    return a.source == b.source && a.text == b.text && a.source.begin != noIndex;
  };
  auto isWrapped = [](const Stmt &s) { return s.variable->isWrapped(); };
  return !isWrapped(left) && !isWrapped(right) &&
         std::ranges::equal(left.variable->declarator().specifiers.pieces,
                            right.variable->declarator().specifiers.pieces, same);
}

bool isExpression(const Stmt &statement) {
  return statement.kind == Kind::Simple && statement.isExpression && !statement.isShared &&
         statement.leading.empty();
}

bool fitsHeader(const Stmts &list) {
  return llvm::all_of(list, isExpression) || llvm::all_of(list, [&](const Stmt &statement) {
           return statement.leading.empty() &&
                  (&statement == &list[0] ? statement.kind == Kind::Declare
                                          : hasSameSpecifiers(list[0], statement));
         });
}

class Printer {
public:
  Printer(const Function &function, const NameRules &rules)
      : function(function), rules(rules), trips(function.mapping.trips()) {}

  Code run() && {
    if (function.body.kind == Kind::Block) {
      braces(function.body.body, function.body.hints, nullptr, noIndex);
    } else {
      trivia(function.body.leading);
      line();
      code(function.body.code);
    }
    return std::move(out);
  }

private:
  void text(std::string words, TokenIndex source = noIndex) {
    out.pieces.push_back({.text = std::move(words)});
    if (source != noIndex)
      out.pieces.back().source = {source, source + 1};
  }

  void line() {
    out.pieces.push_back({.kind = Piece::Kind::Line, .index = depth});
    isAtBlockStart = false;
  }

  void comment(std::string words) {
    out.pieces.push_back({.kind = Piece::Kind::Comment, .text = std::move(words)});
  }

  void trivia(const std::vector<Trivia> &list) {
    for (const Trivia &item : list) {
      if (item.afterBlankLine && !isAtBlockStart)
        line();
      if (!item.text.empty()) {
        line();
        comment(item.text);
      }
    }
  }

  std::string perDimension(const std::function<std::string(unsigned)> &subscript) const {
    std::string all;
    for (unsigned d = dimensionCount; d-- > 0;)
      if (function.mapping.folds(d))
        all += "[" + subscript(d) + "]";
    return all;
  }

  void code(const Code &leaf) {
    for (Piece piece : leaf.pieces) {
      if (const Variable *variable = std::exchange(piece.variable, nullptr)) {
        piece.kind = piece.isInactive ? Piece::Kind::Inactive : Piece::Kind::Text;
        piece.text = variable->name;
        if (variable->storage == Storage::Array)
          piece.text += perDimension([&](unsigned d) {
            if (piece.access == Access::Mention)
              return std::string("0");
            return function.items[d] ? function.items[d]->name : "item";
          });
        if (variable->isWrapped())
          piece.text += "." + variable->name;
      }
      out.pieces.push_back(std::move(piece));
    }
  }

  void declarator(const Stmt &statement) {
    const Variable &variable = *statement.variable;
    const Declarator &type = variable.declarator();
    std::string counts;
    if (variable.storage == Storage::Array)
      counts = perDimension([&](unsigned d) { return std::to_string(trips[d]); });
    code(type.prefix);
    text(variable.name + (variable.isWrapped() ? "" : counts), variable.nameToken);
    code(type.suffix);
    if (variable.isWrapped())
      text("; } " + variable.name + counts);
    if (!statement.code.empty()) {
      text(" = ");
      code(statement.code);
    }
  }

  /// A declaration or an expression, perhaps after a comma.
  void clause(const Stmt &statement, bool continues) {
    if (continues)
      text(", ");
    if (statement.kind != Kind::Declare)
      return code(statement.code);
    if (!continues) {
      const Declarator &type = statement.variable->declarator();
      if (statement.variable->isWrapped())
        text("struct { ");
      code(type.specifiers);
      if (!type.specifiers.empty() && type.specifiers.pieces.back().source.begin == noIndex)
        text(" ");
    }
    declarator(statement);
  }

  void clauses(const Stmts &list) {
    for (const Stmt &statement : list)
      clause(statement, &statement != &list.front());
  }

  const std::string &labelOf(const Target *target) {
    std::string &name = labels[target];
    while (name.empty()) {
      unsigned number = ++lastLabelNumber[target->name];
      std::string candidate = target->name + (number > 1 ? "_" + std::to_string(number) : "");
      if (!rules.isMacro(candidate) && labelNames.insert(candidate).second)
        name = candidate;
    }
    return name;
  }

  void label(const Target *target) {
    llvm::SaveAndRestore outdent(depth, depth - (depth > 0));
    line();
    text(labelOf(target) + ":;");
  }

  void labelIfUsed(const Target *target) {
    if (target && labels.contains(target))
      label(target);
  }

  void statements(const Stmts &list) {
    for (size_t at = 0; at < list.size(); ++at) {
      const Stmt &current = list[at];
      trivia(current.leading);
      if (current.kind == Kind::Declare) {
        line();
        clause(current, false);
        // Declarators that were written together stay together.
        while (at + 1 < list.size() && hasSameSpecifiers(current, list[at + 1]) &&
               list[at + 1].leading.empty() && list[at].trailing.empty())
          clause(list[++at], true);
        text(";");
      } else if (!current.isCommentOnly()) {
        statement(current, at + 1 < list.size() ? &list[at + 1] : nullptr);
      }
      if (!list[at].trailing.empty())
        comment(" " + list[at].trailing);
    }
  }

  void braces(const Stmts &list, const Code &pragmas, const Target *end, TokenIndex source,
              const char *open = "{") {
    text(open, source);
    ++depth;
    code(pragmas);
    isAtBlockStart = true;
    statements(list);
    labelIfUsed(end);
    --depth;
    line();
    text("}");
  }

  /// Returns whether it printed braces.
  bool branch(const Stmts &list, bool wantsBraces, const Target *end = nullptr) {
    bool isPlain =
        list.size() == 1 && list[0].leading.empty() &&
        (isExpression(list[0]) || list[0].kind == Kind::Jump || list[0].kind == Kind::Barrier);
    if (wantsBraces || !isPlain) {
      braces(list, {}, end, noIndex, " {");
      return true;
    }
    llvm::SaveAndRestore indent(depth, depth + 1);
    statements(list);
    return false;
  }

  void header(const char *keyword, const Stmt &statement, TokenIndex source) {
    text(keyword, source);
    text(" (");
    code(statement.code);
    text(")");
  }

  void choice(const Stmt &statement) {
    header("if", statement, statement.first);
    bool closed = branch(statement.body, statement.isBraced);
    if (statement.otherwise.empty())
      return;
    const Stmt &last = statement.otherwise.back();
    bool isChained = last.kind == Kind::If && last.trailing.empty() && !statement.isElseBraced &&
                     llvm::all_of(llvm::drop_end(statement.otherwise),
                                  [](const Stmt &s) { return s.isCommentOnly(); });
    // Comments go above the `else`, or each one would nest the rest of the chain.
    size_t before = out.pieces.size();
    if (isChained)
      for (const Stmt &part : statement.otherwise)
        trivia(part.leading);
    bool followsBrace = closed && out.pieces.size() == before;
    if (!followsBrace)
      line();
    text(followsBrace ? " else" : "else");
    if (isChained) {
      text(" ");
      choice(last);
    } else {
      branch(statement.otherwise, statement.isElseBraced || closed);
    }
  }

  void loop(const Stmt &statement) {
    checkInvariant(llvm::all_of(statement.step, isExpression), "a loop's step is no expression");
    bool initFits = fitsHeader(statement.init);
    if (!initFits) {
      line();
      text("{");
      ++depth;
      statements(statement.init);
    }
    for (const Piece &hint : statement.hints.pieces)
      if (hint.kind == Piece::Kind::Pragma)
        out.pieces.push_back(hint);
    line();
    for (const Piece &hint : statement.hints.pieces)
      if (hint.kind != Piece::Kind::Pragma)
        code(Code::of(hint));
    {
      llvm::SaveAndRestore breaks(breakTarget, statement.target);
      llvm::SaveAndRestore continues(continueTarget, statement.next);
      loopProper(statement, initFits);
    }
    if (!initFits) {
      --depth;
      line();
      text("}");
    }
    labelIfUsed(statement.target);
  }

  void loopProper(const Stmt &statement, bool withInit) {
    if (statement.form == Stmt::LoopForm::DoWhile) {
      text("do", statement.first);
      branch(statement.body, true, statement.next);
      header(" while", statement, noIndex);
      return text(";");
    }
    if (statement.form == Stmt::LoopForm::While) {
      header("while", statement, statement.first);
    } else {
      text("for", statement.first);
      text(" (");
      if (withInit)
        clauses(statement.init);
      text(statement.code.empty() ? ";" : "; ");
      code(statement.code);
      text(statement.step.empty() ? ";" : "; ");
      clauses(statement.step);
      text(")");
    }
    branch(statement.body, statement.isBraced, statement.next);
  }

  void jump(const Stmt &statement) {
    line();
    if (statement.target == breakTarget) {
      text("break", statement.first);
    } else if (statement.target == continueTarget) {
      text("continue", statement.first);
    } else if (statement.target == function.body.target) {
      text("return", statement.first);
    } else {
      text("goto", statement.first);
      text(" " + labelOf(statement.target));
    }
    text(";");
  }

  void statement(const Stmt &current, const Stmt *following) {
    switch (current.kind) {
    case Kind::Simple:
    case Kind::Barrier:
      line();
      code(current.code);
      if (current.isExpression)
        text(";");
      break;
    case Kind::Block:
      if (current.isUnscoped) {
        statements(current.body);
      } else {
        line();
        braces(current.body, current.hints, nullptr, current.first);
      }
      labelIfUsed(current.target);
      break;
    case Kind::If:
      line();
      choice(current);
      break;
    case Kind::Loop: loop(current); break;
    case Kind::Switch: {
      llvm::SaveAndRestore breaks(breakTarget, current.target);
      line();
      header("switch", current, current.first);
      branch(current.body, true);
      labelIfUsed(current.target);
      break;
    }
    case Kind::Case: {
      llvm::SaveAndRestore outdent(depth, depth - 1);
      line();
      text(current.code.empty() ? "default" : "case ", current.first);
      code(current.code);
      bool labelsStatement = following && !following->isCommentOnly() &&
                             following->kind != Kind::Declare && !following->isShared &&
                             !following->isUnscoped && following->isExpression;
      text(labelsStatement ? ":" : ":;");
      break;
    }
    case Kind::Label: label(current.target); break;
    case Kind::Jump: jump(current); break;
    // These two reach the printer only in a trace, and no compiler would take them.
    case Kind::Initialise:
      line();
      code(Code(current.variable) + " := " + current.code + ";");
      break;
    case Kind::ItemLoop: {
      llvm::SaveAndRestore continues(continueTarget, current.next);
      line();
      text("for each item");
      branch(current.body, true);
      break;
    }
    case Kind::Declare: throw InternalError("a declaration is printed with its list");
    }
  }

  const Function &function;
  const NameRules &rules;
  Size trips;
  Code out;
  unsigned depth = 0;
  bool isAtBlockStart = true;
  Target *breakTarget = nullptr;
  Target *continueTarget = nullptr;
  llvm::DenseMap<const Target *, std::string> labels;
  llvm::StringSet<> labelNames;
  llvm::StringMap<unsigned> lastLabelNumber;
};

} // namespace

Code print(const Function &function, const NameRules &rules) {
  return Printer(function, rules).run();
}

} // namespace clfold
