#include "clfold/Tune/Space.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace clfold {
namespace {

constexpr size_t maxSizes = 64;
constexpr size_t maxOtherLocalSizes = 16;

using Choices = std::array<std::set<uint64_t>, dimensionCount>;

std::vector<Size> combine(const Choices &extents) {
  std::vector<Size> sizes;
  for (uint64_t z : extents[2])
    for (uint64_t y : extents[1])
      for (uint64_t x : extents[0])
        sizes.push_back({{x, y, z}});
  return sizes;
}

Size defaultSize(const Space &space, const Size &logical) {
  if (auto known = space.defaultSizes.find(logical); known != space.defaultSizes.end())
    return known->second;
  if (!space.fixed.physical)
    return space.model.physicalSize(logical, space.limits);
  Size physical;
  for (unsigned d = 0; d < dimensionCount; ++d)
    physical[d] = std::min(logical[d], (*space.fixed.physical)[d]);
  return physical;
}

/// With the blocked layout, each lane then runs whole sub-groups, and as few as it can.
std::optional<Size> lanesForWholeSubGroups(const Space &space, const Size &logical) {
  if (!space.subGroupWidth || logical[0] % space.subGroupWidth)
    return std::nullopt;
  Size subGroups = logical;
  subGroups[0] = logical.dimensions() == 1 ? logical[0] / space.subGroupWidth : 1;
  return choosePhysicalSize(subGroups, space.limits, 1);
}

/// The lanes then stand for one sub-group at a time, which the device's own may match.
std::optional<Size> laneForEachMember(const Space &space, const Size &logical) {
  Size row{{space.subGroupWidth, 1, 1}};
  return row[0] && row[0] <= logical[0] && space.limits.allows(row) ? std::optional(row)
                                                                    : std::nullopt;
}

/// The most promising first.
std::vector<Size> physicalSizes(const Space &space, const Size &logical) {
  Size usual = defaultSize(space, logical);
  if (space.fixed.physical)
    return space.limits.allows(usual) ? std::vector{usual} : std::vector<Size>{};
  Choices extents;
  for (unsigned d = 0; d < dimensionCount; ++d) {
    extents[d] = {logical[d], usual[d]};
    for (uint64_t power = 1; power < logical[d]; power *= 2) {
      extents[d].insert(power);
      if (uint64_t tripled = 3 * power; logical[d] % tripled == 0)
        extents[d].insert(tripled);
      if (logical[d] % power == 0)
        extents[d].insert(logical[d] / power);
    }
  }
  std::vector<Size> sizes = combine(extents);
  std::erase_if(sizes, [&](const Size &size) { return !space.limits.allows(size); });
  std::ranges::sort(sizes, {}, [&](const Size &size) {
    return std::tuple(space.model.time({logical, size}), size[2], size[1], size[0]);
  });
  sizes.resize(std::min(sizes.size(), maxSizes));
  for (const Size &always : {usual, Size{}, logical})
    if (!std::ranges::count(sizes, always) && (always != logical || space.limits.allows(logical)))
      sizes.push_back(always);
  for (std::optional<Size> size :
       {lanesForWholeSubGroups(space, logical), laneForEachMember(space, logical)})
    if (size && !std::ranges::count(sizes, *size))
      sizes.push_back(*size);
  return sizes;
}

Variant plainVariant(const Space &space, const Size &logical, const Size &physical) {
  const Space::Fixed &fixed = space.fixed;
  return {logical,
          physical,
          fixed.layout.value_or(Layout::Strided),
          fixed.unroll,
          fixed.jam,
          fixed.popcount.value_or(PopcountForm::Builtin),
          fixed.optimises.value_or(true),
          space.macros};
}

template <typename Choice>
void vary(std::vector<Variant> &variants, Choice Variant::*choice,
          const std::set<Choice> &otherValues) {
  size_t count = variants.size();
  for (const Choice &value : otherValues)
    for (size_t index = 0; index < count; ++index) {
      Variant changed = variants[index];
      changed.*choice = value;
      variants.push_back(changed);
    }
}

std::vector<Variant> shapesOf(const Space &space, const Variant &plain) {
  std::vector<Variant> shapes{plain};
  if (space.mapsCounts && !space.fixed.popcount)
    vary(shapes, &Variant::popcount, {PopcountForm::AsWritten, PopcountForm::Masks});
  if (!plain.folds())
    return shapes;
  if (!space.fixed.optimises)
    vary(shapes, &Variant::optimises, {false});
  if (!space.fixed.jam)
    vary(shapes, &Variant::jam, {false, true});

  bool layoutMatters = false;
  std::set<std::optional<uint64_t>> unrolls{1};
  uint64_t nestedTrips = 1;
  for (unsigned d = 0; d < dimensionCount; ++d) {
    layoutMatters |= plain.physical[d] > 1 && plain.trips()[d] > 1;
    nestedTrips *= plain.trips()[d];
    if (space.model.mayUnroll(nestedTrips))
      unrolls.insert(nestedTrips);
  }
  if (!space.fixed.unroll)
    vary(shapes, &Variant::unroll, unrolls);
  if (layoutMatters && !space.fixed.layout)
    vary(shapes, &Variant::layout, {Layout::Blocked});
  return shapes;
}

} // namespace

