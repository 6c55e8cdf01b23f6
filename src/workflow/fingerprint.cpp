#include "workflow/fingerprint.hpp"

#include "core/random.hpp"
#include "hiding/row_changes.hpp"

namespace ruleveil {
namespace {

std::uint64_t hash_of(const ByteWriter& packed) {
  std::uint64_t hash = 0;
  for (const char byte : packed.bytes()) hash = hash_with(hash, std::uint8_t(byte));
  return hash;
}

// An optional's own bytes include padding.
template <class Value>
void put_optional(ByteWriter& packed, const std::optional<Value>& value) {
  packed.put(value.has_value()).put(value.value_or(Value{}));
}

void put_patterns(ByteWriter& packed, const std::vector<RulePattern>& patterns) {
  packed.put(patterns.size());
  for (const RulePattern& pattern : patterns) {
    packed.put(pattern.named.antecedent).put(pattern.named.consequent);
    packed.put(pattern.open_antecedent).put(pattern.open_consequent);
  }
}

}  // namespace

std::uint64_t fingerprint_of(const Communicator& ranks, const Database& data) {
  return hash_of(ByteWriter()
                     .put(digest_of(ranks, data))
                     .put(data.dictionary.names())
                     .put(data.columns.names)
                     .put(data.columns.of_item));
}

std::uint64_t fingerprint_of(const HidingRequest& request) {
  ByteWriter packed;
  packed.put(request.method).put(request.margin).put(request.literal).put(request.seed).put(request.frozen);
  packed.put(request.limits.max_length).put(request.limits.max_consequent);
  put_optional(packed, request.thresholds.support);
  put_optional(packed, request.thresholds.min_count);
  put_optional(packed, request.thresholds.confidence);
  put_optional(packed, request.edits);
  put_optional(packed, request.effort);
  put_optional(packed, request.time_limit_seconds);
  packed.put(request.erase).put(request.within.has_value());
  put_patterns(packed, request.secrets);
  put_patterns(packed, request.keep);
  for (const auto& [name, value] : request.tuning) packed.put(name).put(value);
  return hash_of(packed);
}

}  // namespace ruleveil
