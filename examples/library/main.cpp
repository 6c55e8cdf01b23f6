// Each rank brings its own baskets. Together they mine them, hide one rule and verify the release.
#include <iostream>
#include <ruleveil/solver.hpp>

int main(int argument_count, char** arguments) {
  int provided = 0;
  MPI_Init_thread(&argument_count, &arguments, MPI_THREAD_FUNNELED, &provided);
  bool hidden = false;
  {
    ruleveil::Solver solver(MPI_COMM_WORLD);
    const ruleveil::Database data = solver.adopt({{"beer", "diapers"},
                                                  {"beer", "diapers", "milk"},
                                                  {"beer", "bread", "diapers"},
                                                  {"bread", "milk"},
                                                  {"bread", "diapers", "milk"}});
    const ruleveil::StatedThresholds thresholds{.support = {{2, 5}}, .confidence = {{7, 10}}};
    const ruleveil::Rule secret{{*data.dictionary.find("diapers")}, {*data.dictionary.find("beer")}};

    const std::vector<ruleveil::MinedRule> rules = solver.mine(data, thresholds);
    const ruleveil::Release release = solver.hide(data, thresholds, {secret});
    const ruleveil::Findings findings = solver.verify(data, release.database, thresholds, {secret});

    if (data.rows.first_row == 0) std::cout << rules.size() << " rules, " << findings.visible << " secrets visible\n";
    hidden = findings.visible == 0;
  }
  MPI_Finalize();
  return hidden ? 0 : 1;
}
