#include "search/best_so_far.hpp"

#include <algorithm>

namespace ruleveil {

void BestSoFar::offer(Agent agent, Count generation, Count order) {
  if (!is_better(agent.merit, best_.merit)) return;
  finds_.push_back({order, {generation, agent.merit}});
  best_ = std::move(agent);
}

void BestSoFar::add_to(const Communicator& ranks, Population& population) const {
  std::vector<Find> finds = ranks.all_gather(finds_);
  if (finds.empty()) return;
  std::ranges::sort(finds, {}, &Find::order);
  std::vector<Milestone>& history = population.history;
  for (const auto& [order, milestone] : finds) {
    if (!history.empty() && !is_better(milestone.merit, history.back().merit)) continue;
    if (!history.empty() && history.back().generation == milestone.generation) history.pop_back();
    history.push_back(milestone);
  }
  const int owner = ranks.rank_of_least({merit()[0], merit()[1], merit()[2], finds_.empty() ? 0 : finds_.back().order});
  ByteWriter writer;
  if (ranks.rank() == owner) put_agent(writer, best_);
  std::string bytes = writer.bytes();
  ranks.broadcast(bytes, owner);
  ByteReader reader(bytes, "the best agent");
  population.best = get_agent(reader);
}

}  // namespace ruleveil
