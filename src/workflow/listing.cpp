#include "workflow/listing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/itemset_text.hpp"
#include "io/ordered_output.hpp"
#include "mining/frequent.hpp"
#include "mining/rule_list.hpp"
#include "parallel/sort.hpp"
#include "report/list_table.hpp"
#include "report/phrases.hpp"
#include "report/rule_page.hpp"
#include "ruleveil/error.hpp"
#include "workflow/named_items.hpp"
#include "workflow/outputs.hpp"

namespace ruleveil {
namespace {

constexpr Count lines_in_piece = 8192;
constexpr Count lines_on_screen = 20;
constexpr Count bytes_in_table_line = 1000;

// The result may keep a reference to the spelling.
using SpellerOf = std::function<Spell(const ListText& spelling)>;

// Where the itemsets have few items between them, they are spelled from masks and never written out as lists.
Spell tree_speller(const mining::ItemsetTree& tree, Count rows, const ListText& spelling) {
  struct alignas(64) Scratch {
    ItemsetText::Endings endings;
    ItemsetTable table;
    MaskedItemsets masked;
  };
  const auto by_thread = std::make_shared<std::vector<Scratch>>(thread_count());
  const bool by_masks = tree.items().size() <= most_masked_items && !spelling.has_labels();
  const auto lines = std::make_shared<ItemsetText>(spelling, rows, by_masks ? tree.items() : ItemSpan());
  return [&tree, by_thread, by_masks, lines](Count piece, int thread, std::string& text) {
    Scratch& scratch = (*by_thread)[thread];
    if (by_masks) {
      tree.expand(piece, scratch.masked);
      lines->add(scratch.masked, scratch.endings, text);
    } else {
      tree.expand(piece, scratch.table);
      lines->add(scratch.table, scratch.endings, text);
    }
  };
}

ItemFilter filter_of(const NamedItems& named, const std::string& option, const ListSubject& subject) {
  const auto items = [&](const std::vector<std::string>& names, const std::string& name_of_option) {
    return items_named(names, name_of_option, subject.dictionary, subject.fold_case);
  };
  return {items(named.one_of, option), items(named.only, option + "-only"), items(named.none_of, "--without")};
}

class Listing {
 public:
  Listing(Runtime& runtime, const ListSubject& subject, const ListSettings& settings, const Screen& screen)
      : runtime_(runtime), subject_(subject), settings_(settings), screen_(screen) {
    format_ = settings.format.value_or(screen.is_terminal ? ListFormat::table : ListFormat::csv);
    as_table_ = settings.outputs.empty() && format_ == ListFormat::table;
    query_ = {filter_of(settings.whole, "--with", subject),
              filter_of(settings.antecedent, "--antecedent", subject),
              filter_of(settings.consequent, "--consequent", subject),
              settings.min_lift,
              settings.drop_redundant,
              subject.withheld,
              settings.sort,
              settings.top.value_or(as_table_ ? lines_on_screen : MiningLimits::none)};
    if (!query_.sort && query_.top != MiningLimits::none) query_.sort = measure_named("lift", "--sort");
    const auto standard = measures().first(settings.itemsets ? 1 : standard_measures);
    shown_.assign(standard.begin(), standard.end());
    for (const Measure& measure : settings.measures) show(measure);
    if (settings.sort) show(*settings.sort);
  }

  bool lists_every_itemset() const {
    return settings_.itemsets == ItemsetKind::frequent && !query_.sort && query_.whole.one_of.empty() &&
           query_.whole.none_of.empty();
  }

  void list_tree(const mining::ItemsetTree& tree) const {
    tell_total(tree.size(), tree.size());
    Outputs outputs(runtime_.ranks);
    write(
        tree.pieces(), [&](const ListText& spelling) { return tree_speller(tree, subject_.rows, spelling); }, outputs);
    outputs.publish();
  }

  void list_from(const ItemsetTable& table) const {
    Outputs outputs(runtime_.ranks);
    settings_.itemsets ? list_itemsets(table, outputs) : list_rules(table, outputs);
    outputs.publish();
  }

 private:
  void list_itemsets(const ItemsetTable& table, Outputs& outputs) const {
    std::vector<Count> positions = positions_of_kind(table, *settings_.itemsets);
    std::erase_if(positions, [&](Count position) { return !query_.whole.passes(table[position]); });
    const auto wanted = Count(positions.size());
    if (query_.sort) {
      const auto precedes = [&](Count left, Count right) {
        if (table.counts[left] != table.counts[right]) return table.counts[left] > table.counts[right];
        return simpler_first(table[left], table[right]);
      };
      const auto last = positions.begin() + std::min(wanted, query_.top);
      std::nth_element(positions.begin(), last, positions.end(), precedes);
      positions.erase(last, positions.end());
      parallel_sort(positions.begin(), positions.end(), precedes);
    }
    deliver(Count(positions.size()), wanted, outputs, [&](Count place, std::vector<double>& values) {
      const Count count = table.counts[positions[place]];
      values.assign(1, double(count) / double(subject_.rows));
      if (subject_.support_error) values.push_back(subject_.support_error(table[positions[place]]));
      return ListLine{table[positions[place]], {}, count, values};
    });
  }

