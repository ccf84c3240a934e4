#include "clfold/Analysis/Signature.h"

#include "clfold/Analysis/Kernels.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

#include <numeric>

namespace clfold {

using namespace clang;

namespace {

uint64_t bytesOf(const ASTContext &ast, QualType type) {
  return ast.getTypeSizeInChars(type).getQuantity();
}

std::optional<ElementType> elementOf(const ASTContext &ast, QualType type) {
  ElementType element;
  if (const auto *vector = type->getAs<VectorType>()) {
    element.width = vector->getNumElements();
    type = vector->getElementType();
  }
  if (type->isRealFloatingType())
    element.kind = ElementType::Kind::Float;
  else if (type->isSignedIntegerOrEnumerationType())
    element.kind = ElementType::Kind::Signed;
  else if (!type->isUnsignedIntegerOrEnumerationType())
    return std::nullopt;
  element.scalarBytes = bytesOf(ast, type);
  return element;
}

/// Of equally large members an integer wins, since integers are compared exactly.
const FieldDecl *largestMember(const ASTContext &ast, const RecordDecl &record) {
  auto rank = [&](const FieldDecl *member) {
    QualType type = member->getType();
    return std::pair(bytesOf(ast, type), ast.getBaseElementType(type)->hasIntegerRepresentation());
  };
  auto largest = llvm::max_element(
      record.fields(), [&](const FieldDecl *a, const FieldDecl *b) { return rank(a) < rank(b); });
  return largest == record.field_end() ? nullptr : *largest;
}

void addFields(const ASTContext &ast, QualType type, const std::string &path, uint64_t offset,
               std::vector<Field> &fields) {
  if (const auto *atomic = type->getAs<AtomicType>())
    return addFields(ast, atomic->getValueType(), path, offset, fields);
  if (const ConstantArrayType *array = ast.getAsConstantArrayType(type)) {
    QualType inner = array->getElementType();
    if (ast.getBaseElementType(inner)->isRecordType()) {
      for (uint64_t index = 0; index < array->getZExtSize(); ++index)
        addFields(ast, inner, path + "[" + std::to_string(index) + "]",
                  offset + index * bytesOf(ast, inner), fields);
      return;
    }
    size_t first = fields.size();
    addFields(ast, inner, path, offset, fields);
    for (Field &field : llvm::drop_begin(fields, first))
      field.extents.insert(field.extents.begin(), array->getZExtSize());
  } else if (const RecordDecl *record = type->getAsRecordDecl()) {
    const FieldDecl *only = record->isUnion() ? largestMember(ast, *record) : nullptr;
    for (const FieldDecl *member : record->fields())
      if (!only || member == only)
        addFields(ast, member->getType(),
                  member->getName().empty() ? path : path + "." + member->getNameAsString(),
                  offset + ast.getFieldOffset(member) / 8, fields);
  } else if (std::optional<ElementType> element = elementOf(ast, type)) {
    fields.push_back({path, offset, *element, {}, type->isBooleanType()});
  }
}

DataType dataTypeOf(const ASTContext &ast, QualType type) {
  DataType data{type.getUnqualifiedType().getAsString(ast.getPrintingPolicy())};
  if (type->isIncompleteType())
    type = ast.UnsignedCharTy;
  data.bytes = std::max<uint64_t>(bytesOf(ast, type), 1);
  addFields(ast, type, "", 0, data.fields);
  return data;
}

Parameter::Space spaceOf(QualType pointee) {
  if (pointee.getAddressSpace() == LangAS::opencl_local)
    return Parameter::Space::Local;
  return pointee.getAddressSpace() == LangAS::opencl_constant ? Parameter::Space::Constant
                                                              : Parameter::Space::Global;
}

Parameter describeParameter(const ASTContext &ast, const ParmVarDecl &declaration) {
  Parameter parameter{declaration.getNameAsString()};
  if (parameter.name.empty())
    parameter.name = "arg" + std::to_string(declaration.getFunctionScopeIndex());
  QualType type = declaration.getType().getUnqualifiedType();
  llvm::raw_string_ostream spelled(parameter.declaration);
  type.print(spelled, ast.getPrintingPolicy(), parameter.name);

  if (type->isPointerType()) {
    QualType pointee = type->getPointeeType();
    parameter.kind = Parameter::Kind::Pointer;
    parameter.space = spaceOf(pointee);
    parameter.isReadOnly =
        pointee.isConstQualified() || parameter.space == Parameter::Space::Constant;
    parameter.type = dataTypeOf(ast, pointee);
  } else if (type->isImageType()) {
    std::string canonical = type.getCanonicalType().getAsString(); // "__read_only image2d_t"
    parameter.kind = Parameter::Kind::Image;
    parameter.isReadOnly = canonical.starts_with("__read_only");
    parameter.type.name = llvm::StringRef(canonical).rsplit(' ').second;
  } else if (type->isSamplerT()) {
    parameter.kind = Parameter::Kind::Sampler;
  } else if (type->isOpenCLSpecificType()) {
    parameter.kind = Parameter::Kind::Unsupported;
  } else {
    parameter.type = dataTypeOf(ast, type);
  }
  return parameter;
}

bool isDiscardedIn(const Stmt &parent, const Stmt &child) {
  if (const auto *cast = dyn_cast<CastExpr>(&parent))
    return cast->getCastKind() == CK_ToVoid;
  if (const auto *branch = dyn_cast<IfStmt>(&parent))
    return &child != branch->getCond();
  if (const auto *loop = dyn_cast<ForStmt>(&parent))
    return &child != loop->getCond();
  if (const auto *loop = dyn_cast<WhileStmt>(&parent))
    return &child != loop->getCond();
  return isa<CompoundStmt, SwitchCase, LabelStmt>(parent);
}

void noteWhatOpenCLLeavesOpen(const Stmt &parent, Signature &signature) {
  for (const Stmt *child : parent.children()) {
    if (!child)
      continue;
    if (const auto *value = dyn_cast<Expr>(child); value && !value->getType().isNull())
      signature.usesFloats |= value->getType()->hasFloatingRepresentation();
    if (const auto *call = dyn_cast<CallExpr>(child))
      if (llvm::StringRef name = builtinNameOf(*call); name.starts_with("atom"))
        signature.seesAtomicOrder |=
            !isDiscardedIn(parent, *call) || name.contains("xch") || name.contains("store");
    noteWhatOpenCLLeavesOpen(*child, signature);
  }
}

} // namespace

uint64_t Field::count() const {
  return std::accumulate(extents.begin(), extents.end(), uint64_t{1}, std::multiplies<>());
}

std::optional<ElementType> DataType::element() const {
  if (fields.size() != 1 || !fields[0].path.empty() || !fields[0].extents.empty())
    return std::nullopt;
  return fields[0].type;
}

std::string Signature::str() const {
  std::string list;
  for (const Parameter &parameter : parameters)
    list += (list.empty() ? "" : ", ") + parameter.declaration;
  return "kernel void " + kernel + "(" + list + ")";
}

std::vector<Signature> findSignatures(const ParsedUnit &unit) {
  ProgramFacts facts(unit);
  std::vector<Signature> signatures;
  for (const Kernel &kernel : findKernels(unit)) {
    Signature signature{kernel.name, {}, kernel.requiredSize};
    for (const ParmVarDecl *parameter : kernel.definition->parameters())
      signature.parameters.push_back(describeParameter(unit.ast(), *parameter));
    for (const FunctionDecl *function : facts.reachableFrom(*kernel.definition))
      noteWhatOpenCLLeavesOpen(*function->getBody(), signature);
    signatures.push_back(std::move(signature));
  }
  return signatures;
}

} // namespace clfold
