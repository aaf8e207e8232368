// A ring of stages in shared memory, which the producer fills and the consumers read.
#pragma once

#include "hopper/prelude.cuh"

/// Each thread has its own, which knows the stage that it has come to.
template <uint Count, uint Bytes>
class Stages {
 public:
  /// For all threads together. A stage is full after `fillers` arrivals.
  DEVICE explicit Stages(uint fillers) {
    __shared__ __align__(1024) char memory[Count * (Bytes + 16)];
    static_assert(sizeof memory <= 48 << 10, "More than that loses the Vulkan device.");
    start_ = __cvta_generic_to_shared(memory);
    if (threadIdx.x < Count) {
      initialise(full(threadIdx.x), fillers);
      initialise(empty(threadIdx.x), CONSUMER_WARPS);
      publish_writes();
    }
    __syncthreads();
  }

  DEVICE uint address() const { return start_ + stage_ * Bytes; }

  DEVICE void advance() {
    if (++stage_ < Count) return;
    stage_ = 0;
    round_ ^= 1;
  }

  // For the producer.

  DEVICE void wait_until_empty() const { wait(empty(stage_), round_ ^ 1); }

  /// Once for each warp, when it has stored its part.
  DEVICE void mark_filled() const {
    publish_writes();
    __syncwarp();
    if (lane() == 0) arrive(full(stage_));
  }

  /// For one thread alone. The copy engine does the work.
  DEVICE void fill_from(const char* source) const {
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %3;\n"
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], %3, [%0];"
        :
        : "r"(full(stage_)), "r"(address()), "l"(source), "n"(Bytes)
        : "memory");
  }

  // For the consumers.

  DEVICE void wait_until_full() const { wait(full(stage_), round_); }

  /// Once for each warp, when its products have read the stage before this one.
  DEVICE void release_previous() const {
    if (lane() == 0) arrive(empty((stage_ == 0 ? Count : stage_) - 1));
  }

 private:
  /// Far beyond any real wait. It turns a mistake into an error, and not into a GPU that hangs.
  static constexpr uint MOST_ATTEMPTS = 1 << 22;

  DEVICE uint full(uint stage) const { return start_ + Count * Bytes + 8 * stage; }
  DEVICE uint empty(uint stage) const { return full(Count + stage); }

  static DEVICE void initialise(uint barrier, uint arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals));
  }

  /// To the tensor cores and the copy engine, which do not see ordinary stores without it.
  static DEVICE void publish_writes() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }

  static DEVICE void arrive(uint barrier) {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(barrier) : "memory");
  }

  static DEVICE void wait(uint barrier, uint parity) {
    asm volatile(
        "{ .reg .pred ready, stops; .reg .u32 attempts;\n"
        "  mov.u32 attempts, 0;\n"
        "again:\n"
        "  mbarrier.try_wait.parity.shared::cta.b64 ready, [%0], %1;\n"
        "  add.u32 attempts, attempts, 1;\n"
        "  setp.eq.or.u32 stops, attempts, %2, ready;\n"
        "  @!stops bra again;\n"
        "  @!ready trap; }"
        :
        : "r"(barrier), "r"(parity), "n"(MOST_ATTEMPTS)
        : "memory");
  }

  uint start_;
  uint stage_ = 0, round_ = 0;
};
