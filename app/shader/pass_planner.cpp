#include "shader/pass_planner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <filesystem>

#include "shader/compiler.hpp"
#include "shader/draft.hpp"
#include "shader/spirv_reflection.hpp"

namespace onegpu::app {
namespace {

/// By this specialization constant and the next, a shader without `groups` says how many columns
/// and rows a workgroup makes.
constexpr std::uint32_t tile_constant_id = 100;
constexpr std::size_t most_push_words = 32;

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
    const Compilation how = compilation_of(given_);
    source_ = how.path;
    PlannedPass pass{
        .source = source_, .compilation = how, .options = {.entry_point = given_.entry_point}};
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
    return groups_of(given_, tile);
  }

  [[nodiscard]] ManifestBinding binding_for(const Slot& slot) const {
    if (given_.bindings) {
      if (given_.bindings->contains(slot)) return given_.bindings->at(slot);
      throw InputError(refusal(fmt::format("it has {}, which 'buffers' lacks", slot_text(slot))));
    }
    const std::vector<std::string> usual = operation.shader_bindings();
    if (slot.first == 0 && slot.second < usual.size()) return {{usual[slot.second]}};
    refuse_unfit(
        fmt::format("its {} cannot be served: without 'buffers' in a manifest, it gets {} "
                    "from binding 0 of set 0",
                    slot_text(slot), fmt::join(usual, ", ")));
  }

  /// For what a manifest can mend.
  [[noreturn]] void refuse_unfit(std::string_view cause) const {
    if (manifest.file) throw InputError(refusal(cause));
    throw NeedsManifest(
        {refusal(cause), draft_for_shader(given_.source.text, declared_, operation)});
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
      refuse_unfit(fmt::format(
          "its {} is a uniform block, where the storage buffer {} is due. Declare it as a "
          "buffer, or fill it in a manifest, as in {{uniform: [m, n, k]}}",
          slot_text(slot), given.buffer.text));
    }
    if (!is_uniform && given.uniform) refuse("a storage buffer, but is given a uniform block");
    if (is_uniform) return {slot, "", words_of(*given.uniform)};
    return {slot, buffer_named(given.buffer)};
  }

  const ManifestPass& given_;
  ShaderPlan& plan_;
  std::string source_;  ///< With its placeholders filled in.
  SpirvInterface declared_;
};

}  // namespace

void add_pass(const PassSetting& setting, const ManifestPass& pass, ShaderPlan& plan) {
  PassPlanner(setting, pass, plan).add();
}

}  // namespace onegpu::app
