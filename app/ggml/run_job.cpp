#include "ggml/run_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <optional>

#include "arrays/npy.hpp"
#include "ggml/timing.hpp"
#include "measure/statistics.hpp"
#include "onegpu/error.hpp"

namespace onegpu::app::ggml {
namespace {

/// The first node that the device declines, as in "MUL_MAT of q4_0 and f16".
std::optional<std::string> declined_node(ggml_backend_t backend, const Call& call) {
  for (const ggml_tensor* node : call.tensors()) {
    if (node->op == GGML_OP_NONE || ggml_backend_supports_op(backend, node)) continue;
    std::vector<std::string> types;
    for (const ggml_tensor* source : node->src) {
      if (source != nullptr) types.emplace_back(ggml_type_name(source->type));
    }
    return fmt::format("{} of {}", ggml_op_desc(node), fmt::join(types, " and "));
  }
  return std::nullopt;
}

Call supported_call(ggml_backend_t backend, const Job& job) {
  if (Call call(job, Form::as_given); !declined_node(backend, call)) return call;
  Call call(job, Form::f32_activations);
  if (const auto node = declined_node(backend, call)) {
    throw Unsupported(fmt::format("ggml's {} declines this {}", ggml_backend_name(backend), *node));
  }
  return call;
}

void upload_inputs(const Call& call) {
  for (const Input& input : call.inputs()) {
    const Bytes contents = input.contents();
    if (contents.size() != ggml_nbytes(input.tensor)) {
      throw Error(fmt::format("{} has {} bytes, and not {}", input.name, contents.size(),
                              ggml_nbytes(input.tensor)));
    }
    ggml_backend_tensor_set(input.tensor, contents.data(), 0, contents.size());
  }
}

DType element_of(const ggml_tensor* output) {
  if (output->type == GGML_TYPE_F32) return DType::f32;
  return output->type == GGML_TYPE_F16 ? DType::f16 : DType::bf16;
}

/// So that an element that is never written is NaN.
void poison_output(ggml_tensor* output) {
  Array values(element_of(output), {static_cast<std::uint64_t>(ggml_nelements(output))});
  const std::uint32_t bits = poison(values.element());
  for (std::uint64_t i = 0; i < values.size(); ++i) values.set_bits(i, bits);
  ggml_backend_tensor_set(output, values.bytes().data(), 0, values.bytes().size());
}

Shape output_shape(const Job& job, const ggml_tensor* output) {
  Shape shape(std::make_reverse_iterator(std::end(output->ne)), std::rend(output->ne));
  // A 3-D convolution has one axis more than ggml has.
  if (const std::int64_t depth = job.size("depth"); depth > 0) {
    const std::int64_t window = (job.size("kernel_d") - 1) * job.size("dilation_d") + 1;
    const std::uint64_t slices =
        (depth + 2 * job.size("pad_front") - window) / job.size("stride_d") + 1;
    shape = {shape[0], shape[1], slices, shape[2] / slices, shape[3]};
  }
  return shape;
}

void write_output(const Job& job, const ggml_tensor* output) {
  Bytes stored(ggml_nbytes(output));
  ggml_backend_tensor_get(output, stored.data(), 0, stored.size());
  Array array(element_of(output), output_shape(job, output));
  const std::size_t row_bytes = ggml_row_size(output->type, output->ne[0]);
  for (std::int64_t row = 0; row < ggml_nrows(output); ++row) {
    const std::int64_t matrix = row / output->ne[1];
    const std::size_t start = row % output->ne[1] * output->nb[1] +
                              matrix % output->ne[2] * output->nb[2] +
                              matrix / output->ne[2] * output->nb[3];
    std::copy_n(&stored.at(start), row_bytes, &array.bytes()[row * row_bytes]);
  }
  const auto path = job.json().at("output").get<std::string>();
  std::ofstream file(path, std::ios::binary);
  write_npy(file, array);
  if (!file.flush()) throw Error("cannot write " + path);
}

Json times_of(ggml_backend_t backend, const Call& call) {
  const Json& job = call.job().json();
  std::optional<std::size_t> iterations;
  if (job.contains("iterations")) iterations = job.at("iterations").get<std::size_t>();
  std::optional<Samples> cold;
  if (job.contains("rotate")) {
    const Rotation rotation{job.at("rotate").at("inputs").get<std::set<std::string>>(),
                            job.at("rotate").at("copies").get<std::size_t>()};
    cold = time_calls(backend, call, rotation, iterations);
  }
  const bool only_cold = cold && job.at("cache") == "cold";
  const Samples samples = only_cold ? *cold : time_calls(backend, call, {}, iterations);
  Json times{{"method", "host-clock"},
             {"cache", only_cold ? "cold" : "hot"},
             {"calls_per_sample", samples.calls_each},
             {"samples_us", samples.times_us}};
  if (cold) times["cold_method"] = "rotation";
  if (cold && !only_cold) times["cold_us"] = median(cold->times_us);
  return times;
}

}  // namespace

Json run_job(ggml_backend_t backend, GpuClock& clock, const Job& job) {
  if (job.json().at("mode") != "fast") throw Unsupported("ggml has no deterministic mode");
  const Call call = supported_call(backend, job);
  const ggml_backend_buffer_ptr memory(ggml_backend_alloc_ctx_tensors(call.context(), backend));
  if (!memory) throw OutOfMemory("ggml has no room for the tensors");
  upload_inputs(call);
  poison_output(call.output());
  CallBatch(backend, call, 1).run_us();

  Json answer{
      {"status", "done"},
      {"variant", fmt::format("{} of ggml {}", ggml_backend_name(backend), ggml_version())}};
  if (job.json().value("timed", false)) {
    poison_output(call.output());
    clock.at_full_speed([&] { answer.update(times_of(backend, call)); });
  }
  write_output(job, call.output());
  return answer;
}

}  // namespace onegpu::app::ggml
