#include "records/people.hpp"

namespace ruleveil::records {

std::vector<Person> dealt(const Communicator& ranks, std::vector<Person> people,
                          const std::function<int(const Person&)>& rank_of) {
  std::vector<Person> kept;
  std::vector<ByteWriter> writers(ranks.size());
  for (Person& leaving : people) {
    Person person = std::move(leaving);
    if (const int rank = rank_of(person); rank == ranks.rank()) {
      kept.push_back(std::move(person));
    } else {
      writers[rank].put(person.group).put(person.cells);
    }
  }
  std::vector<std::string> outgoing;
  for (; !writers.empty(); writers.pop_back()) outgoing.insert(outgoing.begin(), writers.back().bytes());
  for (const std::string& bytes : ranks.exchange(std::move(outgoing))) {
    for (ByteReader reader(bytes, "a message"); !reader.at_end();) {
      kept.push_back({reader.get<Count>(), reader.get<std::vector<std::string>>()});
    }
  }
  return kept;
}

std::vector<Person> shuffled(const Communicator& ranks, std::vector<Person> people, const SecretKey& key) {
  SecureRandom random(key, ranks.rank());
  people = dealt(ranks, std::move(people), [&](const Person&) { return int(random.below(ranks.size())); });
  random.shuffle(people);
  return people;
}

}  // namespace ruleveil::records
