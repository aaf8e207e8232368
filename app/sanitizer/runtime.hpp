// The variables and functions that are added to a shader, and through which it writes the log.
#pragma once

#include <cstdint>
#include <map>

#include "sanitizer/code.hpp"
#include "sanitizer/log.hpp"

namespace onegpu::app::sanitizer {

/// Its methods add calls and no blocks, so they can stand anywhere in a user's function.
class Runtime {
 public:
  /// The log gets that binding of set 0.
  Runtime(Code& code, std::uint32_t binding, std::uint32_t buffers);

  /// The word at that byte of the log, as the host wrote it.
  Word setting(std::uint32_t byte);
  /// Whether so many bytes from an offset are in the buffer. A vector that starts inside may run on
  /// to a multiple of 16 bytes, where any allocation ends.
  Flag holds(std::uint32_t buffer, Word offset, Word bytes);
  /// Or place_in_input, or place_outside.
  Word place_of_address(Word low, Word high, Word bytes);

  /// The last two are as in StrayIndex.
  void note_stray_index(Flag is_stray, std::uint32_t site, Word first, Word second);
  void trace(Flag wanted, std::uint32_t site, Word place, Word value);
  void pass_barrier();
  void pass_subgroup_barrier();

  /// Adds the functions, after the user's, and makes one of them the entry point.
  void finish(std::uint32_t sites);

 private:
  Id variable();
  /// Pointers into the log.
  Id word_at(Word row, std::uint32_t byte);
  void store_row(Word row, std::initializer_list<Word> words);
  Word count_up(Id pointer);

  void define_place_of_address();
  void define_note_stray_index();
  void define_trace(const LogLayout& layout);
  void define_entry_point(const LogLayout& layout);
  Flag enter_workgroup();
  void test_a_loop();
  void report_stray_index(const LogLayout& layout);

  Code& code_;
  Module& module_;
  std::uint32_t buffers_;
  Id void_type_, log_;
  Id place_of_address_, note_stray_index_, trace_;
  bool follows_addresses_ = false;
  // Each invocation's own variables.
  std::map<std::uint32_t, Id> settings_;
  Id is_traced_, workgroup_, invocation_, barriers_, subgroup_barriers_and_subgroup_;
  Id stray_site_, stray_first_, stray_second_;  ///< Its site counts from 1.
};

}  // namespace onegpu::app::sanitizer
