#pragma once

#include "io/origin.hpp"

// Giving a release of joined data back in its parts. Every call is collective.
namespace ruleveil::join {

// Refuses a pattern under which a part would lose its layout or its ids.
void check_part_formats(const std::vector<std::string>& paths, const Origin& origin);

// A release's share of one part, in that part's own rows and items.
struct ReleasedPart {
  Database database;
  std::vector<Edit> edits;
};

// Refuses edits that the part's ids would show: one that gives a row to a part that lacks it, or leaves a row without
// an item of the part.
ReleasedPart share_of_part(const Communicator& ranks, const Part& part, const Database& release,
                           std::span<const Edit> edits);

}  // namespace ruleveil::join
