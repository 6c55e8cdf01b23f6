#include "ruleveil/error.hpp"

#include <new>

namespace ruleveil {

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return machine_error("out of memory; raise the thresholds, or use more nodes or more memory");
  } catch (const std::exception& error) {
    return machine_error(error.what());
  }
}

}  // namespace ruleveil
