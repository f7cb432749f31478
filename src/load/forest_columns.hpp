#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/gis/features.hpp"

/// The attributes of a forest's file.
namespace talus {

enum ForestField : std::uint8_t { stems_field, dbh_field, spread_field, conifers_field };

/// What to ask a file for. Each name is a column of its own, so that two names for one field are both seen.
std::vector<Column> forest_columns();

/// The field that one of those gives.
ForestField field_of_column(std::size_t index);

/// One column of a forest's file, in stems a hectare, in m or as a share.
class ForestColumn {
 public:
  ForestColumn(std::filesystem::path file, const FeatureSet& set, std::size_t index);

  const std::string& heading() const { return heading_; }
  std::optional<double> value(const Feature& feature) const;

 private:
  bool is_length() const { return field_ == dbh_field || field_ == spread_field; }
  void take_unit(const std::string& unit);
  void check_implied_unit(const FeatureSet& set) const;
  void restore_cut_unit(const FeatureSet& set);

  std::filesystem::path file_;
  std::string heading_;
  std::size_t index_;
  ForestField field_;
  double unit_;
  bool is_text_;
};

}  // namespace talus
