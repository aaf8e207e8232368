#include "sanitizer/instrument.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <optional>

#include "sanitizer/layouts.hpp"
#include "sanitizer/memory_instruction.hpp"
#include "sanitizer/pointers.hpp"
#include "sanitizer/runtime.hpp"
#include "sanitizer/source_lines.hpp"
#include "sanitizer/subgroup_turns.hpp"

namespace onegpu::app::sanitizer {
namespace {

/// Instructions from this number on are those of extensions.
constexpr std::uint32_t first_extension_opcode = 4096;

/// An access after its check.
struct Checked {
  Flag is_inside, is_traced;
  Word place;
  Id safe_pointer;
};

/// What a path comes to.
struct Walk {
  Wide offset;
  Flag is_inside;            ///< Each index is within its own dimension.
  Word stray_index, length;  ///< Of a dimension where it is not.
  std::vector<bool> varies;  ///< For each index: it is no member of a structure or a vector.
};

/// Each check is a call. Unrolled, the loops that have some take a driver minutes to compile.
void keep_loops_rolled(Instructions& functions) {
  std::vector<Instruction*> open_loops;
  for (Instruction& instruction : functions) {
    if (instruction.opcode == spv::OpLoopMerge) open_loops.push_back(&instruction);
    if (instruction.opcode == spv::OpLabel) {
      std::erase_if(open_loops,
                    [&](const Instruction* loop) { return (*loop)[0] == instruction[0]; });
    }
    if (instruction.opcode != spv::OpFunctionCall) continue;
    for (Instruction* loop : open_loops) {
      loop->operands = {(*loop)[0], (*loop)[1], spv::LoopControlDontUnrollMask};
    }
  }
}

/// The values that are a side of `condition ? a : b`.
std::set<Id> selected_values(const Module& module) {
  std::set<Id> values;
  for (const Instruction& use : module.functions) {
    if (use.opcode != spv::OpSelect || module.type_of(use[2]).opcode != spv::OpTypeBool) continue;
    values.insert({use[3], use[4]});
  }
  return values;
}

class Instrumenter {
 public:
  Instrumenter(Module& module, const Surroundings& surroundings, Instrumented& result)
      : module_(module),
        surroundings_(surroundings),
        result_(result),
        layouts_(module, surroundings.options.constants),
        lines_(module, surroundings.source),
        code_(module, rewritten_),
        runtime_(code_, surroundings.log_binding, surroundings.written.size()),
        selected_(selected_values(module)) {}

  void rewrite() {
    for (Instruction instruction : module_.functions) {
      lines_.follow(instruction);
      try {
        follow(instruction);
      } catch (const NotFollowed& what) {
        result_.not_followed.insert(fmt::format("{} in {}", what.what(), lines_.here()));
        if (has_pointer(module_, instruction, spv::StorageClassWorkgroup)) {
          result_.sees_all_of_shared_memory = false;
        }
      }
      rewritten_.push_back(std::move(instruction));
    }
    keep_loops_rolled(rewritten_);
    runtime_.finish(result_.sites.size());
    module_.functions = std::move(rewritten_);
  }

 private:
  /// Adds what goes before the instruction, and may give it other operands.
  void follow(Instruction& instruction) {
    const std::uint32_t opcode = instruction.opcode;
    if (const auto access = as_memory_instruction(module_, instruction)) {
      if (access->is_atomic) note_semantics(instruction[access->pointer + 2]);
      if (const auto space = space_of(module_, instruction[access->pointer])) {
        check(instruction, *access, *space);
      }
    } else if (opcode == spv::OpControlBarrier || opcode == spv::OpMemoryBarrier) {
      note_semantics(instruction.operands.back());
      const bool waits_for_all = opcode == spv::OpControlBarrier &&
                                 layouts_.constant(instruction[0]) != spv::ScopeSubgroup;
      waits_for_all ? runtime_.pass_barrier() : runtime_.pass_subgroup_barrier();
    } else if (opcode == spv::OpSelect) {
      trace_selected_read(instruction[3], Flag{&code_, instruction[2]}, true);
      trace_selected_read(instruction[4], Flag{&code_, instruction[2]}, false);
    } else if (opcode >= first_extension_opcode || opcode == spv::OpCopyMemory) {
      for (const auto storage : {spv::StorageClassWorkgroup, spv::StorageClassStorageBuffer,
                                 spv::StorageClassPhysicalStorageBuffer}) {
        if (!has_pointer(module_, instruction, storage)) continue;
        throw NotFollowed(fmt::format("an access by the SPIR-V instruction {}", opcode));
      }
    }
  }

  void trace_selected_read(Id value, Flag condition, bool side) {
    const auto read = reads_to_select_.find(value);
    if (read == reads_to_select_.end()) return;
    const auto [site, place] = read->second;
    runtime_.trace(side ? condition : !condition, site, place, code_.constant(0));
  }

  void note_semantics(Id semantics) {
    if ((layouts_.constant(semantics) & spv::MemorySemanticsUniformMemoryMask) != 0) {
      result_.fences_buffers = true;
    }
  }