  RuleList find_rules(const ItemsetTable& table, const RuleQuery& query) const {
    return ruleveil::list_rules(runtime_.ranks, table, subject_.rows, settings_.thresholds.for_rows(subject_.rows),
                                settings_.limits, query);
  }

  // The page has its own limit, which is neither the screen's nor a file's.
  void add_report(const ItemsetTable& table, Outputs& outputs) const {
    RuleQuery query = query_;
    query.top = std::min(settings_.top.value_or(searchable_rules), searchable_rules);
    if (!query.sort) query.sort = measure_named("lift", "--sort");
    const FoundRules found{{.command = "mine", .thresholds = settings_.thresholds, .notes = runtime_.progress.notes()},
                           subject_.dictionary,
                           subject_.labels,
                           subject_.rows,
                           table,
                           find_rules(table, query),
                           query.sort->name};
    outputs.add_texts({settings_.report}, [&](const std::string&) { return html_of(found); });
  }

  void list_rules(const ItemsetTable& table, Outputs& outputs) const {
    runtime_.begin_phase("rules");
    if (!settings_.report.empty()) add_report(table, outputs);
    const RuleList list = find_rules(table, query_);
    for (const RulePattern& pattern : subject_.withheld) tell_counter(pattern, table, list.withheld);
    if (!list.withheld.empty())
      runtime_.progress.note("The data is unchanged, and the rules that are left can give a withheld one away.");
    deliver(Count(list.rules.size()), list.wanted, outputs, [&](Count place, std::vector<double>& values) {
      const ListedRule rule = list.rules[place];
      const Contingency counts = rule.counts(table, subject_.rows);
      values.clear();
      for (const Measure& measure : shown_) values.push_back(measure.of(counts));
      if (subject_.support_error) values.push_back(subject_.support_error(table[rule.whole]));
      return ListLine{table[rule.antecedent], table[rule.consequent], counts.whole, values};
    });
  }

  void show(const Measure& measure) {
    if (std::ranges::find(shown_, measure.name, &Measure::name) == shown_.end()) shown_.push_back(measure);
  }

  ListColumns columns() const {
    ListColumns columns{subject_.dictionary, subject_.labels, {}, !settings_.itemsets};
    for (const Measure& measure : shown_) columns.measures.push_back(measure.name);
    if (subject_.support_error) columns.measures.emplace_back("support_error");
    return columns;
  }

  void deliver(Count lines, Count wanted, Outputs& outputs, const LineAt& line_at) const {
    if (as_table_) {
      settings_.limits.check_memory(lines * bytes_in_table_line);
      if (lines > 0) runtime_.ranks.on_root([&] { screen_.print(list_table(columns(), lines, line_at)); });
      tell_total(lines, wanted);
    } else {
      tell_total(lines, wanted);
      write(
          lines / lines_in_piece + 1,
          [&](const ListText& spelling) {
            return [&](Count piece, int, std::string& text) {
              std::vector<double> values;
              for (Count place = piece * lines_in_piece; place < std::min(lines, (piece + 1) * lines_in_piece);
                   ++place) {
                spelling.add_line(line_at(place, values), text);
              }
            };
          },
          outputs);
    }
  }

  // No note may follow this: Open MPI 5 would move the line of the list that it is passing on to standard error.
  void write(Count pieces, const SpellerOf& speller_of, Outputs& outputs) const {
    runtime_.begin_phase("write");
    const auto write_as = [&](ListFormat format, const Sink& sink, SinkThreads threads) {
      const ListText spelling(format, columns());
      sink(runtime_.ranks.is_root() ? spelling.header() : "");
      write_pieces(runtime_.ranks, pieces, speller_of(spelling), sink, threads);
    };
    if (settings_.outputs.empty()) write_as(format_, sink_on_root(runtime_.ranks, screen_.print), SinkThreads::one);
    for (const std::string& path : settings_.outputs) {
      StagedFile& file = outputs.add(path, Audience::owner);
      write_as(
          list_format_of(path), [&](std::string_view bytes) { file.append(bytes); },
          is_compressed(path) ? SinkThreads::all : SinkThreads::one);
    }
  }

