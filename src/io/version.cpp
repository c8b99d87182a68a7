#include "corrmatch/version.hpp"

namespace corrmatch {

std::string_view version() { return CORRMATCH_VERSION; }

}  // namespace corrmatch
