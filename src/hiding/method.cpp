#include "hiding/method.hpp"

#include <fmt/core.h>

namespace ruleveil {

#define METHOD(name) HidingMethod name##_method();
#include "hiding/methods/table.inc"
#undef METHOD

const std::vector<HidingMethod>& hiding_methods() {
  static const std::vector<HidingMethod> methods = {
#define METHOD(name) name##_method(),
#include "hiding/methods/table.inc"
#undef METHOD
  };
  return methods;
}

const HidingMethod& hiding_method(std::string_view name) {
  std::string names;
  for (const HidingMethod& method : hiding_methods()) {
    if (method.name == name) return method;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", method.name);
  }
  throw input_error(fmt::format("there is no method {}; choose one of {}", name, names));
}

}  // namespace ruleveil
