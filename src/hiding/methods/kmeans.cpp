#include "hiding/classic/grouped.hpp"
#include "hiding/method.hpp"

namespace ruleveil {
namespace {

using namespace classic;

HidingPlan plan_kmeans(Runtime& runtime, const HidingProblem& problem) {
  return hide_in_groups(runtime.ranks, problem, [](const std::vector<Point>& points, Count count, Random random) {
    return kmeans_centres(points, count, random);
  });
}

}  // namespace

HidingMethod kmeans_method() {
  return {"kmeans", "isl-dsr on rules grouped by k-means", {.edits = true, .freeze = true}, {"groups"}, plan_kmeans};
}

}  // namespace ruleveil
