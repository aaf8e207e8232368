#include "verify/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <variant>

#include "arrays/npy.hpp"
#include "ops/random.hpp"
#include "verify/fill.hpp"

namespace onegpu::app {
namespace {

/// Where the matrices of a batch overlap in memory, gives the elements that share a place one
/// value: the last one's. Returns whether that changed any.
bool unify_overlaps(const Layout& layout, Array& array) {
  if (!layout.planes_interleave()) return false;
  Array memory(array.element(), {layout.end() - layout.offset});
  const auto each_element = [&](auto visit) {
    for (std::uint64_t row = 0; row < layout.planes * layout.rows; ++row) {
      const std::uint64_t start =
          layout.row_start(row / layout.rows, row % layout.rows) - layout.offset;
      for (std::uint64_t j = 0; j < layout.columns; ++j) visit(row * layout.columns + j, start + j);
    }
  };
  bool changed = false;
  each_element([&](auto dense, auto place) { memory.set_bits(place, array.bits(dense)); });
  each_element([&](auto dense, auto place) {
    changed = changed || array.bits(dense) != memory.bits(place);
    array.set_bits(dense, memory.bits(place));
  });
  return changed;
}

Array load(const Operation& operation, const Tensor& tensor, const std::string& path) {
  // An input that the output replaces is added to it, and broadcasts as C does in ONNX's Gemm.
  const bool is_addend = tensor.name == operation.output().name;
  Array array = is_addend ? read_npy_broadcast(path, tensor) : operation.load(tensor, path);
  if (unify_overlaps(tensor.layout, array)) {
    throw InputError(
        fmt::format("the stride of '{}' makes its matrices overlap, but {} has "
                    "different values where they do",
                    tensor.name, path));
  }
  return array;
}

std::string why_absent(const std::string& name, const std::vector<Tensor>& inputs) {
  if (name.starts_with("scale_")) return fmt::format("has no {} unless --scales is set", name);
  if (name == "ids") return "has no ids unless --experts is set";
  if (name == "bias" || name == "residual" || name == "mask" || name == "sinks") {
    return fmt::format("has no {0} unless --{0} is set", name);
  }
  std::vector<std::string_view> names;
  for (const Tensor& input : inputs) names.push_back(input.name);
  return fmt::format("reads only {} in this direction", fmt::join(names, " and "));
}

/// An input that overflows its narrower type would let any output pass. With narrow_to f16 it may
/// still do so, since stored jobs and digests have that data.
bool must_fit_f16(const Problem& problem) {
  return std::visit(
      [](const auto& one) {
        if constexpr (requires { one.narrow_to; }) return one.narrow_to == Narrowing::q8;
        return false;
      },
      problem);
}

}  // namespace

void check_input_files(const Operation& operation, const Case& the_case) {
  const std::vector<Tensor> tensors = operation.inputs();
  for (const auto& [name, path] : the_case.inputs) {
    const auto tensor = std::ranges::find(tensors, name, &Tensor::name);
    if (tensor == tensors.end()) {
      throw InputError(fmt::format("{} is given for '{}', but the problem {}", path, name,
                                   why_absent(name, tensors)));
    }
    load(operation, *tensor, path);
  }
}

std::uint64_t seed_of(Pass pass, const Case& the_case) {
  const std::uint64_t seed = the_case.fresh_seed.value_or(the_case.seed);
  if (pass == Pass::fresh) return random_key(seed, name(pass));
  return pass == Pass::values ? the_case.seed : seed;
}

Arrays make_inputs(const Operation& operation, const Case& the_case, PassRun run) {
  Arrays inputs;
  const std::vector<Tensor> tensors = operation.inputs();
  const std::uint64_t seed = seed_of(run.pass, the_case);
  for (const Tensor& tensor : tensors) {
    if (!tensor.read) continue;
    const auto file = the_case.inputs.find(tensor.name);
    const bool is_extra = run.pass != Pass::values && run.pass != Pass::fresh;
    if (!is_extra && file != the_case.inputs.end()) {
      inputs.emplace(tensor.name, load(operation, tensor, file->second));
    } else if (std::optional<Array> own = operation.own_data(tensor, run, seed)) {
      inputs.emplace(tensor.name, std::move(*own));
    } else {
      inputs.emplace(tensor.name, is_extra ? generate(tensor, run, seed)
                                           : generate(tensor, the_case.fill, seed,
                                                      must_fit_f16(the_case.problem)));
    }
  }
  operation.shape_data(run, inputs);
  for (const Tensor& tensor : tensors) {
    if (tensor.read) unify_overlaps(tensor.layout, inputs.at(tensor.name));
  }
  return inputs;
}

void for_each_run(const Operation& operation, const Case& the_case,
                  const std::function<void(const Operation&, const Arrays&)>& visit) {
  std::vector<PassRun> runs;
  if (the_case.verify != Verify::off) runs = operation.extra_passes(the_case.mode);
  runs.emplace_back(Pass::values);
  const auto plain = operation.plain();
  for (const PassRun run : runs) {
    const Operation& asked = traits(run.pass).plain ? *plain : operation;
    visit(asked, make_inputs(asked, the_case, run));
  }
}

}  // namespace onegpu::app
