#pragma once

#include <algorithm>

#include "io/text/precedent.hpp"

namespace ruleveil::text {

struct LineChange {
  Count line = 0;
  Count position = 0;  // in its order, from 0
  Item item = 0;
  enum class Kind : std::int32_t { keep, remove, add_before, add_after } kind = Kind::keep;
};

struct NewLine {
  Count line = 0;  // the one that it goes next to
  bool before = false;
  std::string text;
};

// What edits of orders mean for this rank's lines. Both lists are sorted by local line.
struct LinePlan {
  std::vector<LineChange> changes;  // for each line of an edited order: keep or remove
  std::vector<NewLine> new_lines;
};

// `edits` are sorted. Collective.
LinePlan plan_lines(const Communicator& ranks, const TextOrigin& origin, const ItemNames& names,
                    const Precedent& precedent, const std::vector<Edit>& edits);

// The elements of a list sorted by `key` whose key is `value`.
template <class Element>
std::span<const Element> with_key(const std::vector<Element>& sorted, Count Element::*key, Count value) {
  const auto first =
      std::partition_point(sorted.begin(), sorted.end(), [&](const Element& one) { return one.*key < value; });
  return {first, std::find_if(first, sorted.end(), [&](const Element& one) { return one.*key != value; })};
}

}  // namespace ruleveil::text
