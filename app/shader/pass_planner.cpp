#include "shader/pass_planner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <filesystem>

#include "model/text.hpp"
#include "onegpu/detail/parallel.hpp"
#include "ops/shader_parameters.hpp"
#include "shader/compiler.hpp"
#include "shader/placeholders.hpp"
#include "shader/spirv_reflection.hpp"

namespace onegpu::app {
namespace {

/// By this specialization constant and the next, a shader without `groups` says how many columns
/// and rows a workgroup makes.
constexpr std::uint32_t tile_constant_id = 100;
constexpr std::size_t most_push_words = 32;

bool is_tensor_of_some_problem(std::string_view name) {
  constexpr std::array<std::string_view, 4> outputs{"y", "dx", "dw", "result"};
  return std::ranges::count(outputs, name) > 0 ||
         std::ranges::any_of(operation_models(), [&](const OperationModel& model) {
           return std::ranges::count(model.inputs, name) > 0;
         });
}

std::string slot_text(const Slot& slot) {
  const std::string binding = fmt::format("binding {}", slot.second);
  return slot.first == 0 ? binding : fmt::format("{} of set {}", binding, slot.first);
}

std::string value_text(const SpirvConstant& constant) {
  if (constant.kind == SpirvConstant::Kind::real) {
    return fmt::to_string(std::bit_cast<float>(constant.word));
  }
  return fmt::to_string(constant.word);
}

class PassPlanner : PassSetting {
 public:
  PassPlanner(const PassSetting& setting, const ManifestPass& given, ShaderPlan& plan)
      : PassSetting(setting), given_(given), plan_(plan) {}

  void add() {
    const Compilation how = compilation();
    source_ = how.path;
    PlannedPass pass{.source = source_, .options = {.entry_point = given_.entry_point}};
    about_the_shader([&] {
      pass.code = compile(how);
      declared_ = reflect(pass.code, given_.entry_point);
    });
    pass.options.constants = constants();
    about_the_shader(
        [&] { declared_ = reflect(pass.code, given_.entry_point, pass.options.constants); });
    if (given_.subgroup_size) pass.options.subgroup_size = integer_word(*given_.subgroup_size);
    pass.workgroup = declared_.workgroup;
    pass.groups = groups();
    for (const SpirvBinding& binding : declared_.bindings) pass.bindings.push_back(serve(binding));
    pass.push = given_.push ? words_of(*given_.push) : Words{operation.shader_parameters()};
    if (pass.push.words.size() > most_push_words) {
      fail(given_.push->back().value.place, "the push constants take more than 128 bytes");
    }
    for (const Word& buffer : given_.cleared) pass.cleared[buffer.text] = bytes_to_clear(buffer);
    note_default_constants();
    plan_.passes.push_back(std::move(pass));
  }

 private:
  [[nodiscard]] std::string refusal(std::string_view cause) const {
    const std::string place = given_.source.place.text();
    return fmt::format("{}{}cannot use the shader {}: {}", place, place.empty() ? "" : ": ",
                       source_, cause);
  }

  void about_the_shader(const auto& step) const {
    try {
      step();
    } catch (const CompileError& error) {
      throw CompileError(refusal(error.what()));
    } catch (const InputError& error) {
      throw InputError(refusal(error.what()));
    }
  }

  [[nodiscard]] Compilation compilation() const {
    Compilation how{given_.source.text, given_.entry_point, {}, manifest.include_folders};
    for (const std::string& macro : type_macros(operation)) how.macros[macro] = "1";
    for (const auto& [name, values] : given_.defines)
      how.macros[name.text] = scope.macro_text(values.front());
    for (const auto& [name, text] : defines) how.macros[name] = text;
    if (manifest.file) fill_placeholders(how);
    return how;
  }

