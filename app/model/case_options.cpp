// The options of a case. A row here is a flag of every running command and a key of every suite.
#include <fmt/format.h>

#include <algorithm>

#include "model/operation.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

constexpr FieldTraits label{.many = Many::refused, .label = true};
constexpr FieldTraits single_count{{.minimum = 1}, Many::refused};
constexpr FieldTraits count_label{{.minimum = 1}, Many::refused, true};

/// A switch that turns the member off.
Field negated_field(std::string_view name, bool Case::*member, std::string_view help,
                    const FieldTraits& traits = {}) {
  Field row = field(name, member, help, traits);
  row.set = [member](Case& c, std::string_view text) { c.*member = !parse_switch(text); };
  row.get = [member](const Case& c) { return std::vector<FieldValue>{!(c.*member)}; };
  return row;
}

void set_input(Case& the_case, std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals + 1 == text.size()) {
    throw InputError(fmt::format("{} is not of the form NAME=FILE", in_quotes(text)));
  }
  const std::string tensor = canonical_word(text.substr(0, equals));
  const auto& tensors = model_of(the_case.problem).inputs;
  if (std::ranges::find(tensors, tensor) == tensors.end()) {
    throw InputError(unknown_word("tensor", tensor, tensors));
  }
  if (!the_case.inputs.emplace(tensor, text.substr(equals + 1)).second) {
    throw InputError(fmt::format("tensor '{}' is given twice", tensor));
  }
}

Field input_field() {
  Field row{{.many = Many::collect}, "input", "Read a tensor from a file", FieldKind::named_path};
  row.set = set_input;
  row.same = [](const Case& a, const Case& b) { return a.inputs == b.inputs; };
  row.get = [](const Case& c) {
    std::vector<FieldValue> values;
    for (const auto& [tensor, file] : c.inputs) {
      values.emplace_back(fmt::format("{}={}", tensor, file));
    }
    return values;
  };
  return row;
}

/// The row for a kind of producer that is given as a file.
template <typename Kind>
Field producer_field(std::string_view name, std::string_view help, Many many) {
  Field row{{.many = many}, name, help, FieldKind::path};
  row.set = [](Case& c, std::string_view path) {
    if (!c.by<OurKernel>() && !c.by<Kind>()) {
      throw InputError("--candidate runs nothing, so it cannot go with --shader");
    }
    c.producer = Kind{std::string(path)};
  };
  row.get = [](const Case& c) {
    const Kind* given = c.by<Kind>();
    return given == nullptr ? std::vector<FieldValue>{} : std::vector<FieldValue>{given->path};
  };
  row.same = [get = row.get](const Case& a, const Case& b) { return get(a) == get(b); };
  return row;
}

void set_define(Case& the_case, std::string_view text) {
  const std::size_t equals = text.find('=');
  const std::string name(trim(text.substr(0, equals)));
  const std::string values(equals == std::string_view::npos ? "1" : text.substr(equals + 1));
  if (!the_case.defines.emplace(name, values).second) {
    throw InputError(fmt::format("{} is given twice; list its values, as in TILE=4,8", name));
  }
}

Field define_field() {
  Field row{{.many = Many::collect, .value_name = "NAME=4,8"},
            "define",
            "A parameter of the shader; each value is a case"};
  row.set = set_define;
  row.same = [](const Case& a, const Case& b) { return a.defines == b.defines; };
  row.get = [](const Case& c) {
    std::vector<FieldValue> all;
    for (const auto& [name, values] : c.defines)
      all.emplace_back(fmt::format("{}={}", name, values));
    return all;
  };
  return row;
}

Field timeout_field() {
  Field row = field("timeout", &Case::timeout, "How long to wait for the device before giving up",
                    single_value);
  row.value_name = "SECONDS";
  row.set = [parse = row.set](Case& c, std::string_view text) {
    parse(c, text);
    if (c.timeout <= 0) throw InputError(fmt::format("{} is not above 0", in_quotes(text)));
  };
  return row;
}

Field tags_field() {
  Field row{{.many = Many::collect, .label = true}, "tags", "Words to select the case by"};
  row.set = [](Case& c, std::string_view text) { c.tags.emplace_back(text); };
  row.same = [](const Case& a, const Case& b) { return a.tags == b.tags; };
  row.get = [](const Case& c) { return std::vector<FieldValue>(c.tags.begin(), c.tags.end()); };
  return row;
}

