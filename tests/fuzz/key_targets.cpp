#include <algorithm>
#include <cmath>

#include "confidential/decoding.hpp"
#include "confidential/identity.hpp"
#include "confidential/opening.hpp"
#include "confidential/outsourcing.hpp"
#include "confidential/serving.hpp"
#include "fuzz/targets.hpp"
#include "io/sealed_file.hpp"
#include "records/copies.hpp"

// Keys, and the files that are exchanged with a server.
namespace ruleveil::fuzz {

using namespace confidential;

void read_seal(std::string_view input) {
  const std::string payload = read_sealed({}, saved("seal", input), {"key"});
  require(read_sealed({}, sealed("key", payload), {"key"}) == payload, "a payload is kept");
}

void use_noise_key(std::string_view input) {
  records::NoiseKey key =
      records::read_noise_key({}, sealed("perturbation key", input), {.digest = 1, .numeric = {0, 1}}).value();
  for (const double level : {1.0, 4.0}) {
    if (!key.has_level(level)) key.add_level(level, {});
    require(key.perturbed({1, 2}, 0, level).size() == 2, "a copy has every column");
    require(std::isfinite(key.noise_scale(1, 2, level)), "noise has a size");
  }
}

void use_owner_key(std::string_view input) {
  static const std::string sound = [] {
    Identity::generate().write(scratch_path("owner"));
    return read_sealed({}, scratch_path("owner"), {"owner key"});
  }();
  const Identity identity = Identity::read(sealed("owner key", damaged(sound, input)));
  require(identity.fingerprint().starts_with("sha256:"), "a key has a fingerprint");
}

// The key, and then the itemsets that a server found. Without those, the key drops a batch.
void use_outsourcing_key(std::string_view input) {
  OutsourcingKey key = read_outsourcing_key({}, sealed("outsourcing key", cut_off(input, next_file)));
  require(key.real_rows() >= 0 && key.fake_rows() >= 0 && key.fewest_look_alikes() >= 0, "no count is negative");
  if (!input.empty()) {
    const Mined mined = decode_answer(key, read_answer({}, saved("found.txt", input), key), {{.min_count = 2}});
    require(!find_inconsistent(ItemsetIndex(mined.frequent)), "decoded itemsets are consistent");
  } else if (key.real_rows() + key.fake_rows() < 1000) {  // a key for more rows rightly makes more fakes
    require_well_formed(drop_batch({}, key, 1));
  }
}

void serve_uploads(std::string_view input) {
  std::vector<Upload> uploads;
  do {
    uploads.push_back(read_upload(sealed("upload", cut_off(input, next_file))));
  } while (!input.empty());
  Runtime runtime = lone_runtime();
  const ServerAnswer answer = serve(runtime, uploads, 1, {.max_itemsets = 50});
  write_server_answer(scratch_path("answer"), answer);
  require_success("a server's own answer can be read", [&] {
    require(digest_of(read_server_answer(scratch_path("answer"))) == digest_of(answer), "an answer is kept");
  });
}

// The job key, and then the answer.
void open_server_answer(std::string_view input) {
  const JobKey key = read_job_key(sealed("job key", cut_off(input, next_file)));
  const ServerAnswer answer = read_server_answer(sealed("server's answer", input));
  const ItemsetTable frequent = open_answer(key, answer, {{.min_count = 8}}, "the answer");
  require(std::ranges::all_of(frequent.counts, [&](Count count) { return count >= 8 && count <= key.real_rows; }),
          "opened counts are possible");
}

}  // namespace ruleveil::fuzz
