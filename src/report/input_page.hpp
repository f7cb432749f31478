#pragma once

#include <string>

#include "load/loaded_study.hpp"

namespace talus {

/// What such a page calls itself.
inline constexpr const char* input_page_kind = "Check of the inputs";

/// What `talus check` understood, on one page. `facts` is the text that it prints, and a box has no `study`.
std::string input_page(const std::string& title, const std::string& facts, const Warnings& warnings,
                       const LoadedStudy* study);

}  // namespace talus
