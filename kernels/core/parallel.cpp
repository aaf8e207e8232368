#include "onegpu/detail/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

#include "onegpu/detail/rounding.hpp"

namespace onegpu {

unsigned worker_count() {
  static const unsigned count = std::max(1U, std::thread::hardware_concurrency());
  return count;
}

void parallel_for(std::uint64_t count, const std::function<void(std::uint64_t, unsigned)>& body) {
  std::atomic<std::uint64_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto work = [&](unsigned worker) {
    try {
      for (std::uint64_t index = next++; index < count && !failed; index = next++) {
        body(index, worker);
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> threads;
    for (unsigned worker = 1; worker < std::min<std::uint64_t>(worker_count(), count); ++worker) {
      threads.emplace_back(work, worker);
    }
    work(0);
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_ranges(std::uint64_t count, std::uint64_t grain,
                     const std::function<void(std::uint64_t, std::uint64_t)>& body) {
  parallel_for(divide_up(count, grain), [&](std::uint64_t range, unsigned /*worker*/) {
    body(range * grain, std::min(count, (range + 1) * grain));
  });
}

}  // namespace onegpu
