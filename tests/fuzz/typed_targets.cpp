#include <algorithm>
#include <numeric>

#include "cli/job_file.hpp"
#include "confidential/roster.hpp"
#include "core/notation.hpp"
#include "fuzz/targets.hpp"
#include "io/list_text.hpp"
#include "io/rule_reader.hpp"
#include "io/text/encoding.hpp"
#include "ruleveil/thresholds.hpp"

// What users type.
namespace ruleveil::fuzz {
namespace {

// The file's own words, as far as data could have them, and some names that several words make up.
Dictionary names_for(const RuleFile& file) {
  std::vector<std::string> names{"a b", "a,b", "x=(1,2]"};
  for (const WrittenRule& rule : file.rules) {
    for (const WrittenSide* side : {&rule.antecedent, &rule.consequent}) {
      for (const WrittenWord& word : side->words) {
        const bool is_name = !word.text.empty() && text::decode_name(word.text, text::utf8) == word.text;
        if (is_name && word.text.find_first_of(std::string_view("\0\r\n", 3)) == std::string::npos) {
          names.push_back(word.text);
        }
      }
    }
  }
  return Dictionary(names);
}

void require_read_as(const std::string& text, const RulePattern& meant, const Dictionary& names) {
  require_success("a rule that we write can be read: " + text, [&] {
    const auto read = resolve_rules({}, read_rule_file({}, saved("written", "# written\n" + text), {}), names);
    require(read.size() == 1 && typed_pattern(read[0], names) == typed_pattern(meant, names), "read alike: " + text);
  });
}

}  // namespace

void read_rules(std::string_view input) {
  const RuleFile file = read_rule_file({}, saved("rules", input), {.fold_case = input.size() % 4 == 0});
  const Dictionary names = names_for(file);
  const std::vector<RulePattern> patterns = resolve_rules({}, file, names);
  const RulePattern& last = patterns.back();
  require_read_as(typed_pattern(last, names), last, names);
  if (!last.is_exact()) return;
  for (const ListFormat format : {ListFormat::csv, ListFormat::jsonl, ListFormat::spmf}) {
    const ListText list(format, {.dictionary = names, .for_rules = true});
    std::string text = list.header();
    list.add_line({last.named.antecedent, last.named.consequent, 1}, text);
    require_read_as(text, last, names);
  }
}

void read_threshold(std::string_view input) {
  const Fraction share = parse_fraction(input, "--min-support");
  require(share.numerator >= 0 && share.numerator <= share.denominator, "a share is from 0 to 1");
  require(std::gcd(share.numerator, share.denominator) == 1, "a share is in lowest terms");
  std::string plain(input);
  std::ranges::replace(plain, ',', '.');
  const double typed = std::strtod(plain.c_str(), nullptr) / (input.ends_with('%') ? 100 : 1);
  require(std::abs(share.value() - typed) <= 1e-12 * typed, "a share has the value that was typed");
  constexpr Count rows = std::numeric_limits<Count>::max();
  const Thresholds thresholds = StatedThresholds{share, {}, share}.for_rows(rows);
  require(thresholds.lowered_by(share).needed(rows) <= thresholds.needed(rows), "a margin lowers the thresholds");
}

// The values reach the options' own parsers, for the command that the first line names in a comment.
void read_job_file(std::string_view input) {
  const std::string path = saved("job.toml", input);
  const std::string_view first_line = cut_off(input, "\n");
  const std::vector<cli::Command> commands = cli::commands();
  const auto is_named = [&](const cli::Command& command) { return first_line == "# " + command.name; };
  const auto named = std::ranges::find_if(commands, is_named);
  const cli::Command& command = named == commands.end() ? commands.front() : *named;
  cli::GivenValues values;
  cli::add_job_file(path, command, commands, values);
  for (const cli::Option& option : command.options) {
    for (const std::string& value : values[cli::key_of(option)]) option.take(value, option.names);
  }
}

void read_roster_file(std::string_view input) {
  const auto text_of = [](const confidential::Roster& roster) {
    std::string text;
    for (const confidential::Owner& owner : roster) text += owner.entry();
    return text;
  };
  const std::string text = text_of(confidential::read_roster(saved("roster.toml", input)));
  require_success("a roster that we write can be read", [&] {
    require(text_of(confidential::read_roster(saved("roster.toml", text))) == text, "a roster is read alike");
  });
}

}  // namespace ruleveil::fuzz
