// Lifting declarations. Types are copied from the source's tokens wherever that is possible, so
// that macros and typedefs stay; Clang's view of a type is the fallback.
#include "Lifter.h"

#include "clang/AST/Attr.h"

namespace clfold {

using clang::QualType;
using clang::SourceLocation;
using llvm::dyn_cast;

namespace {

bool isAttributeKeyword(std::string_view text) { return text.starts_with("__attribute"); }

bool takesBrackets(std::string_view text) {
  return isAttributeKeyword(text) ||
         llvm::is_contained({"typeof", "__typeof", "__typeof__", "_Atomic", "_Alignas"}, text);
}

bool isDroppedQualifier(const Piece &piece) {
  return llvm::is_contained({"const", "__const", "private", "__private", "register"}, piece.text);
}

bool holdsConst(const clang::ASTContext &ast, QualType type) {
  const auto *record = ast.getBaseElementType(type)->getAs<clang::RecordType>();
  return record && record->hasConstFields();
}

bool isEvent(QualType type) {
  while (type->isPointerType() || type->isArrayType())
    type = QualType(type->getPointeeOrArrayElementType(), 0);
  return type->isEventT();
}

std::string qualifiersOf(QualType type, bool isOutermost, bool hasGeneric) {
  std::string text;
  switch (type.getAddressSpace()) {
  case clang::LangAS::opencl_global: text = isOutermost ? "" : "__global "; break;
  case clang::LangAS::opencl_local: text = isOutermost ? "" : "__local "; break;
  case clang::LangAS::opencl_constant: text = isOutermost ? "" : "__constant "; break;
  case clang::LangAS::opencl_private: text = !isOutermost && hasGeneric ? "__private " : ""; break;
  default: break;
  }
  if (!isOutermost && type.isConstQualified())
    text += "const ";
  return !isOutermost && type.isVolatileQualified() ? text + "volatile " : text;
}

std::string scalarName(QualType type, const clang::PrintingPolicy &policy) {
  std::string name = type.getCanonicalType().getUnqualifiedType().getAsString(policy);
  if (name.starts_with("unsigned "))
    return "u" + name.substr(name.find(' ') + 1);
  return name == "signed char" ? "char" : name == "_Bool" ? "bool" : name;
}

} // namespace

Declarator Lifter::spell(QualType type, bool isOutermost, SourceLocation at) {
  std::string qualifiers =
      qualifiersOf(type, isOutermost, ast.getLangOpts().OpenCLGenericAddressSpace);
  program.assumptions.spellsTypes |= !isEvent(type);
  const auto *alias = type->getAs<clang::TypedefType>();
  if (alias && !isEvent(type) && !ast.getBaseElementType(alias->desugar()).hasQualifiers()) {
    Variable *local = sharedNames.lookup(alias->getDecl());
    if (local || alias->getDecl()->isDefinedOutsideFunctionOrMethod())
      return {qualifiers +
              (local ? Code(local, Access::Mention) : alias->getDecl()->getNameAsString())};
  }
  if (const clang::ConstantArrayType *array = ast.getAsConstantArrayType(type)) {
    Declarator element = spell(array->getElementType(), isOutermost, at);
    element.suffix = compose("[$]", {array->getZExtSize()}) + std::move(element.suffix);
    return element;
  }
  if (type->isPointerType()) {
    Declarator pointee = spell(type->getPointeeType(), false, at);
    bool needsBrackets = !pointee.suffix.empty() && pointee.suffix.pieces[0].text[0] == '[';
    pointee.prefix += (needsBrackets ? "(*" : "*") + qualifiers;
    pointee.suffix = Code(needsBrackets ? ")" : "") + std::move(pointee.suffix);
    return pointee;
  }
  if (const clang::TagDecl *tag = type->getAsTagDecl()) {
    Code keyword = qualifiers + tag->getKindName().str() + " ";
    if (Variable *local = sharedNames.lookup(tag))
      return {keyword + Code(local, Access::Mention)};
    if (tag->getIdentifier())
      return {keyword + tag->getNameAsString()};
    if (const clang::TypedefNameDecl *name = tag->getTypedefNameForAnonDecl();
        name && !(isOutermost && name->getUnderlyingType().isConstQualified()))
      return {qualifiers + name->getNameAsString()};
    if (const auto *enumeration = dyn_cast<clang::EnumDecl>(tag))
      return {qualifiers + scalarName(enumeration->getIntegerType(), ast.getPrintingPolicy())};
    program.unit.refuse(at, "folding needs a variable of this type, which has no name that allows "
                            "assignment; give the struct a tag");
  }
  if (type->isEventT())
    return {qualifiers + "int"};

  if (const auto *vector = type->getAs<clang::VectorType>())
    return {qualifiers + scalarName(vector->getElementType(), ast.getPrintingPolicy()) +
            std::to_string(vector->getNumElements())};
  return {qualifiers + scalarName(type, ast.getPrintingPolicy())};
}

/// Completes a variable whose written declarator is set.
void Lifter::describe(Variable &variable, QualType type, SourceLocation at) {
  QualType element = ast.getBaseElementType(type);
  for (QualType part = type; part->isArrayType(); part = ast.getAsArrayType(part)->getElementType())
    ++variable.rank;
  variable.bytes = ast.getTypeSizeInChars(type).getQuantity();
  variable.isAggregate = variable.rank || element->isRecordType();
  variable.isVolatile = element.isVolatileQualified();
  variable.hasConstMember = holdsConst(ast, type);
  variable.isRemovable = isEvent(type);
  if (isEvent(type))
    variable.written = spell(type, true, at);
  variable.isOverAligned |=
      !ast.getTypeSizeInChars(type).isMultipleOf(ast.getTypeAlignInChars(type));

  // The variable's own qualifiers follow the last star, or stand among the specifiers.
  Declarator &plain = variable.assignable = variable.written;
  std::vector<Piece> &prefix = plain.prefix.pieces;
  auto star =
      std::find_if(prefix.rbegin(), prefix.rend(), [](const Piece &p) { return p.text == "*"; });
  std::vector<Piece> &holder = star == prefix.rend() ? plain.specifiers.pieces : prefix;
  auto from = star == prefix.rend() ? holder.begin() : star.base();
  bool spellsConst =
      std::any_of(from, holder.end(), [](const Piece &p) { return p.text.ends_with("const"); });
  holder.erase(std::remove_if(from, holder.end(), isDroppedQualifier), holder.end());
  const auto *alias = element->getAs<clang::TypedefType>();
  bool hidesConst = element.isConstQualified() &&
                    (!spellsConst || (alias && alias->desugar().isConstQualified()));
  if (hidesConst && variable.storage != Storage::Shared) {
    plain = spell(type, true, at);
    if (variable.isVolatile)
      (plain.prefix.empty() ? plain.specifiers : plain.prefix) += " volatile ";
  }
}

Variable *Lifter::makeTemporary(std::string name, QualType type, SourceLocation at) {
  if (type->isImageType() || type->isSamplerT() || type->isVoidType())
    program.unit.refuse(at, "a value of this type cannot be kept across a barrier; name the image "
                            "or sampler directly");
  Variable *variable = function.makeVariable(std::move(name), {});
  variable->written = spell(type, true, at);
  describe(*variable, type.getUnqualifiedType(), at);
  return variable;
}

TokenIndex Lifter::findOutsideBrackets(TokenRange range, std::string_view text) const {
  for (TokenIndex at = range.begin; at < range.end; ++at) {
    std::string_view here = tokens[at].text;
    if (here == text)
      return at;
    if (tokens[at].kind != TokenKind::Literal &&
        (here.ends_with('(') || here == "[" || here == "{"))
      at = tokens.closerOf(at);
  }
  return range.end;
}

TokenIndex Lifter::declaratorStart(TokenIndex from, TokenIndex name) const {
  for (TokenIndex at = from; at < name; ++at) {
    std::string_view text = tokens[at].text;
    if (text == "*" || text == "(")
      return at;
    if (text == "{" || (takesBrackets(text) && tokens[++at].text == "("))
      at = tokens.closerOf(at);
  }
  return name;
}

Variable *Lifter::declareParameter(const clang::ParmVarDecl &parameter) {
  TokenIndex name = tokens.indexOf(parameter.getLocation());
  Variable &variable = function.variables.emplace_back(Variable{parameter.getNameAsString()});
  variable.nameToken = name;
  variable.isAddressTaken = frame->index.usageOf(&parameter).isAddressTaken;
  TokenIndex open = tokens.indexOf(frame->function.getLocation());
  while (tokens[open].text != "(")
    ++open;
  TokenRange range{open, open};
  TokenIndex close = tokens.closerOf(open);
  while (range.end < name && range.end < close)
    range = {range.end + 1, findOutsideBrackets({range.end + 1, close}, ",")};
  if (parameter.getOriginalType()->isArrayType() || name > close) {
    variable.written = spell(parameter.getType(), true, parameter.getLocation());
    program.assumptions.evaluated.push_back(range);
  } else {
    TokenIndex start = declaratorStart(range.begin, name);
    variable.written = {code({range.begin, start}), code({start, name}),
                        code({name + 1, range.end})};
  }
  describe(variable, parameter.getType(), parameter.getLocation());
  return &variable;
}

Variable *Lifter::declareResult(const clang::FunctionDecl &definition) {
  std::string name = definition.getNameAsString() + "_result";
  TokenIndex end = tokens.indexOf(definition.getLocation());
  Declarator type;
  for (TokenIndex at = frame->index.range.begin; at < end; ++at) {
    std::string_view text = tokens[at].text;
    if (text == "(" || text == "{")
      return makeTemporary(name, definition.getReturnType(), definition.getLocation());
    if (isAttributeKeyword(text))
      at = tokens.closerOf(at + 1);
    else if (!llvm::is_contained({"static", "extern", "inline", "__inline", "__inline__"}, text))
      (text == "*" || !type.prefix.empty() ? type.prefix : type.specifiers) += token(at);
  }
  if (type.specifiers.empty())
    type.specifiers = "int";
  Variable *result = function.makeVariable(name, {});
  result->written = std::move(type);
  describe(*result, definition.getReturnType(), definition.getLocation());
  return result;
}

void Lifter::declareTypeName(const clang::NamedDecl &declaration, std::string name) {
  Variable &type = function.variables.emplace_back(Variable{std::move(name)});
  type.storage = Storage::Shared;
  type.isTag = llvm::isa<clang::TagDecl>(declaration);
  type.isGenerated = !declaration.getIdentifier();
  sharedNames[&declaration] = &type;
  if (!type.isGenerated) {
    type.nameToken = tokens.indexOf(declaration.getLocation());
    frame->typesInScope.emplace_back(type.name, &type);
  }
}

/// Makes a struct, union or enum that is defined among `specifiers` a statement of its own, and
/// returns the specifiers that name it instead.
Code Lifter::liftTagDefinition(const clang::TagDecl &tag, TokenRange specifiers, Stmts &out) {
  TokenIndex keyword = tokens.indexOf(tag.getBeginLoc());
  TokenIndex open = tokens.indexOf(tag.getBraceRange().getBegin());
  TokenIndex end = tokens.closerOf(open) + 1;
  while (isAttributeKeyword(tokens[end].text))
    end = tokens.closerOf(end + 1) + 1;
  if (!tag.getIdentifier())
    declareTypeName(tag, "unnamed_" + tag.getKindName().str());
  Variable *name = sharedNames[&tag];
  Code head = code({keyword, open});
  if (name->isGenerated)
    head += " " + Code(name, Access::Declare);
  out.push_back(makeSimple(std::move(head) + " " + code({open, end})));
  out.back().isShared = true;
  Code before = code({specifiers.begin, keyword});
  Code after = code({end, specifiers.end});
  return compose("$$$ $$$", {before,
                             before.empty() ? "" : " ",
                             tag.getKindName().str(),
                             {name, Access::Mention},
                             after.empty() ? "" : " ",
                             after});
}

void Lifter::liftDeclarations(const clang::DeclStmt &statement, Stmts &out) {
  TokenRange range = rangeOf(statement);
  --range.end;
  std::function<void(const clang::Decl *)> declareTypes = [&](const clang::Decl *declaration) {
    const auto *named = dyn_cast<clang::NamedDecl>(declaration);
    const auto *tag = dyn_cast<clang::TagDecl>(declaration);
    if (tag && tag->getPreviousDecl() && sharedNames.contains(tag->getPreviousDecl()))
      sharedNames[tag] = sharedNames.lookup(tag->getPreviousDecl());
    else if (llvm::isa<clang::TypeDecl, clang::EnumConstantDecl>(declaration) &&
             named->getIdentifier())
      declareTypeName(*named, named->getNameAsString());
    if (llvm::isa<clang::FieldDecl>(declaration) && named->getIdentifier())
      frame->memberNames.insert(tokens.indexOf(declaration->getLocation()));
    if (tag)
      llvm::for_each(tag->decls(), declareTypes);
  };
  const clang::TagDecl *definition = nullptr;
  std::vector<const clang::VarDecl *> variables;
  for (const clang::Decl *declaration : statement.decls()) {
    declareTypes(declaration);
    if (const auto *tag = dyn_cast<clang::TagDecl>(declaration);
        tag && tag->isThisDeclarationADefinition() && !definition)
      definition = tag;
    if (const auto *variable = dyn_cast<clang::VarDecl>(declaration))
      variables.push_back(variable);
    else if (llvm::isa<clang::FunctionDecl>(declaration) && !statement.isSingleDecl())
      program.unit.refuse(declaration->getLocation(), "declare this function on its own");
    else if (llvm::isa<clang::LabelDecl>(declaration))
      return;
  }

  // An inlined kernel may declare local memory, which must be in the outermost block.
  bool movesShared = frame->returnTarget != function.body.target && isKernel(frame->function);
  Stmts lifted;
  if (variables.empty()) {
    lifted.push_back(makeSimple(code(range)));
    lifted.back().isShared = true;
  } else {
    TokenIndex start = declaratorStart(range.begin, tokens.indexOf(variables[0]->getLocation()));
    Code specifiers = definition && tokens.indexOf(definition->getBeginLoc()) < start
                          ? liftTagDefinition(*definition, {range.begin, start}, lifted)
                          : code({range.begin, start});
    for (const clang::VarDecl *variable : variables) {
      TokenIndex end = findOutsideBrackets({start, range.end}, ",");
      liftVariable(*variable, specifiers, {start, end}, lifted);
      start = end + 1;
    }
  }
  for (Stmt &part : lifted) {
    bool namesPrivate = false;
    forEachUse(part, [&](const Variable &used, Access) {
      namesPrivate |= used.storage != Storage::Shared;
    });
    (movesShared && part.isShared && !namesPrivate ? kernelScope : out).push_back(std::move(part));
  }
}

void Lifter::liftVariable(const clang::VarDecl &declaration, const Code &specifiers,
                          TokenRange range, Stmts &out) {
  QualType type = declaration.getType();
  frame->variablesInScope.push_back(&declaration);
  bool isLocal = type.getAddressSpace() == clang::LangAS::opencl_local;
  if (Variable *earlier = sharedNames.lookup(&declaration)) {
    frame->bindings[&declaration] = earlier;
    return;
  }
  Variable &variable = function.variables.emplace_back(Variable{declaration.getNameAsString()});
  frame->bindings[&declaration] = &variable;
  if (isLocal)
    sharedNames[&declaration] = &variable;
  TokenIndex name = variable.nameToken = tokens.indexOf(declaration.getLocation());
  TokenIndex equals = findOutsideBrackets(range, "=");

  const clang::Expr *initialiser = declaration.getInit();
  Code value;
  if (initialiser) {
    hoist(*initialiser, out);
    value = code({equals + 1, range.end});
  }
  bool namesOnlyShared = llvm::all_of(value.pieces, [](const Piece &piece) {
    return !piece.variable || piece.access == Access::Mention ||
           (piece.variable->storage == Storage::Shared && !piece.variable->isParameter);
  });
  bool isConstant = initialiser && ast.getBaseElementType(type).isConstQualified() &&
                    !type.isVolatileQualified() && namesOnlyShared &&
                    !value.effects.has(Effect::Varies | Effect::WritesMemory) &&
                    initialiser->isConstantInitializer(program.unit.ast(), false);
  if (isConstant || type->isSamplerT() || !declaration.hasLocalStorage() ||
      type.getAddressSpace() != clang::LangAS::opencl_private)
    variable.storage = Storage::Shared;
  if (type->isSamplerT() && frame->index.usageOf(&declaration).isWritten)
    program.unit.refuse(declaration.getLocation(), "a sampler that changes cannot be folded");

  variable.written = {specifiers, code({range.begin, name}), code({name + 1, equals})};
  variable.isAddressTaken = frame->index.usageOf(&declaration).isAddressTaken;
  variable.isOverAligned = declaration.hasAttr<clang::AlignedAttr>();
  describe(variable, type, declaration.getLocation());
  std::vector<Piece> &suffix = variable.assignable.suffix.pieces;
  if (variable.rank && variable.storage != Storage::Shared && suffix.size() > 1 &&
      suffix[0].text == "[" && suffix[1].text == "]") {
    uint64_t size = ast.getAsConstantArrayType(type)->getZExtSize();
    suffix.insert(suffix.begin() + 1, Code(size).pieces[0]);
    program.assumptions.evaluated.push_back(range);
  }
  if (initialiser && !frame->index.usageOf(&declaration).isWritten && type->isIntegerType() &&
      ast.getIntWidth(type) >= 32)
    variable.localIdDimension = localIdDimensionOf(*initialiser);
  out.push_back(makeDeclare(&variable, std::move(value)));
  out.back().isBraced = initialiser && tokens[equals + 1].text == "{";
}

} // namespace clfold