std::vector<Variant> Space::variants() const {
  std::vector<Size> logicalSizes{logical};
  logicalSizes.insert(logicalSizes.end(), otherLogicalSizes.begin(), otherLogicalSizes.end());
  std::vector<Variant> all;
  for (const Size &items : logicalSizes)
    for (const Size &lanes : physicalSizes(*this, items))
      std::ranges::move(shapesOf(*this, plainVariant(*this, items, lanes)),
                        std::back_inserter(all));
  return all;
}

Variant Space::baseline() const {
  bool fits = !fixed.physical && limits.allows(logical);
  Variant plain = plainVariant(*this, logical, fits ? logical : defaultSize(*this, logical));
  if (mapsCounts && !fixed.popcount && !plain.folds())
    plain.popcount = PopcountForm::AsWritten;
  return plain;
}

std::vector<Variant> Space::openings() const {
  std::vector<Variant> list{baseline()};
  auto add = [&](const Variant &variant) {
    if (!std::ranges::count(list, variant))
      list.push_back(variant);
  };
  if (Size usual = defaultSize(*this, logical); usual != logical)
    add(plainVariant(*this, logical, usual));
  // Where the sub-groups live matters more than any other choice.
  if (subGroupWidth && !fixed.physical) {
    add(plainVariant(*this, logical, Size{}));
    if (std::optional<Size> size = lanesForWholeSubGroups(*this, logical);
        size && size->items() > 1 && *size != logical) {
      Variant blocked = plainVariant(*this, logical, *size);
      blocked.layout = fixed.layout.value_or(Layout::Blocked);
      add(blocked);
    }
    if (std::optional<Size> size = laneForEachMember(*this, logical))
      add(plainVariant(*this, logical, *size));
  }
  if (model.favoursOneLane() && !fixed.physical && logical.items() > 1)
    for (bool jam : {true, false}) { // One of these repeats the default.
      Variant single = plainVariant(*this, logical, Size{});
      add(single);
      single.jam = fixed.jam.value_or(jam);
      add(single);
    }
  // A short row, unrolled, becomes one vector, and costs the driver little to build.
  if (model.favoursOneLane() && !fixed.physical && !fixed.unroll && logical.dimensions() > 1 &&
      logical[0] > 1 && model.mayUnroll(logical[0])) {
    Variant row = plainVariant(*this, logical, Size{});
    row.unroll = logical[0];
    add(row);
  }
  // One shape for each of the best few numbers of lanes.
  std::set<uint64_t> laneCounts;
  for (const Size &size : physicalSizes(*this, logical))
    if (laneCounts.size() < 4 && laneCounts.insert(size.items()).second)
      add(plainVariant(*this, logical, size));
  for (const Size &other : otherLogicalSizes)
    if (Size size = defaultSize(*this, other); limits.allows(size))
      add(plainVariant(*this, other, size));
  return list;
}

Variant Space::foldedLike(const Variant &other) const {
  Size physical = logical;
  for (unsigned d = 0; other.folds() && d < dimensionCount; ++d)
    physical[d] = std::min(logical[d], other.physical[d]);
  if (fixed.physical || !limits.allows(physical))
    physical = defaultSize(*this, logical);
  auto unrolling = [](const Variant &variant) {
    return variant.unroll ? std::min<uint64_t>(*variant.unroll, 2) : 0;
  };
  // Of equally near ones, the first has the most defaults.
  return std::ranges::min(
      shapesOf(*this, plainVariant(*this, logical, physical)), {}, [&](const Variant &shape) {
        return (shape.layout != other.layout) + (unrolling(shape) != unrolling(other)) +
               (shape.jam != other.jam) + (shape.popcount != other.popcount) +
               (shape.optimises != other.optimises);
      });
}

double Space::guess(const Variant &variant) const {
  double time =
      model.time({variant.logical, variant.physical, variant.layout}, variant.jam, variant.unroll);
  // The default form of a count is the likeliest winner on any device.
  if (variant.popcount != PopcountForm::Builtin)
    time *= variant.popcount == PopcountForm::Masks ? 1.05 : 1.2;
  // The passes win far more often than not, but a loss of theirs can be large.
  return variant.optimises ? time : 1.08 * time;
}

std::vector<Size> otherLocalSizes(const CostModel &model, const Size &global, const Size &given,
                                  const Size &most) {
  bool isFlat = global.dimensions() == 1;
  Choices extents;
  for (unsigned d = 0; d < dimensionCount; ++d)
    for (uint64_t extent : {1, 2, 4, 8, 16, 32, 64, 96, 128, 160, 192, 256, 384, 512, 768, 1024})
      if (global[d] % extent == 0 && extent <= most[d])
        extents[d].insert(extent);
  std::vector<Size> sizes = combine(extents);
  std::erase_if(sizes, [&](const Size &size) {
    return size == given || size.items() < (isFlat ? 8 : 32) || size.items() > 1024;
  });
  std::ranges::sort(sizes, {},
                    [&](const Size &size) { return std::pair(model.oddness(size), size); });
  sizes.resize(std::min(sizes.size(), maxOtherLocalSizes));
  return sizes;
}

} // namespace clfold
