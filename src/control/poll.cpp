#include "control/poll.hpp"

#include <omp.h>

#include <utility>

namespace corrmatch {
namespace {

thread_local const std::function<bool()>* current = nullptr;

}  // namespace

bool hurried() { return current != nullptr && omp_get_level() == 0 && (*current)(); }

void poll() { static_cast<void>(hurried()); }

Polling::Polling(std::function<bool()> listener)
    : listener_(std::move(listener)), outer_(std::exchange(current, &listener_)) {}

Polling::~Polling() { current = outer_; }

}  // namespace corrmatch
