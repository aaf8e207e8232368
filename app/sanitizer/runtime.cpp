#include "sanitizer/runtime.hpp"

#include <array>
#include <cstddef>

namespace onegpu::app::sanitizer {
namespace {

constexpr std::uint32_t row_bytes = 16;

Id declare_log(Code& code, std::uint32_t binding) {
  Module& module = code.module();
  const Id rows = module.new_type(spv::OpTypeRuntimeArray, {code.vector_type(4)});
  const Id block = module.new_type(spv::OpTypeStruct, {rows});
  const Id log = module.new_variable(spv::StorageClassStorageBuffer, block);
  module.annotate({spv::OpDecorate, {rows, spv::DecorationArrayStride, row_bytes}});
  module.annotate({spv::OpDecorate, {block, spv::DecorationBlock}});
  module.annotate({spv::OpMemberDecorate, {block, 0, spv::DecorationOffset, 0}});
  module.annotate({spv::OpDecorate, {log, spv::DecorationDescriptorSet, 0}});
  module.annotate({spv::OpDecorate, {log, spv::DecorationBinding, binding}});
  return log;
}

}  // namespace

Runtime::Runtime(Code& code, std::uint32_t binding, std::uint32_t buffers)
    : code_(code),
      module_(code.module()),
      buffers_(buffers),
      void_type_(module_.type(spv::OpTypeVoid)),
      log_(declare_log(code, binding)),
      place_of_address_(module_.new_id()),
      note_stray_index_(module_.new_id()),
      trace_(module_.new_id()),
      is_traced_(variable()),
      workgroup_(variable()),
      invocation_(variable()),
      barriers_(variable()),
      subgroup_barriers_and_subgroup_(variable()),
      stray_site_(variable()),
      stray_first_(variable()),
      stray_second_(variable()) {
  module_.require(spv::CapabilityGroupNonUniform);
}

Id Runtime::variable() { return module_.new_variable(spv::StorageClassPrivate, code_.word_type()); }

Id Runtime::word_at(Word row, std::uint32_t byte) {
  const Id pointer =
      module_.type(spv::OpTypePointer, {spv::StorageClassStorageBuffer, code_.word_type()});
  const Word own_row = row + code_.constant(byte / row_bytes);
  return code_.value(spv::OpAccessChain, pointer,
                     {log_, code_.constant(0).id, own_row.id, code_.constant(byte / 4 % 4).id});
}

void Runtime::store_row(Word row, std::initializer_list<Word> words) {
  const Id type =
      module_.type(spv::OpTypePointer, {spv::StorageClassStorageBuffer, code_.vector_type(4)});
  const Id pointer = code_.value(spv::OpAccessChain, type, {log_, code_.constant(0).id, row.id});
  code_.statement(spv::OpStore, {pointer, code_.vector(words)});
}

Word Runtime::count_up(Id pointer) {
  // Under that model, the device's scope needs a capability of its own.
  const auto scope = module_.has_vulkan_memory_model() ? spv::ScopeQueueFamily : spv::ScopeDevice;
  return code_.word(spv::OpAtomicIAdd,
                    {pointer, code_.constant(scope).id,
                     code_.constant(spv::MemorySemanticsMaskNone).id, code_.constant(1).id});
}

Word Runtime::setting(std::uint32_t byte) {
  if (!settings_.contains(byte)) settings_[byte] = variable();
  return code_.load(settings_.at(byte));
}

Flag Runtime::holds(std::uint32_t buffer, Word offset, Word bytes) {
  const Word size = setting(LogLayout::range(buffer) + offsetof(Range, bytes));
  const Word allocated = (size + code_.constant(15)) & code_.constant(~15U);
  return offset.below(size) && !(allocated - offset).below(bytes);
}

Word Runtime::place_of_address(Word low, Word high, Word bytes) {
  follows_addresses_ = true;
  return code_.word(spv::OpFunctionCall, {place_of_address_, low.id, high.id, bytes.id});
}

void Runtime::define_place_of_address() {
  const Id word = code_.word_type();
  code_.function(place_of_address_, word, {word, word, word}, [&](std::span<const Id> given) {
    const Word low{&code_, given[0]};
    const Word high{&code_, given[1]};
    const Word in_input = code_.constant(place_in_input);
    Word place = code_.constant(place_outside);
    for (std::uint32_t buffer = 0; buffer < buffers_; ++buffer) {
      const std::uint32_t range = LogLayout::range(buffer);
      const Word offset = low - setting(range + offsetof(Range, address_low));
      const Word carry = code_.select(low.below(offset), code_.constant(1), code_.constant(0));
      const Flag is_near = high.equals(setting(range + offsetof(Range, address_high)) + carry);
      const Word first = setting(range + offsetof(Range, first_place));
      const Word inside = code_.select(first.equals(in_input), in_input, first + offset);
      place = code_.select(is_near && holds(buffer, offset, {&code_, given[2]}), inside, place);
    }
    code_.statement(spv::OpReturnValue, {place.id});
  });
}

void Runtime::note_stray_index(Flag is_stray, std::uint32_t site, Word first, Word second) {
  code_.value(spv::OpFunctionCall, void_type_,
              {note_stray_index_, is_stray.id, code_.constant(site + 1).id, first.id, second.id});
}

/// It only remembers it until the invocation ends, which keeps the code at each site small.
void Runtime::define_note_stray_index() {
  const Id word = code_.word_type();
  const auto body = [&](std::span<const Id> given) {
    const Flag is_first =
        Flag{&code_, given[0]} && code_.load(stray_site_).equals(code_.constant(0));
    const std::array kept{stray_site_, stray_first_, stray_second_};
    for (std::size_t i = 0; i < kept.size(); ++i) {
      code_.store(kept[i], code_.select(is_first, {&code_, given[i + 1]}, code_.load(kept[i])));
    }
    code_.statement(spv::OpReturn);
  };
  code_.function(note_stray_index_, void_type_, {code_.flag_type(), word, word, word}, body);
}

void Runtime::trace(Flag wanted, std::uint32_t site, Word place, Word value) {
  const Word shifted_site = code_.constant(site << Access::invocation_bits);
  code_.value(spv::OpFunctionCall, void_type_,
              {trace_, wanted.id, shifted_site.id, place.id, value.id});
}

void Runtime::define_trace(const LogLayout& layout) {
  const Id word = code_.word_type();
  const auto body = [&](std::span<const Id> given) {
    code_.when(Flag{&code_, given[0]} && code_.load(is_traced_).equals(code_.constant(1)), [&] {
      const Word number = count_up(word_at(code_.constant(0), offsetof(Header, accesses)));
      const Word first = code_.constant(first_accesses);
      const Word in_ring = first + (number & code_.constant(last_accesses - 1));
      const Word row = code_.constant(layout.accesses() / row_bytes) +
                       (code_.select(number.below(first), number, in_ring) << 1);
      const Word site_and_invocation = Word{&code_, given[1]} | code_.load(invocation_);
      store_row(row, {number, site_and_invocation, {&code_, given[2]}, {&code_, given[3]}});
      store_row(row + code_.constant(1), {number, code_.load(workgroup_), code_.load(barriers_),
                                          code_.load(subgroup_barriers_and_subgroup_)});
    });
    code_.statement(spv::OpReturn);
  };
  code_.function(trace_, void_type_, {code_.flag_type(), word, word, word}, body);
}

void Runtime::pass_barrier() {
  code_.store(barriers_, code_.load(barriers_) + code_.constant(1));
  code_.store(subgroup_barriers_and_subgroup_, code_.built_in(spv::BuiltInSubgroupId));
}

void Runtime::pass_subgroup_barrier() {
  const Id counter = subgroup_barriers_and_subgroup_;
  code_.store(counter, code_.load(counter) + code_.constant(1U << Access::subgroup_bits));
}

/// Sets the invocation's variables, and says whether its workgroup runs.
Flag Runtime::enter_workgroup() {
  const Word zero = code_.constant(0);
  const Word one = code_.constant(1);
  const auto from_log = [&](std::uint32_t byte) { return code_.load(word_at(zero, byte)); };
  for (const auto& [byte, own_copy] : settings_) code_.store(own_copy, from_log(byte));
  Flag is_traced = code_.always();
  Word workgroup = zero;
  for (const std::uint32_t axis : {2, 1, 0}) {
    const Word position = code_.built_in(spv::BuiltInWorkgroupId, axis);
    const Word last = from_log(offsetof(Header, last) + 4 * axis);
    const Word leading = from_log(offsetof(Header, leading) + 4 * axis);
    is_traced = is_traced && (position.below(leading) || position.equals(last));
    workgroup = workgroup * (last + one) + position;
  }
  code_.store(is_traced_, code_.select(is_traced, one, zero));
  code_.store(workgroup_, workgroup);
  code_.store(invocation_, code_.built_in(spv::BuiltInLocalInvocationIndex));
  code_.store(subgroup_barriers_and_subgroup_, code_.built_in(spv::BuiltInSubgroupId));
  for (const Id cleared : {barriers_, stray_site_, stray_first_, stray_second_}) {
    code_.store(cleared, zero);
  }
  return is_traced || from_log(offsetof(Header, others_run)).equals(one);
}

/// Lavapipe 22 gives each invocation so many turns of all loops together, and then ends each loop
/// after one. An instrumented shader is unrolled less, and may get there where the user's does not.
void Runtime::test_a_loop() {
  const Word zero = code_.constant(0);
  const Word due = code_.load(word_at(zero, offsetof(Header, test_turns)));
  const Id turns = variable();
  code_.store(turns, zero);
  code_.repeat([&] {
    code_.store(turns, code_.load(turns) + code_.constant(1));
    return code_.load(turns).below(due);
  });
  code_.when(code_.load(turns).below(due),
             [&] { count_up(word_at(zero, offsetof(Header, loops_cut))); });
}

void Runtime::report_stray_index(const LogLayout& layout) {
  const Word zero = code_.constant(0);
  const Word site = code_.load(stray_site_);
  code_.when(!site.equals(zero), [&] {
    const Word row = code_.constant(layout.stray_indices() / row_bytes) +
                     (site - code_.constant(1)) * code_.constant(sizeof(StrayIndex) / row_bytes);
    code_.when(count_up(word_at(row, offsetof(StrayIndex, count))).equals(zero), [&] {
      store_row(row, {code_.load(stray_first_), code_.load(stray_second_), code_.load(workgroup_),
                      code_.load(invocation_)});
    });
  });
}

void Runtime::define_entry_point(const LogLayout& layout) {
  const Id entry_point = module_.new_id();
  code_.function(entry_point, void_type_, {}, [&](std::span<const Id> /*given*/) {
    code_.when(enter_workgroup(), [&] {
      code_.value(spv::OpFunctionCall, void_type_, {module_.entry_function()});
      test_a_loop();
      report_stray_index(layout);
    });
    code_.statement(spv::OpReturn);
  });
  module_.replace_entry_function(entry_point);
}

void Runtime::finish(std::uint32_t sites) {
  const LogLayout layout{buffers_, sites};
  if (follows_addresses_) define_place_of_address();
  define_note_stray_index();
  define_trace(layout);
  // It comes last, since it loads the settings that all others have asked for.
  define_entry_point(layout);
}

}  // namespace onegpu::app::sanitizer