  Word as_word(Id integer) { return code_.as_word(integer, module_.definition(integer)[0]); }

  void check(Instruction& instruction, const MemoryInstruction& access, Space space) {
    const Id pointer = instruction[access.pointer];
    const Id type = pointee(module_, pointer);
    Site site{
        .line = lines_.here(), .space = space, .use = access.use, .bytes = layouts_.size(type)};
    Word bytes = code_.constant(site.bytes);
    Word value = code_.constant(0);
    const std::size_t stride = access.matrix_layout + 1;
    if (access.matrix_type != 0) {
      const MatrixLines lines =
          lines_of_matrix(module_, layouts_, access.matrix_type, instruction[access.matrix_layout]);
      value = as_word(instruction[stride]) * bytes;
      bytes = value * code_.constant(lines.count - 1) + code_.constant(lines.bytes);
      site.matrix_lines = lines.count;
      site.bytes = lines.bytes;
    } else if (access.use == Use::write && has_hash(module_, type)) {
      value = hash_of(code_, instruction[1], type);
      site.hashes_value = true;
    }

    const auto number = static_cast<std::uint32_t>(result_.sites.size());
    Checked checked = space == Space::address  ? check_address(number, site, pointer, bytes)
                      : space == Space::shared ? check_shared(number, site, pointer, bytes)
                                               : check_binding(number, site, pointer, bytes);
    instruction.operands[access.pointer] = checked.safe_pointer;
    if (access.matrix_type != 0) {
      instruction.operands[stride] = zero_unless(checked.is_inside, instruction[stride]);
      const Flag speaks_for_subgroup =
          code_.flag(spv::OpGroupNonUniformElect, {code_.constant(spv::ScopeSubgroup).id});
      checked.is_traced = checked.is_traced && speaks_for_subgroup;
    }
    const bool is_input = space == Space::binding && !surroundings_.written[site.buffer];
    // Compilers read a plain variable on both sides of ?:, though the source reads it on one.
    if (space == Space::shared && instruction.opcode == spv::OpLoad &&
        module_.definition(pointer).opcode == spv::OpVariable &&
        selected_.contains(instruction[1])) {
      reads_to_select_.emplace(instruction[1], std::pair(number, checked.place));
    } else if (!is_input && !(access.is_atomic && access.use == Use::read)) {
      runtime_.trace(checked.is_traced, number, checked.place, value);
    }
    result_.sites.push_back(std::move(site));
  }

  Id zero_unless(Flag condition, Id integer) {
    return code_.select(condition, as_word(integer), code_.constant(0)).id;
  }

  /// Also gives the site the name and the shape of its variable.
  Walk walk(const Path& path, Site& site) {
    const Word zero = code_.constant(0);
    Walk walked{{zero, zero}, code_.always(), zero, zero, {}};
    site.variable = module_.name(path.root);
    Id type = pointee(module_, path.root);
    bool names_element = true;
    for (const Id index : path.indices) {
      const Instruction& declared = module_.definition(type);
      const bool is_member = declared.opcode == spv::OpTypeStruct;
      const bool is_component = declared.opcode == spv::OpTypeVector;
      const bool is_constant = module_.definition(index).opcode == spv::OpConstant;
      walked.varies.push_back(!is_member && !(is_component && is_constant));
      if (is_member) {
        const std::uint32_t member = layouts_.constant(index);
        names_element = walked.varies.size() == 1;
        if (names_element) {
          site.variable += (site.variable.empty() ? "" : ".") + module_.name(type, member);
          site.start = layouts_.offset(type, member);
        }
        walked.offset = walked.offset + Wide{code_.constant(layouts_.offset(type, member)), zero};
        type = declared[member + 1];
        continue;
      }
      names_element = names_element && !is_component;
      if (names_element) site.strides.push_back(layouts_.stride(type));
      const Word position = as_word(index);
      walked.offset =
          walked.offset + code_.product(position, code_.constant(layouts_.stride(type)));
      if (site.space == Space::shared) limit(walked, position, layouts_.length(type));
      type = declared[1];
    }
    if (site.variable.empty() || site.variable == ".") site.variable = "an unnamed variable";
    return walked;
  }

  void limit(Walk& walked, Word index, std::uint32_t length) {
    walked.stray_index = code_.select(walked.is_inside, index, walked.stray_index);
    walked.length = code_.select(walked.is_inside, code_.constant(length), walked.length);
    walked.is_inside = walked.is_inside && index.below(code_.constant(length));
  }

  /// The same pointer, or else one to the variable's first element.
  Id safe_pointer(Id pointer, const Path& path, const Walk& walked, Flag is_inside) {
    if (path.indices.empty()) return path.root;
    Operands chain{path.root};
    for (std::size_t i = 0; i < path.indices.size(); ++i) {
      chain.push_back(walked.varies[i] ? zero_unless(is_inside, path.indices[i]) : path.indices[i]);
    }
    return code_.value(spv::OpAccessChain, module_.definition(pointer)[0], chain);
  }

