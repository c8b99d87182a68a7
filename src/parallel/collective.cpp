#include "parallel/collective.hpp"

#include <exception>
#include <string>

#include "corrmatch/error.hpp"
#include "parallel/message.hpp"

namespace corrmatch::parallel {

void on_every_rank(Communicator& communicator, const std::function<void()>& step) {
  // A failure travels as one letter for its kind, and its message.
  constexpr char bad_input = 'i';
  constexpr char other = 'o';
  std::string failure;
  std::exception_ptr own;
  try {
    step();
  } catch (const std::exception& error) {
    failure = dynamic_cast<const InputError*>(&error) != nullptr ? bad_input : other;
    failure += error.what();
    own = std::current_exception();
  }
  const std::vector<std::string> failures = all_gather(communicator, failure);
  for (int rank = 0; rank < communicator.size(); ++rank) {
    if (failures[rank].empty()) continue;
    if (rank == communicator.rank()) std::rethrow_exception(own);
    failure = failures[rank];
    if (failure.front() == bad_input) throw InputError(failure.substr(1));
    throw std::runtime_error(failure.substr(1));
  }
}

}  // namespace corrmatch::parallel
