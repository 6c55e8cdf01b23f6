#pragma once

#include "io/join/row_join.hpp"
#include "io/text/shape.hpp"

// Ids that would join wrongly. Rows that fail to meet would make a secret that spans parts seem hidden.
namespace ruleveil::join {

// For a message.
std::string shown_id(std::string_view id);

// Refuses a row whose id is blank or missing. Collective.
void require_ids(const Communicator& ranks, const PartData& part, const text::Shape& shape);

// Refuses a part that shares no id with the others, and a number that two parts spell differently. Collective.
void require_matching_ids(const Communicator& ranks, const JoinedRows& joined,
                          const std::vector<std::string>& file_names);

}  // namespace ruleveil::join
