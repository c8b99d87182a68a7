#include "control/poll.hpp"

#include <omp.h>

#include <utility>

namespace corrmatch {
namespace {

thread_local const std::function<void()>* current = nullptr;

}  // namespace

void poll() {
  if (current != nullptr && omp_get_level() == 0) (*current)();
}

Polling::Polling(std::function<void()> listener)
    : listener_(std::move(listener)), outer_(std::exchange(current, &listener_)) {}

Polling::~Polling() { current = outer_; }

}  // namespace corrmatch