  void fill_placeholders(Compilation& how) const {
    const auto value_of = [&](const std::string& name) {
      if (how.macros.contains(name)) return how.macros.at(name);
      std::string value = scope.macro_text({name, given_.source.place});
      if (value == name) fail(given_.source.place, "{" + name + "} names no field or macro");
      return value;
    };
    std::filesystem::path path = how.path;
    how.path =
        path.replace_filename(with_placeholders(path.filename().string(), value_of)).string();
    for (const auto& [name, values] : given_.defines) {
      if (!has_placeholder(name.text)) continue;
      auto macro = how.macros.extract(name.text);
      if (macro.empty()) continue;
      macro.key() = with_placeholders(name.text, value_of);
      for (char& letter : macro.key()) letter = static_cast<char>(std::toupper(letter));
      how.macros.insert(std::move(macro));
    }
  }

  /// A negative number is in two's complement.
  [[nodiscard]] std::uint32_t integer_word(const Word& expression) const {
    const double value = scope.number(expression);
    if (value != std::floor(value) || value < -0x1p31 || std::isinf(value)) {
      fail(expression.place,
           fmt::format("{} is {}, which is no 32-bit integer; use ceil(), floor() or float()",
                       in_quotes(expression.text), value));
    }
    return value < 0 ? static_cast<std::uint32_t>(static_cast<std::int32_t>(value))
                     : parameter_word(scope.count(expression));
  }

  [[nodiscard]] std::uint32_t real_word(const Word& expression) const {
    return parameter_word(static_cast<float>(scope.number(expression)));
  }

  [[nodiscard]] Words words_of(const std::vector<Argument>& arguments) const {
    Words block;
    std::vector<std::uint32_t>& words = block.words;
    for (const auto& [value, address_of] : arguments) {
      if (address_of || argument_of("uint64", value.text)) {
        words.resize(ceil_div(words.size(), 2) * 2);  // 64 bits start on 8 bytes.
        if (address_of) block.addresses[words.size()] = buffer_named(*address_of);
        const std::uint64_t wide = scope.count(value);
        words.insert(words.end(),
                     {static_cast<std::uint32_t>(wide), static_cast<std::uint32_t>(wide >> 32)});
      } else {
        words.push_back(scope.is_real(value) ? real_word(value) : integer_word(value));
      }
    }
    return block;
  }

  /// As in Vulkan, one that the module lacks is ignored: the compiler drops those that are unused.
  [[nodiscard]] std::map<std::uint32_t, std::uint32_t> constants() const {
    std::map<std::uint32_t, std::uint32_t> words;
    for (const auto& [id, expression] : given_.constants) {
      const auto found = declared_.constants.find(id);
      if (found == declared_.constants.end()) continue;
      const bool is_real = found->second.kind == SpirvConstant::Kind::real;
      words[id] = is_real ? real_word(expression) : integer_word(expression);
    }
    return words;
  }

  [[nodiscard]] bool is_tile_constant(std::uint32_t id) const {
    return !given_.groups && (id == tile_constant_id || id == tile_constant_id + 1);
  }

  void note_default_constants() {
    std::vector<std::string> defaults;
    for (const auto& [id, constant] : declared_.constants) {
      if (given_.constants.contains(id) || is_tile_constant(id)) continue;
      defaults.push_back(fmt::format("{} = {}", id, value_text(constant)));
    }
    if (defaults.empty()) return;
    plan_.notes.push_back(fmt::format(
        "{} runs with the default values of its specialization constants ({}); 'spec' in a "
        "manifest sets them",
        std::filesystem::path(source_).filename().string(), fmt::join(defaults, ", ")));
  }

  [[nodiscard]] std::array<std::uint64_t, 3> groups() const {
    std::array<std::uint64_t, 3> tile = declared_.workgroup;
    for (const auto& [id, constant] : declared_.constants) {
      if (is_tile_constant(id)) tile.at(id - tile_constant_id) = constant.word;
    }
    if (std::ranges::count(declared_.workgroup, 0) + std::ranges::count(tile, 0) > 0) {
      throw CompileError(refusal("its workgroup and tile sizes must be at least 1"));
    }
    if (!given_.groups) {
      const Extent grid = operation.shader_grid();
      return {ceil_div(grid.columns, tile[0]), ceil_div(grid.rows, tile[1]),
              ceil_div(grid.planes, tile[2])};
    }
    std::array<std::uint64_t, 3> counts{1, 1, 1};
    std::ranges::transform(*given_.groups, counts.begin(),
                           [&](const Word& count) { return scope.count(count); });
    return counts;
  }

