#include "parallel/node.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>

#include "parallel/memory.hpp"
#include "parallel/native.hpp"

namespace ruleveil {
namespace {

// Making one is collective.
class RanksOfNode {
 public:
  explicit RanksOfNode(const Communicator& ranks) {
    MPI_Comm_split_type(native_communicator(ranks), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node_);
  }
  RanksOfNode(const RanksOfNode&) = delete;
  RanksOfNode& operator=(const RanksOfNode&) = delete;
  ~RanksOfNode() { MPI_Comm_free(&node_); }

  MPI_Comm native() const { return node_; }
  int size() const {
    int ranks = 0;
    MPI_Comm_size(node_, &ranks);
    return ranks;
  }

 private:
  MPI_Comm node_ = MPI_COMM_NULL;
};

int number_in_environment(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? 0 : std::atoi(text);
}

// A core that several ranks of a node may run on is split between them.
int own_share_of_cores(MPI_Comm node) {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> sharers(CPU_SETSIZE);
  for (int core = 0; core < CPU_SETSIZE; ++core) sharers[core] = CPU_ISSET(core, &allowed) ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, sharers.data(), CPU_SETSIZE, MPI_INT, MPI_SUM, node);
  double share = 1e-6;  // so that rounding errors do not cost a core
  for (int core = 0; core < CPU_SETSIZE; ++core) share += CPU_ISSET(core, &allowed) ? 1.0 / sharers[core] : 0;
  return std::max(1, int(share));
}

void set_default_threads(int cores) {
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return;
  const int granted = number_in_environment("SLURM_CPUS_PER_TASK");
  omp_set_num_threads(granted > 0 ? std::min(cores, granted) : cores);
}

}  // namespace

void share_node(const Communicator& ranks) {
  if (ranks.size() == 1) {
    share_memory(ranks, 1);
    return set_default_threads(omp_get_num_procs());
  }
  const RanksOfNode node(ranks);
  share_memory(ranks, node.size());
  set_default_threads(own_share_of_cores(node.native()));
}

std::vector<int> ranks_on_own_node(const Communicator& ranks) {
  const int own = ranks.rank();
  std::vector<int> members = {own};
  native_collective(ranks, [&] {
    const RanksOfNode node(ranks);
    members.resize(node.size());
    MPI_Allgather(&own, 1, MPI_INT, members.data(), 1, MPI_INT, node.native());
  });
  return members;
}

bool spans_nodes(const Communicator& ranks) { return std::ssize(ranks_on_own_node(ranks)) < ranks.size(); }

}  // namespace ruleveil
