#include "OclgrindReport.h"

#include "llvm/ADT/StringExtras.h"

namespace clfold {

using llvm::StringRef;

OclgrindReport OclgrindReport::parse(std::string_view printed) {
  OclgrindReport report;
  std::string *current = nullptr;
  bool quotesSource = false;
  // A complaint is a headline, and then indented lines. What a kernel prints comes between them.
  for (StringRef line : llvm::split(StringRef(printed), '\n')) {
    if (line.starts_with("\t")) {
      line = line.trim();
      if (current && quotesSource)
        *current += ": " + line.str();
      quotesSource = line.consume_front("At line ");
      if (current && quotesSource)
        *current += "\n  line " + line.take_while(llvm::isDigit).str();
      continue;
    }
    report.isCutShort |= line.contains("suppressing further errors");
    report.brokeDown |= line.starts_with("OCLGRIND FATAL ERROR");
    current = line.contains(" data race at ")                      ? &report.race
              : line.starts_with("Invalid write")                  ? &report.badWrite
              : line.starts_with("Invalid read")                   ? &report.badRead
              : line.starts_with("Work-group divergence detected") ? &report.divergence
                                                                   : nullptr;
    if (current && current->empty())
      *current = "Oclgrind: " + line.split(" address ").first.str();
    else
      current = nullptr;
  }
  return report;
}

} // namespace clfold
