#pragma once

#include <string>

#include "core/error.hpp"
#include "formats/gis/features.hpp"

/// Turns the records of a file into the lines or areas that they stand for. They are in the local frame, and
/// `file` is for messages.
namespace talus {

/// A file of points alone, such as a survey, gives the lines through them, or with `closes` the areas. A
/// column that names several lines, or whose numbers start again, keeps those apart.
void join_points(FeatureSet& set, bool closes, const std::string& file, Warnings& warnings);

/// Drawings from CAD give an area as a line, which may be in pieces or not quite close. This makes polygons
/// of such lines, and refuses one that stays open outside them. With `has_clearings`, a line within another
/// bounds a hole, unless it has values of its own.
void close_outlines(FeatureSet& set, bool has_clearings, const std::string& file, Warnings& warnings);

/// The first record that is only a point and lies in none of the polygons, or null.
const Feature* first_stray_point(const FeatureSet& set);

}  // namespace talus
