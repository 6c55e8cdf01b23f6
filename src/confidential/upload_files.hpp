#pragma once

#include <string>

#include "confidential/keyed_hash.hpp"
#include "ruleveil/partition.hpp"

// The files of vertical mining through a server. Big numbers and ciphertexts stay bytes here.
namespace ruleveil::confidential {

// Where a file belongs: all files of one job carry the same random tag.
struct JobPlace {
  Token job{};
  Count owner = 0;
  Count owners = 0;
};

// What an owner keeps.
struct JobKey {
  JobPlace place;
  std::vector<std::string> primes;
  Count real_rows = 0;
  std::vector<std::string> names;  // by label
  std::vector<Count> real_counts;
};

// What an owner sends.
struct Upload {
  JobPlace place;
  std::string modulus;
  Item labels = 0;
  std::vector<Token> ids;  // ascending
  Partition rows;
  std::string tags;  // from the first owner: for each row, 1 if it is real and 0 if not, encrypted
};

// What the server returns. Its items are the owners' labels, numbered owner by owner.
struct ServerAnswer {
  Token job{};
  Count min_count = 0;
  Count max_length = 0;
  std::vector<Item> first_items;  // of each owner, and then the number of items
  std::vector<Itemset> itemsets;
  Count slot_bits = 0;
  std::string counts;  // the itemsets' real counts, packed and encrypted
};

JobKey read_job_key(const std::string& path);
Upload read_upload(const std::string& path);
ServerAnswer read_server_answer(const std::string& path);

void write_job_key(const std::string& path, const JobKey& key);
void write_upload(const std::string& path, const Upload& upload);
void write_server_answer(const std::string& path, const ServerAnswer& answer);

// Equal for equal answers.
Token digest_of(const ServerAnswer& answer);

}  // namespace ruleveil::confidential
