#pragma once

#include "io/origin.hpp"

namespace ruleveil::join {

// Whole transactions from all over the parts, with all their cells. It is bounded, and the same on any number of ranks.
class JoinedSample {
 public:
  // The lines of one transaction, by part. Their cells are those of shape(), and their items are the joined data's.
  using Pieces = std::vector<text::Transaction>;

  // Collective.
  JoinedSample(const Communicator& ranks, const Origin& origin);
  JoinedSample(const JoinedSample&) = delete;
  JoinedSample& operator=(const JoinedSample&) = delete;

  // The first part's, with the columns of all. Those of one name are one column.
  const text::Shape& shape() const { return shape_; }
  // Among those, the place of a part's column.
  std::size_t place_of(std::size_t part, std::size_t column) const { return places_[part][column]; }
  // What the study of a part that has the column found.
  const text::CarriedColumns& carried() const { return carried_; }
  const std::vector<Pieces>& transactions() const { return transactions_; }

  // The lines of all the pieces, with those of one part first. Rows are made into one, in which that part's cells
  // prevail.
  text::Transaction whole(const Pieces& pieces, std::size_t first_part) const;

 private:
  void unite_columns(const Communicator& ranks, const Origin& origin);
  text::Line unpack_line(ByteReader& reader, std::size_t part, const std::vector<Item>& numbers);

  text::Shape shape_;
  text::CarriedColumns carried_;
  std::vector<std::vector<std::size_t>> places_;
  std::deque<std::string> texts_;  // which the cells point into
  std::vector<Pieces> transactions_;
};

}  // namespace ruleveil::join
