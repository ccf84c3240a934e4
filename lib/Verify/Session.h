// The state of a Validator. Validator.cpp finds the reference, and Diagnosis.cpp lays blame.
#pragma once

#include "OclgrindReport.h"
#include "Runner.h"

namespace clfold {

class Validator::Session {
public:
  explicit Session(const Subject &subject);
  /// Only for `inspect`. It takes the expected results of `first`, and runs nothing.
  Session(const Subject &variant, const Session &first);

  Judgement judge(const std::string &candidate, std::optional<Size> logicalSize);
  Judgement judge(const Subject &variant, const std::string &candidate,
                  std::optional<Size> logicalSize) const;
  Finding diagnose(const std::string &candidate, const Judgement &judgement,
                   std::optional<Size> logicalSize);
  Finding inspect(const std::string &candidate, std::optional<Size> logicalSize);

  bool inspectOriginal() { return simulateOriginal(Effort::Glance).obstacle.empty(); }

  /// Adds what is known to cure the device's driver, if that may be at fault.
  Finding withCure(Finding finding) const;

  Reference reference;

private:
  /// A form of the original, and what the user should know if it serves as the reference.
  struct Spelling {
    PlannedProgram program;
    std::string note;
  };

  /// A run under Oclgrind's checks, or on a second driver.
  struct Opinion {
    std::string source;             ///< Who gave it.
    std::string obstacle;           ///< Why there is none.
    OclgrindReport report;          ///< Empty for a second driver.
    std::optional<Results> results; ///< Only if every group ran.
    bool writes = false;            ///< In the groups that ran.
  };

  enum class Effort { Glance, Thorough };

  static Geometry geometryOf(const Subject &subject, std::optional<Size> logicalSize);
  Judgement judgeWith(Runner &runner, const Subject &variant, const std::string &candidate,
                      std::optional<Size> logicalSize) const;

  Spelling firstSpelling() const;
  std::vector<Spelling> spellOriginal() const;
  bool tryReference(Runner &runner);
  bool tryReferenceOn(std::optional<TargetDevice> target);
  bool trySuppliedBuiltins(const std::optional<TargetDevice> &named);
  /// As in "clfold's sub-groups".
  std::string emulatedPart() const;
  bool tryOwnSubGroups(const std::optional<TargetDevice> &named);
  void noteFailure(const Runner &runner, const Judgement &judgement, bool brokeDown);
  static std::optional<Judgement> checkLimits(const Subject &subject, const PlannedProgram &program,
                                              const Run &run);
  void findReference();
  Finding checkReference(Runner &runner, const Run &first);
  Finding checkWrites(const Results &results);

  Opinion simulate(const PlannedProgram &program, const Geometry &geometry, Effort effort) const;
  const Opinion &simulateOriginal(Effort effort);
  std::optional<Finding> blameOriginal(const OclgrindReport &report, bool countsReads) const;
  bool onlyOclgrindRunsOriginal(const Finding &symptom);
  Finding unlessOriginalIsUndefined(Finding blame, const Judgement &judgement) const;
  Finding explainOriginal(Finding symptom);
  Finding explainFailure(const PlannedProgram &program, const Geometry &geometry, Finding symptom);
  Finding explainDifference(const PlannedProgram &program, const Geometry &geometry,
                            const Judgement &judgement);
  Finding weigh(const Opinion &first, const Opinion &second, const Judgement &judgement,
                const std::optional<Results> &onDevice) const;
  Finding compareWithSimulation(const Opinion &simulated) const;

  const Subject &subject;
  Runner device;
  std::optional<FoldedKernel>
      provided; ///< If the kernel's width of sub-groups is clfold's to give.
  bool isEmulated = provided.has_value(); ///< Then only a fold can run on Oclgrind.
  std::vector<Spelling> spellings;
  PlannedProgram original; ///< The spelling that gave `expected`.
  Results expected;
  std::optional<Judgement> firstCrash; ///< Of the original.
  bool isOverLimits = false;           ///< The original is, on the subject's device.
  bool needsOclgrind = false;          ///< As the reference.
  std::map<Effort, Opinion> simulatedOriginal;
};

} // namespace clfold
