#include "hiding/priced/sample.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "hiding/row_classes.hpp"
#include "parallel/collect.hpp"
#include "parallel/huge_pages.hpp"

namespace ruleveil::priced {
namespace {

constexpr Count sampling_block_rows = 1 << 13;

}  // namespace

SecretHolders::SecretHolders(const Ledger& ledger, const Partition& rows) {
  KeyTable wholes;
  std::vector<std::pair<Entry, SecretId>> uses;
  for (SecretId secret = 0; secret < ledger.secrets.size(); ++secret)
    uses.emplace_back(wholes.insert(ledger.whole_of(secret)), secret);
  secrets_of_whole_ = Lists(wholes.table.size(), uses);
  trie_ = SubsetTrie(wholes.table);
  std::vector<std::uint8_t> named;
  for (const Item item : wholes.table.items) {
    named.resize(std::max<std::size_t>(named.size(), item + 1));
    named[item] = 1;
  }
  rows_ = parallel_collect<Count>(rows.size(), sampling_block_rows,
                                  [&](Count begin, Count end, std::vector<Count>& holders) {
                                    Itemset items;
                                    std::vector<Entry> found;
                                    for (Count row = begin; row < end; ++row) {
                                      items.clear();
                                      found.clear();
                                      for (const Item item : rows[row]) {
                                        if (item < named.size() && named[item] != 0) items.push_back(item);
                                      }
                                      if (items.size() > 1) trie_.find_within(items, found);
                                      if (!found.empty()) holders.push_back(row);
                                    }
                                  });
}

void SecretHolders::find_within(ItemSpan row, std::vector<std::uint32_t>& secrets) const {
  secrets.clear();
  trie_.find_within(row, secrets);
  // The wholes found at the front are replaced by their secrets.
  const std::size_t wholes = secrets.size();
  for (std::size_t place = 0; place < wholes; ++place) {
    const auto own = secrets_of_whole_[secrets[place]];
    secrets[place] = own.front();
    secrets.insert(secrets.end(), own.begin() + 1, own.end());
  }
}

Sampling sampling_for(const Ledger& ledger, const std::vector<Count>& counts, Count pool_rows) {
  constexpr double least_rows = 32;
  constexpr Count rows_of_choice = 3;  // for each row owed
  std::vector<Count> debts;
  Count all_debts = 0;
  Count all_rows = 0;
  for (const TrackedSecret& secret : ledger.secrets) {
    const TrackedRule& rule = secret.rule;
    debts.push_back(secret.demand.rows_owed({counts[rule.whole], counts[rule.antecedent]}));
    all_debts += debts.back();
    all_rows += counts[rule.whole];
  }
  Sampling sampling{std::vector<Count>(debts.size(), 1)};
  for (std::size_t secret = 0; all_rows > pool_rows && secret < debts.size(); ++secret) {
    const Count rows = counts[ledger.secrets[secret].rule.whole];
    const double wanted = least_rows + double(pool_rows) * double(debts[secret]) / double(all_debts + 1);
    const Count stride = std::max<Count>(1, Count(std::ceil(double(rows) / wanted)));
    sampling.strides[secret] = stride;
    sampling.covers_debts &= stride == 1 || rows / stride >= rows_of_choice * debts[secret];
  }
  return sampling;
}

RowWeights sample_rows(const EditedRows& edited, const SecretHolders& holders, const Sampling& sampling,
                       Count pool_rows, std::uint64_t key) {
  const Partition& rows = edited.original();
  const auto weight = [&](Count row, Count stride) {
    return Random({key, std::uint64_t(rows.first_row + row)}).below(stride) == 0 ? std::uint32_t(stride) : 0;
  };
  const Count background = 1 + 2 * rows.total_rows / pool_rows;
  RowWeights weights;
  resize_on_huge_pages(weights, rows.size());
  parallel_blocks(rows.size(), sampling_block_rows, [&](Count begin, Count end, int) {
    for (Count row = begin; row < end; ++row) weights[row] = weight(row, background);
  });
  parallel_blocks(Count(holders.rows().size()), sampling_block_rows, [&](Count begin, Count end, int) {
    std::vector<std::uint32_t> secrets;
    for (const Count row : std::span(holders.rows()).subspan(begin, end - begin)) {
      holders.find_within(edited[row], secrets);
      Count stride = background;
      for (const std::uint32_t secret : secrets) stride = std::min(stride, sampling.strides[secret]);
      weights[row] = weight(row, stride);
    }
  });
  return weights;
}

}  // namespace ruleveil::priced
