#ifndef LVQ_BASE_HOST_H
#define LVQ_BASE_HOST_H

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "../kernels/block.h"

namespace lvq {

// What the calling program lends to a long computation. Only the calling thread uses the callbacks.
struct Host {
  int threads = 1;
  std::function<void()> poll = [] {};  // throws if the user has interrupted
  std::function<void(int)> report_epoch = [](int) {};
};

// Runs tasks on the host's threads. No exception leaves a thread: the first one stops the others
// at their next checkpoint, and is thrown again once all have been joined.
class Team {
 public:
  Team(const Host& host, Index tasks)
      : host_(host),
        tasks_(tasks),
        size_(std::max<Index>(1, std::min<Index>(host.threads, tasks))) {}

  Index size() const { return size_; }

  // Calls work(task, member) once for every task. Member 0 is the calling thread.
  void run(const std::function<void(Index, Index)>& work) {
    next_ = 0;
    std::vector<std::thread> helpers;
    guard([&] {
      for (Index member = 1; member < size_; ++member) {
        helpers.emplace_back([this, &work, member] { guard([&] { serve(work, member); }); });
      }
      serve(work, 0);
    });
    for (std::thread& helper : helpers) helper.join();
    if (failure_) std::rethrow_exception(failure_);
  }

  // Long tasks call this often.
  void checkpoint(Index member) const {
    if (stopping_) throw Stopped{};
    if (member == 0) host_.poll();
  }

 private:
  struct Stopped : std::exception {};

  void serve(const std::function<void(Index, Index)>& work, Index member) {
    for (Index task = next_++; task < tasks_; task = next_++) work(task, member);
  }

  void guard(const std::function<void()>& action) {
    try {
      action();
    } catch (...) {
      const std::lock_guard<std::mutex> lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      stopping_ = true;
    }
  }

  const Host& host_;
  Index tasks_;
  Index size_;
  std::atomic<Index> next_{0};
  std::atomic<bool> stopping_{false};
  std::mutex mutex_;
  std::exception_ptr failure_;
};

// Calls work(first row, thread) for every block of so many rows, on any of the host's threads.
template <class Work>
void each_block_of(Index rows, const Host& host, Work work) {
  constexpr Index kTaskRows = 16 * kBlockRows;
  Team team(host, divide_up(rows, kTaskRows));
  team.run([&](Index task, Index member) {
    const Index end = std::min(rows, (task + 1) * kTaskRows);
    for (Index first = task * kTaskRows; first < end; first += kBlockRows) {
      team.checkpoint(member);
      work(first, member);
    }
  });
}

}  // namespace lvq

#endif
