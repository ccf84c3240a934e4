// Folds the kernels on standard input from 256 work-items to at most 12.
#include <clfold/Fold/Fold.h>

#include <iostream>
#include <iterator>

int main() {
  clfold::FoldOptions options;
  options.localSize = clfold::Size{{256, 1, 1}};
  options.limits.groupItems = 12;
  std::string text(std::istreambuf_iterator<char>(std::cin), {});
  clfold::FoldResult result = clfold::fold({"kernel.cl", text}, options);

  for (const clfold::Diagnostic &message : result.diagnostics)
    std::cerr << message.str();
  if (!result.output)
    return 1;
  for (const clfold::FoldedKernel &kernel : result.kernels)
    std::cerr << kernel.name << " runs in groups of " << kernel.mapping.physical.str() << "\n";
  std::cout << *result.output;
}
