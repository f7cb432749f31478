#pragma once

#include <string>
#include <vector>

#include "formats/markup/markup.hpp"

/// The parts from which every page is built.
namespace talus {

struct Section {
  std::string id;
  std::string link;  ///< its short name in the page's navigation; none, if empty
  Markup content;    ///< with its heading
};

struct Page {
  std::string kind;  ///< such as "Rockfall report"
  std::string title;
  std::vector<std::string> warnings;
  Markup headlines;
  std::vector<Section> sections;
  Markup atlas;  ///< figures that end the page in print
  Markup footer;
  std::string author;
  Markup answers;  ///< these fill the first sheet, under the title and the warnings
};

/// One HTML file that needs no other and no network.
std::string page_html(const Page& page);

/// A large number with its title, and up to two lines of detail.
Markup headline(const Markup& title, const Markup& number, const Markup& unit = {}, const Markup& detail = {},
                const Markup& more = {});

/// A value, followed by a remark in small type.
Markup with_remark(const Markup& value, const Markup& remark);

class Table {
 public:
  /// A heading that starts with '#' is that of a column of numbers.
  explicit Table(const std::vector<std::string>& headings);

  void add_row(const std::vector<Markup>& cells);
  /// Nothing, if the table has no rows.
  Markup html() const;

 private:
  std::vector<bool> is_numeric_;
  std::vector<Slots> columns_;
  Markup rows_;
};

}  // namespace talus
