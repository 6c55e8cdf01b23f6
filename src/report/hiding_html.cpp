#include <fmt/core.h>

#include "report/hiding_files.hpp"
#include "report_page.hpp"

namespace ruleveil {

std::string html_of(std::string_view json) {
  // In JSON a `<` occurs only inside a string. Escaped there, no name can end the element that holds the data.
  std::string data;
  data.reserve(json.size());
  for (const char& character : json) data += character == '<' ? "\\u003c" : std::string_view(&character, 1);
  return fmt::format(fmt::runtime(page::markup), fmt::arg("style", page::style), fmt::arg("script", page::script),
                     fmt::arg("data", data));
}

}  // namespace ruleveil
