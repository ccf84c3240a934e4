#include "clfold/Fold/Shapes.h"

#include "clfold/Target/TargetName.h"

namespace clfold {
namespace {

void forEachChoice(auto visit) {
  visit(&ShapeChoices::physicalSize);
  visit(&ShapeChoices::layout);
  visit(&ShapeChoices::unroll);
  visit(&ShapeChoices::jam);
  visit(&ShapeChoices::popcount);
  visit(&ShapeChoices::optimises);
  visit(&ShapeChoices::target);
}

} // namespace

ShapeChoices overlaid(ShapeChoices below, const ShapeChoices &above) {
  forEachChoice([&](auto choice) {
    if (above.*choice)
      below.*choice = above.*choice;
  });
  return below;
}

ShapeChoices withoutChoicesOf(ShapeChoices shape, const ShapeChoices &other) {
  forEachChoice([&](auto choice) {
    if (other.*choice)
      (shape.*choice).reset();
  });
  return shape;
}

void applyShape(const ShapeChoices &shape, FoldOptions &options) {
  if (shape.physicalSize)
    options.physicalSize = shape.physicalSize;
  if (shape.unroll)
    options.unroll = shape.unroll;
  if (shape.jam)
    options.jam = shape.jam;
  options.layout = shape.layout.value_or(options.layout);
  options.popcount = shape.popcount.value_or(options.popcount);
  options.optimises = shape.optimises.value_or(options.optimises);
  if (shape.target)
    options.traits = withFaultsOf(options.traits, *shape.target);
}

bool fixesPhysicalSize(const FoldOptions &options, const std::string &kernel) {
  auto own = options.kernelShapes.find(kernel);
  return options.physicalSize || (own != options.kernelShapes.end() && own->second.physicalSize);
}

FoldOptions optionsForKernel(FoldOptions options, const std::string &kernel) {
  const ShapeChoices &tuned = options.tunedShapes[kernel];
  if (!tuned.physicalSize || options.limits.allows(*tuned.physicalSize))
    applyShape(tuned, options);
  applyShape(options.kernelShapes[kernel], options);
  options.tunedShapes.clear();
  options.kernelShapes.clear();
  return options;
}

} // namespace clfold