  void tell_total(Count lines, Count wanted) const {
    const char* kind = !settings_.itemsets                          ? "rule"
                       : settings_.itemsets == ItemsetKind::closed  ? "closed itemset"
                       : settings_.itemsets == ItemsetKind::maximal ? "maximal itemset"
                                                                    : "frequent itemset";
    std::string text = fmt::format("Found {} with a count of {} or more", counted(wanted, kind),
                                   settings_.thresholds.for_rows(subject_.rows).min_count);
    if (wanted == 0) text += "; lower the thresholds to find some";
    if (lines < wanted) {
      text += fmt::format("; listed the best {} by {}", lines, settings_.itemsets ? "support" : query_.sort->name);
      if (!settings_.top) text += " (--top N shows more, -o FILE writes all)";
    }
    runtime_.progress.note(text + '.');
  }

  // By line number, since a log may be readable by others.
  void tell_counter(const RulePattern& pattern, const ItemsetTable& table, std::span<const ListedRule> withheld) const {
    Count rules = 0;
    std::optional<Count> counter;
    for (const ListedRule& rule : withheld) {
      if (!pattern.matches(table[rule.antecedent], table[rule.consequent])) continue;
      ++rules;
      counter = std::max(counter, hidden_counter(rule.counts(table, subject_.rows), settings_.thresholds));
    }
    const std::string value = counter ? std::to_string(*counter) : "none";
    runtime_.progress.note(rules == 0 ? fmt::format("The rule on line {} is not among those found.", pattern.line)
                           : pattern.is_exact()
                               ? fmt::format("Withheld the rule on line {}: hidden counter {}.", pattern.line, value)
                               : fmt::format("Withheld {} matching line {}: greatest hidden counter {}.",
                                             counted(rules, "rule"), pattern.line, value));
  }

  Runtime& runtime_;
  const ListSubject& subject_;
  const ListSettings& settings_;
  const Screen& screen_;
  ListFormat format_ = ListFormat::csv;
  bool as_table_ = false;
  RuleQuery query_;
  std::vector<Measure> shown_;
};

}  // namespace

void check_listing(const Communicator& ranks, const ListSettings& settings, const std::vector<std::string>& inputs) {
  if (!settings.itemsets && !settings.thresholds.confidence) {
    throw input_error("give --min-confidence (such as 0.6) for rules, or --itemsets frequent, closed or maximal");
  }
  const auto for_rules_only = [&](bool given, std::string_view option) {
    if (given && settings.itemsets) throw input_error(fmt::format("{} is for rules; drop it or --itemsets", option));
  };
  for_rules_only(!settings.antecedent.one_of.empty(), "--antecedent");
  for_rules_only(!settings.antecedent.only.empty(), "--antecedent-only");
  for_rules_only(!settings.consequent.one_of.empty(), "--consequent");
  for_rules_only(!settings.consequent.only.empty(), "--consequent-only");
  for_rules_only(settings.min_lift > 0, "--min-lift");
  for_rules_only(settings.drop_redundant, "--drop-redundant");
  for_rules_only(!settings.report.empty(), "--report");
  for_rules_only(!settings.measures.empty(), "--measures");
  for_rules_only(settings.sort && settings.sort->name != "support", "--sort by anything but support");
  if (settings.format && !settings.outputs.empty()) {
    throw input_error("--format is for standard output; the extension picks a file's format, so drop one of them");
  }
  for (const std::string& path : settings.outputs) list_format_of(path);
  JobPaths paths{inputs, settings.outputs};
  if (!settings.report.empty()) paths.reports = {settings.report};
  check_paths(ranks, paths, {".html"});
}

void list_patterns(Runtime& runtime, const ItemsetTable& frequent, const ListSubject& subject,
                   const ListSettings& settings, const Screen& screen) {
  Listing(runtime, subject, settings, screen).list_from(frequent);
}

void mine_and_list(Runtime& runtime, const Partition& rows, const ListSubject& subject, const ListSettings& settings,
                   const Screen& screen) {
  const Listing listing(runtime, subject, settings, screen);
  runtime.begin_phase("mine");
  const Count min_count = settings.thresholds.for_rows(subject.rows).min_count;
  const auto mine = [&](auto miner) {
    return miner(runtime, rows, subject.dictionary.size(), min_count, settings.limits);
  };
  if (listing.lists_every_itemset()) return listing.list_tree(mine(mine_frequent_tree));
  const bool needs_all = settings.itemsets.value_or(ItemsetKind::frequent) == ItemsetKind::frequent;
  listing.list_from(mine(needs_all ? mine_frequent : mine_closed_candidates));
}

}  // namespace ruleveil
