// What every Hopper kernel starts with. It reads the same .inc files as the GLSL shaders do.
#pragma once

using uint = unsigned;
using uint64 = unsigned long long;

#define DEVICE __device__ __forceinline__
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

/// A specialization constant. The library writes its value into the PTX, so the driver's compiler
/// removes the branches that it rules out.
template <uint Id>
struct Constant {
  DEVICE operator uint() const {
    uint value;
    asm("mov.u32 %0, /* constant */ %1;" : "=r"(value) : "n"(Id));
    return value;
  }
};

#define VALUE(name, value) constexpr uint name = value;
#define CONSTANT(id, name, value) __device__ constexpr Constant<id> name{};
#define BEGIN_ARGUMENTS   \
  struct Arguments {      \
    uint first_workgroup; \
    uint zero;
#define ADDRESS(name) char* name;
#define WORD(name) uint name;
#define REAL(name) float name;
#define END_ARGUMENTS \
  }                   \
  ;

#include "common/values.inc"
#include "loops/product.inc"
#include "output/output.inc"

DEVICE uint divide_up(uint value, uint step) { return (value + step - 1) / step; }

/// In bytes, which is also how block types are addressed.
DEVICE uint size_of(uint type) {
  return type == F32 || type == S32 ? 4 : type == F16 || type == BF16 ? 2 : 1;
}

// The build gives a tile's ROWS and COLUMNS. A workgroup has one or two warpgroups that multiply,
// the consumers, and another, the producer, that fills shared memory for them. A warp is eight
// quads of four lanes.
constexpr uint CONSUMER_WARPS = COLUMNS / 32, PRODUCER_WARPS = 4;
constexpr uint WORKGROUP_THREADS = 32 * (CONSUMER_WARPS + PRODUCER_WARPS);

DEVICE uint warp() { return threadIdx.x / 32; }
DEVICE uint lane() { return threadIdx.x % 32; }
DEVICE uint quad() { return lane() / 4; }
DEVICE uint lane_in_quad() { return lane() % 4; }

/// The shuffle tells the compiler that a warp does not diverge on it.
DEVICE bool is_producer() { return __shfl_sync(~0U, warp(), 0) >= CONSUMER_WARPS; }

// Three warpgroups start with 168 registers a thread, and the producer gives up what it does not
// need. Two have as many as a thread can.
constexpr bool MOVES_REGISTERS = CONSUMER_WARPS == 8;

template <uint ProducerRegisters>
DEVICE void give_up_registers() {
  if (MOVES_REGISTERS) asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(ProducerRegisters));
}

template <uint ProducerRegisters>
DEVICE void take_registers() {
  constexpr uint each = (3 * 168 - ProducerRegisters) / 2;
  if (MOVES_REGISTERS) asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(each));
}