Field threshold_field() {
  Field row = field("threshold", &Case::threshold,
                    "The slowdown that the gate allows, as in 10% or 0.1", label);
  row.value_name = "PERCENT";
  row.set = [](Case& c, std::string_view text) { c.threshold = parse_fraction(text); };
  row.get = [](const Case& c) {
    if (!c.threshold) return std::vector<FieldValue>{};
    // A bare number from 1 up is refused as ambiguous.
    if (*c.threshold >= 1) return std::vector<FieldValue>{fmt::format("{}%", *c.threshold * 100)};
    return std::vector<FieldValue>{*c.threshold};
  };
  return row;
}

Field amount_field(std::string_view name, std::optional<double> Case::*member,
                   std::string_view help) {
  Field row = field(name, member, help, label);
  row.set = [parse = row.set, member](Case& c, std::string_view text) {
    parse(c, text);
    if (c.*member < 0) throw InputError(fmt::format("{} is negative", in_quotes(text)));
  };
  return row;
}

}  // namespace

std::span<const Field> case_options() {
  static const std::vector<Field> options{
      field("mode", &Case::mode, "Any summation order, or bit-exact on every device", {},
            mode_names),
      field("variant", &Case::variant, "Force a kernel by name, or run 'all' that apply"),
      negated_field("no_matrix_units", &Case::matrix_units, "Do not use tensor cores"),
      field("portable", &Case::portable, "Use only the kernels written in GLSL"),
      field("prepared", &Case::prepared, "Prepack B or the weights, outside the timed region"),
      field("verify", &Case::verify, "How much of the output is checked", single_value,
            verify_names),
      field("bound", &Case::bound, "The tolerance; Winograd and FFT kernels need normwise",
            single_value, bound_names),
      field("fill", &Case::fill, "The kind of generated data", single_value, fill_names),
      field("seed", &Case::seed, "Seed of the generated data", single_value),
      field("fresh_seed", &Case::fresh_seed,
            "Seed of the other test passes; by default random for your own kernels", single_value),
      field("iterations", &Case::iterations, "Take exactly this many timing samples", single_count),
      field("cache", &Case::cache, "Time with the weights in the cache, or in DRAM", single_value,
            cache_names),
      field("cold_too", &Case::cold_too, "Also time with a cold cache, as for a model's layers",
            single_value),
      input_field(),
      path_field("save", &Case::save, "Write the output to a file"),
      path_field("save_inputs", &Case::save_inputs, "Write the inputs into a folder", "DIR"),
      producer_field<OutputFile>(
          "candidate", "Check this output of another program; needs no device", Many::refused),
      producer_field<GuestShader>(
          "shader", "Run your shader, or a manifest of shaders, CUDA or OpenCL, beside our kernel",
          Many::sweep),
      define_field(),
      negated_field("no_sanitize", &Case::sanitize,
                    "Do not check a shader for bad indices and races", single_value),
      field("alias", &Case::alias, "The shader's or back end's name in case ids", single_value),
      field("repeat", &Case::repeat, "Run N times and check each output, to find a race",
            single_count),
      path_field("error_map", &Case::error_map, "Draw where the errors are, as a PNG"),
      field("shrink", &Case::shrink, "Reduce a failing problem to a small one that still fails",
            single_value),
      negated_field("no_guard_zones", &Case::guard_zones,
                    "Allocate no guard zones, for compute-sanitizer or Oclgrind", single_value),
      timeout_field(),
      field("name", &Case::name, "A name for tables and --select", label),
      field("suite", &Case::suite, "The model or suite that the case belongs to", label),
      field("note", &Case::note, "A remark to show with the result", label),
      tags_field(),
      field("count", &Case::count, "How often the layer occurs in its model", count_label),
      threshold_field(),
      field("role", &Case::role, "The kind of layer, by which a model's total is divided", label),
      amount_field("recorded_us", &Case::recorded_us, "The time of one call, according to a log"),
      amount_field("recorded_share", &Case::recorded_share,
                   "Its calls' share of that log's time, from 0 to 1"),
      amount_field("stored_share", &Case::stored_share,
                   "The part of its weights or cache that it does not share, from 0 to 1"),
  };
  return options;
}

}  // namespace onegpu::app
