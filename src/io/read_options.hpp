#pragma once

namespace ruleveil {

// How to read a database, as the user said it.
struct ReadOptions {};

}  // namespace ruleveil
