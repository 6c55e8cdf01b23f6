#include "confidential/upload_files.hpp"

#include <algorithm>

#include "confidential/paillier.hpp"
#include "core/soundness.hpp"
#include "io/sealed_file.hpp"

namespace ruleveil::confidential {
namespace {

constexpr SealedFormat key_format{"job key"};
constexpr SealedFormat upload_format{"upload"};
constexpr SealedFormat answer_format{"server's answer"};

bool is_sound(const JobPlace& place) { return place.owner >= 0 && place.owner < place.owners; }

bool is_sound(const JobKey& key) {
  const auto could_be_prime = [](const std::string& bytes) {
    const Count key_bits = 16 * std::ssize(bytes);
    return key_bits >= least_key_bits && key_bits <= most_key_bits && bytes.front() % 2 != 0 && bytes.back() != 0;
  };
  return is_sound(key.place) && key.primes.size() == 2 && std::ranges::all_of(key.primes, could_be_prime) &&
         key.real_rows > 0 && key.real_counts.size() == key.names.size() && are_counts(key.real_counts, key.real_rows);
}

// A checksum is no proof that another party's file is sound.
bool is_sound(const Upload& upload) {
  const Partition& rows = upload.rows;
  if (!is_sound(upload.place) || !rises(upload.ids)) return false;
  if (rows.size() != Count(upload.ids.size()) || !std::ranges::is_sorted(rows.offsets)) return false;
  if (rows.offsets.front() != 0 || rows.offsets.back() != Count(rows.items.size())) return false;
  for (Count row = 0; row < rows.size(); ++row) {
    if (!is_itemset(rows[row], upload.labels)) return false;
  }
  return true;
}

bool is_sound(const ServerAnswer& answer) {
  if (answer.first_items.empty() || answer.first_items.front() != 0) return false;
  return std::ranges::is_sorted(answer.first_items) && rises(answer.itemsets) && answer.slot_bits > 0 &&
         answer.slot_bits < 64 && std::ranges::all_of(answer.itemsets, [&](ItemSpan items) {
           return !items.empty() && is_itemset(items, answer.first_items.back());
         });
}

std::string payload_of(const ServerAnswer& answer) {
  ByteWriter writer;
  writer.put(answer.job).put(answer.min_count).put(answer.max_length).put(answer.first_items).put(answer.itemsets);
  return writer.put(answer.slot_bits).put(answer.counts).bytes();
}

}  // namespace

JobKey read_job_key(const std::string& path) {
  const std::string payload = read_sealed(Communicator(), path, key_format);
  ByteReader reader(payload, path);
  JobKey key{.place = reader.get<JobPlace>(),
             .primes = reader.get<std::vector<std::string>>(),
             .real_rows = reader.get<Count>(),
             .names = reader.get<std::vector<std::string>>(),
             .real_counts = reader.get<std::vector<Count>>()};
  if (!is_sound(key)) throw input_error(path + " is malformed; restore it from a copy, or upload again");
  return key;
}

void write_job_key(const std::string& path, const JobKey& key) {
  write_sealed(
      Communicator(), path, key_format,
      ByteWriter().put(key.place).put(key.primes).put(key.real_rows).put(key.names).put(key.real_counts).bytes());
}

Upload read_upload(const std::string& path) {
  const std::string payload = read_sealed(Communicator(), path, upload_format);
  ByteReader reader(payload, path);
  Upload upload{.place = reader.get<JobPlace>(),
                .modulus = reader.get<std::string>(),
                .labels = reader.get<Item>(),
                .ids = reader.get<std::vector<Token>>(),
                .rows = {reader.get<std::vector<Count>>(), reader.get<std::vector<Item>>()},
                .tags = reader.get<std::string>()};
  if (!is_sound(upload)) throw input_error(path + " is malformed; ask its owner for it again");
  return upload;
}

void write_upload(const std::string& path, const Upload& upload) {
  ByteWriter writer;
  writer.put(upload.place).put(upload.modulus).put(upload.labels).put(upload.ids);
  writer.put(upload.rows.offsets).put(upload.rows.items).put(upload.tags);
  write_sealed(Communicator(), path, upload_format, writer.bytes());
}

ServerAnswer read_server_answer(const std::string& path) {
  const std::string payload = read_sealed(Communicator(), path, answer_format);
  ByteReader reader(payload, path);
  ServerAnswer answer{.job = reader.get<Token>(),
                      .min_count = reader.get<Count>(),
                      .max_length = reader.get<Count>(),
                      .first_items = reader.get<std::vector<Item>>(),
                      .itemsets = reader.get<std::vector<Itemset>>(),
                      .slot_bits = reader.get<Count>(),
                      .counts = reader.get<std::string>()};
  if (!is_sound(answer)) throw input_error(path + " is malformed; ask the server for it again");
  return answer;
}

void write_server_answer(const std::string& path, const ServerAnswer& answer) {
  write_sealed(Communicator(), path, answer_format, payload_of(answer));
}

Token digest_of(const ServerAnswer& answer) { return keyed_hash({}, payload_of(answer)); }

}  // namespace ruleveil::confidential
