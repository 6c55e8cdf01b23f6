#pragma once

#include "io/id_list.hpp"
#include "io/join/part_rows.hpp"
#include "ruleveil/database.hpp"

namespace ruleveil::join {

// A file's rows in its own order.
struct PartData {
  std::string file_name;
  Database database;
  IdList ids;  // one for each local row
};

// A row for each id that any part has. Over the ranks they are sorted by id.
struct JoinedRows {
  Database database;  // without columns
  IdList ids;
  std::vector<PartRows> parts;
};

// Sends the rows to the ranks that own their ids. Refuses an id that a part repeats. Collective.
JoinedRows join_rows(const Communicator& ranks, std::vector<PartData> parts);

// Adds the items of a part's own rows to the joined rows, of which there may be none yet. Collective.
void add_part(const Communicator& ranks, const PartRows& places, Database part, Database& joined);

}  // namespace ruleveil::join
