#include "hiding/priced/bulk.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "parallel/threads.hpp"

namespace ruleveil::priced {
namespace {

constexpr Count bidding_block_rows = 1 << 12;
constexpr double share_of_round = 0.6;
constexpr int most_halvings = 6;
constexpr double trace_of_share = 1e-6;  // for secrets and items that the plan does not use

// Keeps the order of prices in the upper half of a word.
std::uint64_t order_of(double price, std::uint64_t tie_break) {
  const auto bits = std::bit_cast<std::uint32_t>(float(price));
  return std::uint64_t((bits >> 31) != 0 ? ~bits : bits | 1U << 31) << 32 | tie_break >> 32;
}

}  // namespace

struct BulkDecoder::Scratch {
  std::vector<std::uint32_t> secrets;
  Itemset key;
  Itemset items;
  Itemset spare;
  std::vector<ItemChange> changes;
  std::vector<Entry> lowered;
  std::vector<Entry> raised;

  ItemSpan make_key(const RowKeys& keys, const EditedRows& rows, Count row) {
    keys.make(rows[row], rows.original()[row], key);
    return keys.items_of(key);
  }
  void find_effect(const EffectFinder& effects, ItemSpan row, ItemChange change) {
    lowered.clear();
    raised.clear();
    items.assign(row.begin(), row.end());
    change.apply_to(items);
    effects.find_only_in(row, items, spare, lowered);
    if (change.added != no_item) effects.find_only_in(items, row, spare, raised);
  }
};

BulkDecoder::BulkDecoder(const SearchSpace& sample, const Plan& plan, const SecretHolders& holders, std::uint64_t key)
    : ledger_(sample.ledger),
      policy_(sample.policy),
      holders_(holders),
      key_(key),
      strata_(ledger_.lengths.marks_rows() ? LengthMarkers::strata : 1),
      full_(sample.counts.size()),
      settings_(sample.settings),
      objective_(std::in_place, ledger_, settings_, sample.counts) {
  for (SecretId secret = 0; secret < ledger_.secrets.size(); ++secret) {
    first_lot_.push_back(std::uint32_t(lots_.size()));
    for (const Item item : ledger_.whole_of(secret))
      lots_.push_back({item, policy_.may_edit(item) ? trace_of_share : 0});
    first_debt_ += objective_->rows_owed(secret);
  }
  first_lot_.push_back(std::uint32_t(lots_.size()));
  learn_shares(sample, plan);
  planned_shift_ = counts_after(plan, sample);
  std::ranges::transform(planned_shift_, sample.counts, planned_shift_.begin(), std::minus<>());
}

void BulkDecoder::learn_shares(const SearchSpace& sample, const Plan& plan) {
  own_part_.assign(ledger_.secrets.size(), trace_of_share);
  std::vector<std::uint32_t> served;
  for (Count place = 0; place < plan.size(); ++place) {
    const ItemSpan original = sample.items_of(plan[place].front());
    const Itemset items = toggled(original, plan[place].subspan(1));
    const auto rows = double(plan.counts[place]);
    holders_.find_within(original, served);
    std::erase_if(served, [&](SecretId secret) {
      return objective_->rows_owed(secret) == 0 || contains_all(items, ledger_.whole_of(secret));
    });
    for (const SecretId secret : served) {
      own_part_[secret] += rows / double(served.size());
      for (auto lot = first_lot_[secret]; lot < first_lot_[secret + 1]; ++lot) {
        if (!contains(items, lots_[lot].victim)) lots_[lot].share += rows;
      }
    }
  }
  for (std::size_t secret = 0; secret < ledger_.secrets.size(); ++secret) {
    const auto own = std::span(lots_).subspan(first_lot_[secret], first_lot_[secret + 1] - first_lot_[secret]);
    double total = trace_of_share;
    for (const Lot& lot : own) total += lot.share;
    for (Lot& lot : own) lot.share /= total;
    own_part_[secret] /= total;
  }
}

void BulkDecoder::set_prices(const std::vector<Count>& counts) {
  objective_.emplace(ledger_, settings_, counts);
  debts_.clear();
  Count owed = 0;
  Count largest = 1;
  for (SecretId secret = 0; secret < ledger_.secrets.size(); ++secret) {
    debts_.push_back(objective_->debt_of(secret));
    owed += debts_.back().by_consequent;
    largest = std::max(largest, debts_.back().by_consequent);
  }
  std::vector<Count> expected = counts;
  const double remaining = std::min(1.0, double(owed) / double(first_debt_));
  for (std::size_t entry = 0; entry < counts.size(); ++entry) {
    expected[entry] = std::max<Count>(0, counts[entry] + Count(remaining * double(planned_shift_[entry])));
  }
  objective_.emplace(ledger_, settings_, expected);
  objective_->price(std::max(1.0, double(largest) / 4));
  for (std::size_t secret = 0; secret < debts_.size(); ++secret) {
    if (debts_[secret].by_consequent > 0) objective_->credit(SecretId(secret), 1);
  }
}

std::vector<Count> BulkDecoder::quotas(const Communicator& ranks, const Bids& bids, double share) const {
  std::vector<Count> quotas(bids.size());
  std::ranges::transform(bids, quotas.begin(), [](const std::vector<Bid>& own) { return std::ssize(own); });
  ranks.sum(quotas);
  for (std::size_t secret = 0; secret < debts_.size(); ++secret) {
    const Debt debt = debts_[secret];
    if (debt.by_consequent == 0) continue;
    const double without_antecedent = double(debt.by_consequent) / debt.by_antecedent;
    const ItemSpan antecedent = ledger_[ledger_.secrets[secret].rule.antecedent];
    double progress_of_row = 1e-12;
    for (auto lot = first_lot_[secret]; lot < first_lot_[secret + 1]; ++lot) {
      progress_of_row += lots_[lot].share * (contains(antecedent, lots_[lot].victim) ? without_antecedent : 1);
    }
    const double rows = share * own_part_[secret] * double(debt.by_consequent) / progress_of_row;
    for (auto lot = first_lot_[secret]; lot < first_lot_[secret + 1]; ++lot) {
      // Each stratum gets its share of the lot's quota, by its number of bids.
      const auto by_stratum = std::span(quotas).subspan(lot * strata_, strata_);
      Count bids_left = std::reduce(by_stratum.begin(), by_stratum.end());
      auto wanted = Count(std::ceil(rows * lots_[lot].share));
      for (Count& quota : by_stratum) {
        const Count own_bids = quota;
        quota = own_bids == 0 ? 0 : std::llround(double(wanted) * double(own_bids) / double(bids_left));
        wanted -= quota;
        bids_left -= own_bids;
      }
    }
  }
  return quotas;
}

std::optional<BulkDecoder::Bid> BulkDecoder::bid_of(const EditedRows& edited, Count row, Scratch& scratch) const {
  holders_.find_within(edited[row], scratch.secrets);
  std::erase_if(scratch.secrets, [&](std::uint32_t secret) { return debts_[secret].by_consequent == 0; });
  if (scratch.secrets.empty()) return std::nullopt;
  Random random({key_, std::uint64_t(edited.original().first_row + row)});
  const std::uint32_t secret = scratch.secrets[random.below(scratch.secrets.size())];
  std::uint32_t lot = first_lot_[secret];
  for (double draw = random.uniform(); lot + 1 < first_lot_[secret + 1] && draw >= lots_[lot].share; ++lot) {
    draw -= lots_[lot].share;
  }
  const ItemSpan items = scratch.make_key(policy_.keys, edited, row);
  const Item stratum = strata_ > 1 ? LengthMarkers::stratum_of(edited.original()[row].size()) : 0;
  policy_.list_changes(scratch.key, items, scratch.changes);
  std::optional<Bid> best;
  for (const ItemChange change : scratch.changes) {
    if (change.removed != lots_[lot].victim) continue;
    scratch.find_effect(ledger_.effects, items, change);
    const Quote quote = objective_->quote(scratch.lowered, scratch.raised);
    if (quote.progress <= 0 || std::ranges::any_of(scratch.raised, [&](Entry entry) { return full_[entry]; })) continue;
    const std::uint64_t order = order_of(quote.price_of_progress(), random.next());
    if (!best || order < best->order) best = Bid{lot * strata_ + stratum, order, row, change};
  }
  return best;
}

BulkDecoder::Bids BulkDecoder::sorted_bids(const EditedRows& edited) const {
  const std::vector<Count>& rows = holders_.rows();
  std::vector<Bids> by_thread(thread_count(), Bids(lots_.size() * strata_));
  parallel_blocks(Count(rows.size()), bidding_block_rows, [&](Count begin, Count end, int thread) {
    Scratch scratch;
    for (Count place = begin; place < end; ++place) {
      if (const auto bid = bid_of(edited, rows[place], scratch)) by_thread[thread][bid->lot].push_back(*bid);
    }
  });
  Bids bids(lots_.size() * strata_);
  parallel_for(std::ssize(bids), [&](Count lot, int) {
    for (Bids& part : by_thread) {
      const std::vector<Bid> own = std::move(part[lot]);
      bids[lot].insert(bids[lot].end(), own.begin(), own.end());
    }
    std::ranges::sort(bids[lot], {}, &Bid::order);
  });
  return bids;
}

std::vector<BulkDecoder::Bid> BulkDecoder::winning_bids(const Communicator& ranks, const Bids& bids,
                                                        double share) const {
  const auto bids_under = [&](std::uint32_t lot, std::uint64_t bound) {
    return std::ranges::lower_bound(bids[lot], bound, {}, &Bid::order) - bids[lot].begin();
  };
  // Finds, a bit at a time, a bound under which each lot has its quota of bids, or else as nearly as ties allow.
  const std::vector<Count> wanted = quotas(ranks, bids, share);
  std::vector<std::uint64_t> bounds(bids.size());
  std::vector<std::uint32_t> unfilled;
  for (std::uint32_t lot = 0; lot < bids.size(); ++lot) {
    if (wanted[lot] > 0) unfilled.push_back(lot);
  }
  for (std::uint64_t bit = std::uint64_t{1} << 63; bit != 0 && !unfilled.empty(); bit >>= 1) {
    std::vector<Count> under(unfilled.size());
    std::ranges::transform(unfilled, under.begin(),
                           [&](std::uint32_t lot) { return bids_under(lot, bounds[lot] | bit); });
    ranks.sum(under);
    std::size_t left = 0;
    for (std::size_t place = 0; place < under.size(); ++place) {
      const std::uint32_t lot = unfilled[place];
      if (under[place] <= wanted[lot]) bounds[lot] |= bit;
      if (under[place] != wanted[lot]) unfilled[left++] = lot;
    }
    unfilled.resize(left);
  }
  std::vector<Bid> winners;
  for (std::uint32_t lot = 0; lot < bids.size(); ++lot) {
    winners.insert(winners.end(), bids[lot].begin(), bids[lot].begin() + bids_under(lot, bounds[lot]));
  }
  return winners;
}

std::vector<Count> BulkDecoder::shift_of(const Communicator& ranks, const EditedRows& edited,
                                         const std::vector<Bid>& bids) const {
  std::vector<Count> total(planned_shift_.size());
  std::vector<std::vector<Count>> shifts(thread_count(), total);
  parallel_blocks(Count(bids.size()), bidding_block_rows, [&](Count begin, Count end, int thread) {
    Scratch scratch;
    for (const Bid& bid : std::span(bids).subspan(begin, end - begin)) {
      scratch.find_effect(ledger_.effects, scratch.make_key(policy_.keys, edited, bid.row), bid.change);
      for (const Entry entry : scratch.lowered) --shifts[thread][entry];
      for (const Entry entry : scratch.raised) ++shifts[thread][entry];
    }
  });
  for (const auto& shift : shifts) std::ranges::transform(total, shift, total.begin(), std::plus<>());
  ranks.sum(total);
  return total;
}

bool BulkDecoder::pay_round(const Communicator& ranks, EditedRows& edited, std::vector<Count>& counts) {
  key_ = scramble(key_ + 1);
  set_prices(counts);
  const Bids offered = sorted_bids(edited);
  // A round that would pass a ceiling is cut down. Later rounds leave that itemset alone.
  for (int halvings = 0; halvings < most_halvings; ++halvings) {
    const std::vector<Bid> bids = winning_bids(ranks, offered, std::ldexp(share_of_round, -halvings));
    const std::vector<Count> shift = shift_of(ranks, edited, bids);
    bool fits = true;
    for (std::size_t entry = 0; entry < ledger_.ceilings.size(); ++entry) {
      if (counts[entry] + shift[entry] <= ledger_.ceilings[entry]) continue;
      fits = false;
      full_[entry] = true;
    }
    if (!fits) continue;
    parallel_blocks(Count(bids.size()), bidding_block_rows, [&](Count begin, Count end, int) {
      for (const Bid& bid : std::span(bids).subspan(begin, end - begin)) bid.change.apply_to(edited.edit(bid.row));
    });
    std::ranges::transform(counts, shift, counts.begin(), std::plus<>());
    return ranks.any(!bids.empty());
  }
  return true;
}

}  // namespace ruleveil::priced