  [[nodiscard]] std::string buffer_named(const Word& name) const {
    std::vector<std::string> known = tensor_names(operation);
    for (const auto& [scratch, where] : plan_.scratch) known.push_back(scratch);
    if (std::ranges::count(known, name.text) > 0) return name.text;
    if (is_tensor_of_some_problem(name.text)) {
      throw Unsupported(fmt::format("{}: this problem has no {}", name.place.text(), name.text));
    }
    fail(name.place, unknown_word("buffer", name.text,
                                  std::vector<std::string_view>(known.begin(), known.end())));
  }

  [[nodiscard]] ManifestBinding binding_for(const Slot& slot) const {
    if (given_.bindings) {
      if (given_.bindings->contains(slot)) return given_.bindings->at(slot);
      throw InputError(refusal(fmt::format("it has {}, which 'buffers' lacks", slot_text(slot))));
    }
    const std::vector<std::string> usual = operation.shader_bindings();
    if (slot.first == 0 && slot.second < usual.size()) return {{usual[slot.second]}};
    throw InputError(
        refusal(fmt::format("its {} cannot be served: without 'buffers' in a manifest, it gets {} "
                            "from binding 0 of set 0",
                            slot_text(slot), fmt::join(usual, ", "))));
  }

  [[nodiscard]] PlannedBinding serve(const SpirvBinding& declared) const {
    const Slot slot{declared.set, declared.number};
    const auto refuse = [&](std::string_view cause) {
      throw InputError(refusal(fmt::format("its {} is {}", slot_text(slot), cause)));
    };
    if (declared.kind == SpirvBinding::Kind::other) {
      refuse("neither a storage buffer nor a uniform block, and nothing else can be bound");
    }
    const bool is_uniform = declared.kind == SpirvBinding::Kind::uniform_block;
    const ManifestBinding given = binding_for(slot);
    if (is_uniform && !given.uniform) {
      refuse(
          fmt::format("a uniform block, where the storage buffer {} is due. Declare it as a "
                      "buffer, or fill it in a manifest, as in {{uniform: [m, n, k]}}",
                      given.buffer.text));
    }
    if (!is_uniform && given.uniform) refuse("a storage buffer, but is given a uniform block");
    if (is_uniform) return {slot, "", words_of(*given.uniform)};
    return {slot, buffer_named(given.buffer)};
  }

  [[nodiscard]] std::uint64_t bytes_to_clear(const Word& buffer) const {
    if (plan_.scratch.contains(buffer_named(buffer))) return plan_.scratch.at(buffer.text).bytes;
    const Tensor output = operation.output();
    if (buffer.text != output.name)
      fail(buffer.place, "only scratch and the output can be cleared");
    const auto bytes = static_cast<std::uint64_t>(output.bytes());
    // A fill cannot step over padding, which must keep its poison.
    if (output.layout.end() != output.layout.size() || bytes % 4 != 0) {
      throw Unsupported(
          fmt::format("{}: {} can be cleared only if it is dense, and whole 32-bit words",
                      buffer.place.text(), output.name));
    }
    return bytes;
  }

  const ManifestPass& given_;
  ShaderPlan& plan_;
  std::string source_;  ///< With its placeholders filled in.
  SpirvInterface declared_;
};

}  // namespace

std::vector<std::string> tensor_names(const Operation& operation) {
  std::vector<std::string> names = operation.shader_bindings();
  if (std::holds_alternative<GemmProblem>(operation.problem())) {
    names.insert(names.end(), {"scale_a", "scale_b"});
  }
  return names;
}

void add_pass(const PassSetting& setting, const ManifestPass& pass, ShaderPlan& plan) {
  PassPlanner(setting, pass, plan).add();
}

}  // namespace onegpu::app
