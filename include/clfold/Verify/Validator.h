// Judges rewritten kernels by the results of the original.
#pragma once

#include "clfold/Target/Drivers.h"
#include "clfold/Verify/Subject.h"

namespace clfold {

/// What one run of a candidate on the device showed.
struct Judgement {
  enum class Outcome {
    Identical,
    WithinTolerance,
    Wrong,
    OutOfBounds, ///< It changed the guard bytes after a buffer.
    BuildFailed,
    DoesNotFit,
    LaunchFailed,
    Crashed,
    Hung,
    Interrupted,
  };

  Outcome outcome = Outcome::LaunchFailed;
  std::string detail; ///< For the user; its first line stands alone. Empty if the candidate passes.
  Comparison comparison;
  /// If it does not fit, and a smaller group might: the most work-items worth trying.
  std::optional<uint64_t> kernelLimit;
  Geometry geometry;        ///< Physical: what ran.
  uint64_t nanoseconds = 0; ///< Of that one run.

  bool passes() const {
    return outcome == Outcome::Identical || outcome == Outcome::WithinTolerance;
  }
};

/// Two or three words, as in "build failed".
std::string_view nameOf(Judgement::Outcome outcome);

/// Who is to blame, if anyone.
struct Finding {
  enum class Verdict {
    Verified,
    WrongFold,
    FoldOutOfBounds,
    FaultyDriver,
    Undecided, ///< The candidate fails, and no second driver can say why.
    BuildFailed,
    DoesNotFit,
    Crashed,
    Hung,
    OriginalRaces,
    OriginalNotDeterministic,
    OriginalOutOfBounds,
    OriginalUsesUnsetMemory,
    OriginalCrashed,
    OriginalHung,
    OriginalDoesNotRun,
    WritesNothing,
    OriginalIsWrong, ///< By the subject's known results.
  };

  Verdict verdict = Verdict::Verified;
  std::string explanation; ///< Lines for the user: the evidence, and what to do.

  bool passes() const { return verdict == Verdict::Verified; }
};

/// A few words, as in "the original races".
std::string_view nameOf(Finding::Verdict verdict);

/// How the expected results came about.
struct Reference {
  Finding finding;                ///< Unless this passes, no candidate can be judged.
  std::string device;             ///< Where the original ran.
  bool ranOnDevice = false;       ///< Whether that is the subject's device.
  std::vector<std::string> notes; ///< Why it ran elsewhere, and what limits the check.
  uint64_t nanoseconds = 0;
  uint64_t changedValues = 0; ///< By the original, in the memory that is compared.
};

class Validator {
public:
  /// Runs the original twice: on the subject's device if it builds and fits there, else on an
  /// unrestricted PoCL or on Oclgrind. `subject` must outlive the validator.
  explicit Validator(const Subject &subject);
  ~Validator();

  const Reference &reference() const;

  /// Builds `candidate` and runs it once on the subject's device, where it then stays built.
  /// It stands for groups of `logicalSize`, if that is given, over the same global size.
  Judgement judge(const std::string &candidate, std::optional<Size> logicalSize = {});

  /// Judges `candidate` as `variant` launches it, on `variant.device`. A variant is the same kernel
  /// with other macros, or on another worker. Threads may call this at once for different workers.
  Judgement judge(const Subject &variant, const std::string &candidate,
                  std::optional<Size> logicalSize = {}) const;

  /// Slow: asks Oclgrind, or a second driver, why `candidate` got the failing `judgement`.
  /// If the finding passes, the reference was at fault, and later judgements use a better one.
  Finding diagnose(const std::string &candidate, const Judgement &judgement,
                   std::optional<Size> logicalSize = {});

  /// Looks for races and stray writes, which equal results do not rule out, in the original and in
  /// a candidate that passed. Takes up to 20 s. If Oclgrind is missing or cannot finish, the
  /// finding passes and its explanation says so.
  Finding inspect(const std::string &candidate, std::optional<Size> logicalSize = {});

  /// Does the first half of `inspect` ahead of it. Returns whether there will be a second half.
  bool inspectOriginal();

  /// The same as `inspect`, for a candidate of `variant`, and for the original with that one's
  /// macros.
  Finding inspect(const Subject &variant, const std::string &candidate,
                  std::optional<Size> logicalSize = {}) const;

private:
  class Session;

  std::unique_ptr<Session> session;
};

} // namespace clfold
