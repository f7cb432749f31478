#pragma once

#include <string>
#include <vector>

#include "io/results/arrivals.hpp"
#include "io/results/map_layers.hpp"
#include "io/results/tally.hpp"
#include "talus/study.hpp"

namespace talus {

/// The few numbers that answer a study's questions, and by which studies are compared.
std::vector<Figure> key_figures(const Tally& tally, const ArrivalTally& arrivals, double area_reached);

/// Whether two figures, of two studies, answer the same question.
bool same_question(const Figure& one, const Figure& other);
/// One figure for each question that any of the studies answers, in the order in which they first appear.
std::vector<Figure> all_questions(std::span<const std::vector<Figure>> studies);
/// The study's answer; without a value if it has none.
Figure answer_to(const Figure& question, std::span<const Figure> study);

/// How a person reads a figure.
struct FigureWording {
  std::string title;  ///< such as "road: design energy"
  std::string unit;
  double factor = 1;  ///< from the value to that unit
};
FigureWording wording_of(const Figure& figure);

}  // namespace talus
