#include "hiding/priced/settings.hpp"

#include "hiding/tuning.hpp"

namespace ruleveil::priced {
namespace {

template <class Number>
struct Setting {
  std::string_view name;
  Number SearchSettings::*field;
  Number least;
  Number most;
};

constexpr Setting<Count> whole_numbers[] = {
    {"growth", &SearchSettings::growth, 1, 1'000'000},
    {"pool", &SearchSettings::pool, 8, 100'000'000},
    {"ledger-rules", &SearchSettings::ledger_rules, 16, 500'000'000},
    {"itemsets-of-row", &SearchSettings::itemsets_of_row, 1, 100'000'000},
    {"guards", &SearchSettings::guards, 0, 100'000'000},
    {"table-bytes", &SearchSettings::table_bytes, 0, 4'000'000'000},
    {"table-threads", &SearchSettings::table_threads, 1, 1'000'000},
    {"work", &SearchSettings::work, 1, 1'000'000},
    {"usual-work", &SearchSettings::usual_work, 1, 1'000'000'000'000},
    {"most-decodings", &SearchSettings::most_decodings, 1, 1'000'000},
    {"least-decodings", &SearchSettings::least_decodings, 1, 1'000'000},
    {"islands", &SearchSettings::islands, 1, 4096},
    {"generations", &SearchSettings::generations, 1, 10'000},
    {"population", &SearchSettings::population, 1, 4096},
    {"last-population", &SearchSettings::last_population, 1, 4096},
    {"work-between-meetings", &SearchSettings::work_between_meetings, 0, 1'000'000'000'000},
    {"first-breadth", &SearchSettings::first_breadth, 1, 1'000'000},
    {"later-breadth", &SearchSettings::later_breadth, 1, 1'000'000},
    {"shortlist", &SearchSettings::shortlist, 1, 10'000},
    {"move-breadth", &SearchSettings::move_breadth, 1, 1'000'000},
    {"rows-of-swap", &SearchSettings::rows_of_swap, 1, 1'000'000},
    {"partners-of-item", &SearchSettings::partners_of_item, 1, 1'000'000},
    {"partners-of-cell", &SearchSettings::partners_of_cell, 1, 1'000'000},
    {"neighbours", &SearchSettings::neighbours, 1, 1'000'000},
    {"likeness", &SearchSettings::likeness, 0, 1'000'000},
};

constexpr Setting<double> numbers[] = {
    {"spread-errors", &SearchSettings::spread_errors, 0, 1000},
    {"spread-weight", &SearchSettings::spread_weight, 0, 1000},
    {"rare-below", &SearchSettings::rare_below, 0, 1e12},
    {"narrowed-at", &SearchSettings::narrowed_at, 0.01, 1},
    {"short-merge", &SearchSettings::short_merge, 0, 100},
    {"long-merge", &SearchSettings::long_merge, 0, 100},
    {"merge-gain", &SearchSettings::merge_gain, 0, 1e12},
    {"merge-work", &SearchSettings::merge_work, 0, 100},
    {"first-smoothing", &SearchSettings::first_smoothing, 0, 10},
    {"last-smoothing", &SearchSettings::last_smoothing, 0.01, 1},
    {"lingering", &SearchSettings::lingering, 0.01, 100},
    {"hurrying", &SearchSettings::hurrying, 0.01, 100},
    {"lean", &SearchSettings::lean, 0, 3},
    {"first-temperature", &SearchSettings::first_temperature, 1e-6, 1000},
    {"last-temperature", &SearchSettings::last_temperature, 1e-6, 1000},
    {"edit-price", &SearchSettings::edit_price, 1e-6, 1000},
    {"repair-chance", &SearchSettings::repair_chance, 0, 1},
    {"bargain-chance", &SearchSettings::bargain_chance, 0, 1},
    {"prune-chance", &SearchSettings::prune_chance, 0, 1},
    {"hand-over-chance", &SearchSettings::hand_over_chance, 0, 1},
    {"large-move-work", &SearchSettings::large_move_work, 0, 1},
    {"copy-chance", &SearchSettings::copy_chance, 0, 1},
    {"thrift-chance", &SearchSettings::thrift_chance, 0, 1},
    {"move-of-debt", &SearchSettings::move_of_debt, 0, 1},
    {"move-of-smoothing", &SearchSettings::move_of_smoothing, 0, 1000},
    {"smoothing-of-move", &SearchSettings::smoothing_of_move, 0, 10},
    {"work-of-pricing", &SearchSettings::work_of_pricing, 0, 1000},
    {"price-lag", &SearchSettings::price_lag, 0, 100},
    {"rows-of-choice", &SearchSettings::rows_of_choice, 1, 1000},
    {"batch-of-smoothing", &SearchSettings::batch_of_smoothing, 0, 1000},
};

}  // namespace

std::vector<std::string_view> setting_names() {
  std::vector<std::string_view> names;
  for (const auto& setting : whole_numbers) names.push_back(setting.name);
  for (const auto& setting : numbers) names.push_back(setting.name);
  return names;
}

SearchSettings settings_of(const HidingRequest& request) {
  SearchSettings settings;
  for (const auto& [name, field, least, most] : whole_numbers) {
    settings.*field = tuned_count(request, std::string(name), settings.*field, least, most);
  }
  for (const auto& [name, field, least, most] : numbers) {
    settings.*field = tuned_number(request, std::string(name), settings.*field, least, most);
  }
  return settings;
}

}  // namespace ruleveil::priced
