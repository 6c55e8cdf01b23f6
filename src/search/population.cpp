#include "search/population.hpp"

#include <map>

namespace ruleveil {

Label Brood::commonest_label() const {
  std::map<Label, Count> dimensions;
  for (const std::vector<Label>& labels : alternatives) {
    for (const Label label : labels) ++dimensions[label];
  }
  return std::ranges::max_element(dimensions, {}, [](const auto& entry) { return entry.second; })->first;
}

void put_agent(ByteWriter& writer, const Agent& agent) {
  writer.put(agent.merit).put(agent.cost).put(agent.labels).put(agent.solution);
}

Agent get_agent(ByteReader& reader) {
  return {reader.get<Merit>(), reader.get<double>(), reader.get<std::vector<Label>>(), reader.get<std::string>()};
}

void put_group(ByteWriter& writer, const Group& group) {
  writer.put(group.swarm.positions).put(group.swarm.velocities).put(group.agents.size());
  for (const Agent& agent : group.agents) put_agent(writer, agent);
}

Group get_group(ByteReader& reader) {
  using Points = std::vector<std::vector<double>>;
  Group group{.swarm = {reader.get<Points>(), reader.get<Points>()}};
  for (auto agents = reader.get<std::size_t>(); agents > 0; --agents) group.agents.push_back(get_agent(reader));
  return group;
}

void Population::start_from(const Agent& first) {
  if (!first.is_valid() || best.is_valid()) return;
  best = first;
  history.push_back({0, first.merit});
}

std::string Population::packed() const {
  ByteWriter writer;
  writer.put(generation).put(history);
  put_agent(writer, best);
  for (const Group& group : groups) put_group(writer, group);
  return writer.bytes();
}

Population Population::unpacked(std::string_view bytes) {
  ByteReader reader(bytes, "the saved search");
  Population population{reader.get<Count>()};
  population.history = reader.get<std::vector<Milestone>>();
  population.best = get_agent(reader);
  while (!reader.at_end()) population.groups.push_back(get_group(reader));
  return population;
}

}  // namespace ruleveil
