// Values from text and back. Parsers throw InputError; the caller adds the field and the place.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/result.hpp"
#include "onegpu/types.hpp"

namespace onegpu::app {

/// A whole number from 0 up, also when written as 4096.0 or 1e3.
std::uint64_t parse_integer(std::string_view text);
/// A finite f32.
float parse_real(std::string_view text);
/// "10%" or "0.1".
double parse_fraction(std::string_view text);
bool parse_switch(std::string_view text);
/// The index of the name, in any spelling that people use for it.
std::size_t parse_choice(std::string_view text, std::span<const std::string_view> names);
/// A name and its constants, as in "clip:0:6".
Activation parse_activation(std::string_view text);

/// The members of FIRST:LAST, FIRST:LAST:+STEP or FIRST:LAST:*FACTOR; at most `limit` of them.
std::vector<std::uint64_t> parse_range(std::string_view text, std::size_t limit);

/// The double that prints as `value` does: 0.1f gives 0.1.
double as_printed(float value);

std::string to_text(const Activation& activation);
std::string to_text(const FieldValue& value);

}  // namespace onegpu::app
