#include "results/findings.hpp"

namespace talus {

Warnings Findings::warnings() const {
  Warnings all = statistics.summary.warnings;
  for (std::string warning : study.warnings) {
    for (const InputFile& input : study.inputs) {
      const std::string path = input.path.string();
      if (const std::size_t at = warning.find(path); !path.empty() && at != std::string::npos)
        warning.replace(at, path.size(), input.name);
    }
    all.push_back(warning);
  }
  return all;
}

}  // namespace talus
