// Runs programs with a subject's launch on one device, between guard bytes.
#pragma once

#include "clfold/Device/WorkerClient.h"
#include "clfold/Verify/Validator.h"

namespace clfold {

/// What each argument holds after a run; nothing for one that owns no memory.
using Results = std::vector<Bytes>;

struct Run {
  Judgement judgement;            ///< It passes if the kernel ran and kept within its buffers.
  std::optional<Results> results; ///< Absent unless the kernel ran to its end.
  uint64_t localBytes = 0;        ///< As the driver counts them, without __local arguments.
};

class Runner {
public:
  enum class Guards { Around, None };

  Runner(const Subject &subject, TargetDevice target, Guards guards);

  /// Without a `buildTimeout`, the build gets as long as the launch.
  Run run(const PlannedProgram &program, const Geometry &geometry, Seconds timeout,
          std::optional<Seconds> buildTimeout = {});

  const TargetDevice &target() const { return device; }

private:
  struct Margins {
    uint64_t before = 0;
    uint64_t after = 0;
  };

  void addGuards();
  std::optional<Judgement> buildAndCheckFit(const PlannedProgram &program, const Geometry &geometry,
                                            Seconds timeout, Extents &groupSize);
  std::string findBreach(size_t index, const Bytes &data) const;

  const Subject &subject;
  TargetDevice device;
  Request request; ///< The guarded launch, kept so that its data are not copied for each run.
  std::vector<Margins> margins;
  uint64_t declaredLocalBytes = 0; ///< Of the kernel that was last built.
};

/// A fold may have given the kernel a suffix.
std::string nameIn(const ProgramSource &program, const std::string &kernel);

/// The type that the memory of an argument is compared as.
DataType memoryType(const Subject &subject, size_t index);

/// Of buffers whose lengths differ, it compares the common part.
Comparison compareResults(const Subject &subject, const Results &expected, const Results &actual);

/// Why the `expected` results of `subject` say too little of those of `variant`. Empty if they do.
std::string whyIncomparable(const Subject &subject, const Results &expected,
                            const Subject &variant);

/// The first difference from the subject's known results. Empty if there is none.
std::string missKnownResults(const Subject &subject, const Results &results);

/// What a run did to the memory that is compared. Values are scalars.
struct Changes {
  uint64_t values = 0;
  uint64_t usefulValues = 0;          ///< Without buffers that gained only NaNs.
  std::vector<std::string> untouched; ///< The names of those that could have been written.
};

Changes countChanges(const Subject &subject, const Results &results);

/// What the driver gets: one byte for each that the plan spills.
uint64_t localArgumentBytes(const KernelLaunch &launch, const std::optional<LaunchPlan> &plan);

/// Whether every argument holds the same elements, in any order.
bool differOnlyInOrder(const Subject &subject, const Results &expected, const Results &actual);

/// As in "out[3] is 7, but the original gives 5; 2 of 64 values differ".
std::string describeDifference(const Comparison &comparison,
                               const std::string &other = "the original gives");

} // namespace clfold
