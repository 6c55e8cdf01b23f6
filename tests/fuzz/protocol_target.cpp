#include <map>

#include "confidential/horizontal.hpp"
#include "confidential/uploading.hpp"
#include "confidential/vertical.hpp"
#include "fuzz/targets.hpp"
#include "support/examples.hpp"

// One real owner, in memory, and others who say what the input says. Its first line is a letter for the protocol, the
// number of owners and that of the real one. Each further line is a message.
namespace ruleveil::fuzz {
namespace {

using namespace confidential;

constexpr Count key_bits = 256;  // far too few for a job, but quick
constexpr std::size_t most_message_bytes = 1 << 16;

class ScriptedChannel : public Channel {
 public:
  ScriptedChannel(int owners, int me, std::string_view script)
      : Channel(std::vector<std::string>(owners, "an owner"), me), script_(script) {}

  void send_bytes(int to, std::string_view message) override {
    if (message.size() > most_message_bytes) throw machine_error("the others have lost patience");
    last_sent_[to] = latest_ = message;
  }

  // `=` returns what the real owner last told the sender, and `~` what it last told anyone; those pass most checks.
  // `*` repeats the rest of the line for as long as is expected.
  std::string receive_bytes(int from, std::size_t most_bytes) override {
    if (script_.empty()) throw machine_error("the others have left");
    const std::string_view line = cut_off(script_, "\n");
    std::string message(line == "=" ? last_sent_[from] : line == "~" ? latest_ : line);
    if (line.size() > 1 && line.starts_with('*')) {
      message.resize(std::min(most_bytes, most_message_bytes));
      for (std::size_t place = 0; place < message.size(); ++place) message[place] = line[1 + place % (line.size() - 1)];
    }
    require(message.size() <= most_bytes, from);
    return message;
  }

 private:
  std::string_view script_;
  std::map<int, std::string> last_sent_;
  std::string latest_;
};

KeyedRows own_rows() {
  KeyedRows rows{test::database_of({}, test::rows_of("a ab b ac")), {"1", "2", "3", "4"}, 4};
  rows.data.dictionary = Dictionary({"a", "b", "c", "d"});
  return rows;
}

}  // namespace

void hear_other_owners(std::string_view input) {
  const std::string job = std::string(cut_off(input, "\n")) + "h30";
  const int owners = job[0] != 'h' && job[1] == '2' ? 2 : 3;
  ScriptedChannel channel(owners, std::uint8_t(job[2]) % owners, input);
  Runtime runtime = lone_runtime();
  const Query query{{.min_count = 2}, {.max_itemsets = 40}};
  const KeyedRows rows = own_rows();
  try {
    agree_on(channel, {{"--min-count", "2"}});
    if (job[0] == 'h') mine_horizontal(runtime, channel, rows.data, query);
    if (job[0] == 'v') mine_vertical(runtime, channel, rows.data, query, key_bits);
    if (job[0] == 'j') require_well_formed(join_rows(runtime, channel, rows).data);
    if (job[0] != 'u') return;
    PreparedUpload prepared = prepare_upload(channel, rows, {.group_size = 4}, key_bits);
    add_tags(runtime, prepared);
  } catch (const Error& error) {
    const std::string_view message = error.what();
    require(
        error.status() == ExitStatus::bad_input || message.starts_with("an owner") || message.starts_with("the others"),
        "a failure is blamed on another owner: " + std::string(message));
    throw;
  }
}

}  // namespace ruleveil::fuzz
