#pragma once

#include "confidential/answer_file.hpp"
#include "confidential/mined.hpp"

namespace ruleveil::confidential {

// Takes the fakes out of a server's answer. Refuses one that is visibly wrong or incomplete for this key and query.
Mined decode_answer(const OutsourcingKey& key, const Answer& answer, const Query& query);

}  // namespace ruleveil::confidential
