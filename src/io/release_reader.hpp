#pragma once

#include "io/origin.hpp"

// Reading one file of a release in text, for an origin in text. See also read_release.
namespace ruleveil {

// The options that read a release in the data's own layout. --where is not among them, since the recipient sees every
// row.
ReadOptions own_release_options(const Origin& origin);

// Refuses a file that lacks the data's columns of ids. Collective.
text::TextDatabase read_release_with_ids(Runtime& runtime, const std::string& path, const Origin& origin);

// Its orders, as text::read_labelled_items gives them, with their ids; nothing if it is not laid out as the data is,
// with its column of labels. Collective.
std::optional<LoadedDatabase> read_labelled_release(Runtime& runtime, const std::string& path, const Origin& origin);

}  // namespace ruleveil
