#include "hiding/tuning.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "ruleveil/error.hpp"

namespace ruleveil {

Count tuned_count(const HidingRequest& request, const std::string& name, Count otherwise, Count least, Count most) {
  if (!request.tuning.contains(name)) return otherwise;
  const std::string& text = request.tuning.at(name);
  Count count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error == std::errc{} && end == text.data() + text.size() && count >= least && count <= most) return count;
  throw input_error(fmt::format("--set {} takes a whole number from {} to {}, not {}", name, least, most, text));
}

std::string tuned_choice(const HidingRequest& request, const std::string& name,
                         const std::vector<std::string>& choices) {
  if (!request.tuning.contains(name)) return choices.front();
  const std::string& text = request.tuning.at(name);
  if (std::ranges::count(choices, text) > 0) return text;
  throw input_error(fmt::format("--set {} takes {}, not {}", name, fmt::join(choices, " or "), text));
}

bool tuned_switch(const HidingRequest& request, const std::string& name, bool otherwise) {
  return request.tuning.contains(name) ? tuned_choice(request, name, {"on", "off"}) == "on" : otherwise;
}

}  // namespace ruleveil
