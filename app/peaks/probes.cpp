#include "peaks/probes.hpp"

#include <algorithm>

namespace onegpu::app {
namespace {

constexpr std::uint32_t threads = 128;
constexpr std::uint32_t chains = 8;
constexpr std::uint32_t rounds = 16;
constexpr std::uint32_t chunks_per_thread = 2;

Plan plan_of(Kernel kernel, ProbeSize size, std::uint64_t source_bytes,
             std::uint64_t target_bytes) {
  return {.operands = {{"source", 0, source_bytes}, {"target", 0, target_bytes, true}},
          .dispatches = {{.kernel = std::move(kernel),
                          .addresses = {{0}, {1}},
                          .words = {size.steps},
                          .workgroups = size.workgroups}}};
}

/// Chain i starts at i and gains 1 with each term. A target's element is the sum of the chains.
Probe arithmetic_probe(Kernel kernel, ProbeSize size, DType type, std::uint64_t inputs,
                       std::uint64_t outputs_per_workgroup, std::uint32_t terms_per_step) {
  constexpr std::uint32_t starts = chains * (chains - 1) / 2;
  const std::uint64_t outputs = outputs_per_workgroup * size.workgroups;
  const std::uint32_t terms = chains * size.steps * terms_per_step;
  return {.plan = plan_of(std::move(kernel), size, inputs * size_of(type), outputs * sizeof(float)),
          .source_type = type,
          .expected = static_cast<float>(starts + terms),
          .work = 2.0 * terms * static_cast<double>(outputs)};
}

}  // namespace

Probe plain_probe(bool fused, ProbeSize size) {
  return arithmetic_probe({"peaks/plain", {threads, chains, rounds, fused ? 0U : 1U}}, size,
                          DType::f32, threads, threads, rounds);
}

Probe matrix_probe(const MatrixShape& shape, const Capabilities& device, ProbeSize size) {
  const std::uint32_t subgroups = threads / device.subgroup_size;
  const Kernel kernel{"peaks/matrix." + std::string(name(shape.input)),
                      {threads, chains, shape.m, shape.n, shape.k},
                      device.subgroup_size};
  return arithmetic_probe(kernel, size, shape.input, std::max(shape.m, shape.n) * shape.k,
                          subgroups * shape.m * shape.n, shape.k);
}

Probe copy_probe(std::uint64_t bytes) {
  constexpr std::uint64_t workgroup_bytes = threads * chunks_per_thread * 16;
  const ProbeSize size{static_cast<std::uint32_t>(bytes / workgroup_bytes)};
  const std::uint64_t copied = size.workgroups * workgroup_bytes;
  return {.plan = plan_of({"peaks/copy", {threads, chunks_per_thread}}, size, copied, copied),
          .work = 2 * static_cast<double>(copied)};
}

}  // namespace onegpu::app