  /// Blocks of shared memory all lie in the same place.
  std::uint32_t first_place_of(Id variable) {
    if (module_.decoration(pointee(module_, variable), spv::DecorationBlock)) return 0;
    const auto [found, is_new] = shared_places_.try_emplace(variable, shared_bytes_);
    if (is_new) shared_bytes_ += (layouts_.size(pointee(module_, variable)) + 15) / 16 * 16;
    return found->second;
  }

  Checked check_shared(std::uint32_t number, Site& site, Id pointer, Word bytes) {
    const Path path = path_of(module_, pointer);
    const std::uint32_t first_place = first_place_of(path.root);
    Walk walked = walk(path, site);
    if (site.matrix_lines != 0) {
      const std::uint32_t element = layouts_.size(pointee(module_, pointer));
      const Word last_byte = walked.offset.low + bytes - code_.constant(1);
      limit(walked, code_.word(spv::OpUDiv, {last_byte.id, code_.constant(element).id}),
            layouts_.size(pointee(module_, path.root)) / element);
    }
    site.start += first_place;
    site.starts_written = module_.definition(path.root).operands.size() > 3;
    runtime_.note_stray_index(!walked.is_inside, number, walked.stray_index, walked.length);
    return {walked.is_inside, walked.is_inside, code_.constant(first_place) + walked.offset.low,
            safe_pointer(pointer, path, walked, walked.is_inside)};
  }

  Checked check_binding(std::uint32_t number, Site& site, Id pointer, Word bytes) {
    const Path path = path_of(module_, pointer);
    const auto bound = surroundings_.buffers.find(
        {module_.decoration(path.root, spv::DecorationDescriptorSet).value_or(0),
         module_.decoration(path.root, spv::DecorationBinding).value_or(0)});
    if (bound == surroundings_.buffers.end()) throw NotFollowed("a buffer of unknown size");
    site.buffer = bound->second;
    const Walk walked = walk(path, site);
    const Word one = code_.constant(1);
    const auto [low, high] = walked.offset;
    const Flag is_near = high.equals(code_.constant(0));
    const Flag is_inside = is_near && runtime_.holds(site.buffer, low, bytes);
    const Flag starts_inside = is_near && runtime_.holds(site.buffer, low, one);
    runtime_.note_stray_index(!is_inside, number,
                              code_.select(starts_inside, low + bytes - one, low), high);
    const Word first =
        runtime_.setting(LogLayout::range(site.buffer) + offsetof(Range, first_place));
    return {is_inside, is_inside, first + low, safe_pointer(pointer, path, walked, is_inside)};
  }

  Checked check_address(std::uint32_t number, Site& site, Id pointer, Word bytes) {
    constexpr std::uint32_t version_with_addresses = 0x10500;
    module_.require("SPV_KHR_physical_storage_buffer", version_with_addresses);
    // The address is worked out from the root, since a pointer to 16 bits may not be cast.
    Path path = path_of(module_, pointer);
    const Walk walked = walk(path, site);
    const Id halves = code_.value(spv::OpBitcast, code_.vector_type(2), {path.root});
    const Wide root{code_.word(spv::OpCompositeExtract, {halves, 0}),
                    code_.word(spv::OpCompositeExtract, {halves, 1})};
    const auto [low, high] = root + walked.offset;
    const Word place = runtime_.place_of_address(low, high, bytes);
    const Flag is_inside = !place.equals(code_.constant(place_outside));
    runtime_.note_stray_index(!is_inside, number, low, high);
    const Id safe_root = code_.vector(
        {code_.select(is_inside, root.low, runtime_.setting(offsetof(Header, spare_low))),
         code_.select(is_inside, root.high, runtime_.setting(offsetof(Header, spare_high)))});
    path.root = code_.value(spv::OpBitcast, module_.definition(path.root)[0], {safe_root});
    return {is_inside, place.below(code_.constant(place_outside)), place,
            safe_pointer(pointer, path, walked, is_inside)};
  }

  Module& module_;
  const Surroundings& surroundings_;
  Instrumented& result_;
  Layouts layouts_;
  SourceLines lines_;
  Instructions rewritten_;
  Code code_;
  Runtime runtime_;
  std::set<Id> selected_;
  std::map<Id, std::pair<std::uint32_t, Word>> reads_to_select_;  ///< Their sites and places.
  std::map<Id, std::uint32_t> shared_places_;
  std::uint32_t shared_bytes_ = 0;
};

}  // namespace

Instrumented instrument(std::span<const std::uint32_t> code, const Surroundings& surroundings) {
  try {
    Module module(code, surroundings.options.entry_point);
    Instrumented result{.reverses_subgroups = reverse_subgroup_turns(module)};
    Instrumenter(module, surroundings, result).rewrite();
    result.code = module.words();
    return result;
  } catch (const NotFollowed& what) {
    return {.not_followed = {what.what()}};
  }
}

}  // namespace onegpu::app::sanitizer
