#include "hiding/priced/bulk.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "parallel/threads.hpp"

namespace ruleveil::priced {
namespace {

constexpr Count block_rows = 1 << 12;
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
  Itemset partners;
  std::vector<ItemChange> changes;
  std::vector<Entry> lowered;
  std::vector<Entry> raised;

  void find_effect(const SubsetTrie& trie, ItemSpan row, ItemChange change) {
    lowered.clear();
    raised.clear();
    trie.keep_partners(row, change.removed, change.also_removed, partners);
    trie.find_with_either(partners, change.removed, change.also_removed, lowered);
    if (change.added == no_item) return;
    items.assign(row.begin(), row.end());
    change.apply_to(items);
    trie.keep_partners(items, change.added, change.also_added, partners);
    trie.find_with_either(partners, change.added, change.also_added, raised);
  }
};

BulkDecoder::BulkDecoder(const Terrain& sample, const Plan& plan, const SecretHolders& holders, std::uint64_t key)
    : ledger_(sample.ledger), policy_(sample.policy), holders_(holders), key_(key), tally_(ledger_, sample.counts) {
  for (const TrackedRule& secret : ledger_.secrets) {
    first_lot_.push_back(std::uint32_t(lots_.size()));
    for (const Item item : ledger_[secret.whole]) lots_.push_back({item, policy_.may_edit(item) ? trace_of_share : 0});
    first_debt_ += tally_.debt_of(secret).by_consequent;
  }
  first_lot_.push_back(std::uint32_t(lots_.size()));
  learn_shares(sample, plan);
  full_.resize(plan.counts.size());
  planned_shift_.resize(plan.counts.size());
  std::ranges::transform(plan.counts, sample.counts, planned_shift_.begin(), std::minus<>());
}

void BulkDecoder::learn_shares(const Terrain& sample, const Plan& plan) {
  own_part_.assign(ledger_.secrets.size(), trace_of_share);
  std::vector<std::uint32_t> served;
  for (const EditedRows& edited : plan.edited) {
    holders_.find_within(policy_.items_of(sample.pool.classes[edited.row_class]), served);
    std::erase_if(served, [&](std::uint32_t secret) {
      const TrackedRule rule = ledger_.secrets[secret];
      return tally_.slack_of(rule) < 0 || contains_all(edited.items, ledger_[rule.whole]);
    });
    for (const std::uint32_t secret : served) {
      own_part_[secret] += double(edited.rows) / double(served.size());
      for (auto lot = first_lot_[secret]; lot < first_lot_[secret + 1]; ++lot) {
        if (!contains(edited.items, lots_[lot].victim)) lots_[lot].share += double(edited.rows);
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
  tally_.set_counts(counts);
  debts_.clear();
  Count owed = 0;
  Count largest = 1;
  for (const TrackedRule& secret : ledger_.secrets) {
    debts_.push_back(tally_.debt_of(secret));
    owed += debts_.back().by_consequent;
    largest = std::max(largest, debts_.back().by_consequent);
  }
  std::vector<Count> expected = counts;
  const double remaining = std::min(1.0, double(owed) / double(first_debt_));
  for (std::size_t entry = 0; entry < counts.size(); ++entry) {
    expected[entry] = std::max<Count>(0, counts[entry] + Count(remaining * double(planned_shift_[entry])));
  }
  tally_.set_counts(expected);
  tally_.set_prices(std::max(1.0, double(largest) / 4));
  for (std::size_t secret = 0; secret < debts_.size(); ++secret) {
    if (debts_[secret].by_consequent > 0) tally_.credit(ledger_.secrets[secret], 1, debts_[secret].antecedent_rate());
  }
}

std::vector<Count> BulkDecoder::quotas(double share) const {
  std::vector<Count> quotas(lots_.size());
  for (std::size_t secret = 0; secret < debts_.size(); ++secret) {
    const Debt debt = debts_[secret];
    if (debt.by_consequent == 0) continue;
    const ItemSpan antecedent = ledger_[ledger_.secrets[secret].antecedent];
    double progress_of_row = 1e-12;
    for (auto lot = first_lot_[secret]; lot < first_lot_[secret + 1]; ++lot) {
      progress_of_row += lots_[lot].share * (contains(antecedent, lots_[lot].victim) ? debt.antecedent_rate() : 1);
    }
    const double rows = share * own_part_[secret] * double(debt.by_consequent) / progress_of_row;
    for (auto lot = first_lot_[secret]; lot < first_lot_[secret + 1]; ++lot) {
      quotas[lot] = Count(std::ceil(rows * lots_[lot].share));
    }
  }
  return quotas;
}

std::optional<BulkDecoder::Bid> BulkDecoder::bid_of(const Draft& draft, Count row, Scratch& scratch) const {
  holders_.find_within(draft[row], scratch.secrets);
  std::erase_if(scratch.secrets, [&](std::uint32_t secret) { return debts_[secret].by_consequent == 0; });
  if (scratch.secrets.empty()) return std::nullopt;
  Random random({key_, std::uint64_t(draft.original().first_row + row)});
  const std::uint32_t secret = scratch.secrets[random.below(scratch.secrets.size())];
  std::uint32_t lot = first_lot_[secret];
  for (double draw = random.uniform(); lot + 1 < first_lot_[secret + 1] && draw >= lots_[lot].share; ++lot) {
    draw -= lots_[lot].share;
  }
  policy_.make_key(draft[row], scratch.key);
  const ItemSpan items = policy_.items_of(scratch.key);
  policy_.list_changes(scratch.key, items, scratch.changes);
  std::optional<Bid> best;
  for (const ItemChange change : scratch.changes) {
    if (change.removed != lots_[lot].victim) continue;
    scratch.find_effect(ledger_.trie, items, change);
    const Quote quote = tally_.quote(scratch.lowered, scratch.raised);
    if (quote.progress <= 0 || std::ranges::any_of(scratch.raised, [&](Entry entry) { return full_[entry]; })) continue;
    const std::uint64_t order = order_of(quote.price_of_progress(), random.next());
    if (!best || order < best->order) best = Bid{lot, order, row, change};
  }
  return best;
}

BulkDecoder::Bids BulkDecoder::sorted_bids(const Draft& draft) const {
  const std::vector<Count>& rows = holders_.rows();
  std::vector<Bids> by_thread(thread_count(), Bids(lots_.size()));
  parallel_blocks(Count(rows.size()), block_rows, [&](Count begin, Count end, int thread) {
    Scratch scratch;
    for (Count place = begin; place < end; ++place) {
      if (const auto bid = bid_of(draft, rows[place], scratch)) by_thread[thread][bid->lot].push_back(*bid);
    }
  });
  Bids bids(lots_.size());
  parallel_for(Count(lots_.size()), [&](Count lot, int) {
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
  // Finds, a bit at a time, the highest bound under which each lot has no more bids than its quota.
  const std::vector<Count> wanted = quotas(share);
  std::vector<std::uint64_t> bounds(lots_.size());
  std::vector<Count> under(lots_.size());
  for (std::uint64_t bit = std::uint64_t{1} << 63; bit != 0; bit >>= 1) {
    for (std::uint32_t lot = 0; lot < lots_.size(); ++lot) under[lot] = bids_under(lot, bounds[lot] | bit);
    ranks.sum(under);
    for (std::uint32_t lot = 0; lot < lots_.size(); ++lot) bounds[lot] |= under[lot] <= wanted[lot] ? bit : 0;
  }
  std::vector<Bid> winners;
  for (std::uint32_t lot = 0; lot < lots_.size(); ++lot) {
    winners.insert(winners.end(), bids[lot].begin(), bids[lot].begin() + bids_under(lot, bounds[lot]));
  }
  return winners;
}

std::vector<Count> BulkDecoder::shift_of(const Communicator& ranks, const Draft& draft,
                                         const std::vector<Bid>& bids) const {
  std::vector<Count> total(planned_shift_.size());
  std::vector<std::vector<Count>> shifts(thread_count(), total);
  parallel_blocks(Count(bids.size()), block_rows, [&](Count begin, Count end, int thread) {
    Scratch scratch;
    for (const Bid& bid : std::span(bids).subspan(begin, end - begin)) {
      scratch.find_effect(ledger_.trie, draft[bid.row], bid.change);
      for (const Entry entry : scratch.lowered) --shifts[thread][entry];
      for (const Entry entry : scratch.raised) ++shifts[thread][entry];
    }
  });
  for (const auto& shift : shifts) std::ranges::transform(total, shift, total.begin(), std::plus<>());
  ranks.sum(total);
  return total;
}

bool BulkDecoder::pay_round(const Communicator& ranks, Draft& draft, std::vector<Count>& counts) {
  key_ = scramble(key_ + 1);
  set_prices(counts);
  const Bids offered = sorted_bids(draft);
  // A round that would pass a ceiling is cut down. Later rounds leave that itemset alone.
  for (int halvings = 0; halvings < most_halvings; ++halvings) {
    const std::vector<Bid> bids = winning_bids(ranks, offered, std::ldexp(share_of_round, -halvings));
    const std::vector<Count> shift = shift_of(ranks, draft, bids);
    bool fits = true;
    for (std::size_t entry = 0; entry < counts.size(); ++entry) {
      if (counts[entry] + shift[entry] <= ledger_.ceilings[entry]) continue;
      fits = false;
      full_[entry] = true;
    }
    if (!fits) continue;
    parallel_blocks(Count(bids.size()), block_rows, [&](Count begin, Count end, int) {
      for (const Bid& bid : std::span(bids).subspan(begin, end - begin)) bid.change.apply_to(draft.edit(bid.row));
    });
    std::ranges::transform(counts, shift, counts.begin(), std::plus<>());
    return ranks.any(!bids.empty());
  }
  return true;
}

}  // namespace ruleveil::priced
