#include "ops/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <sstream>
#include <system_error>
#if __has_include(<xtensor/io/xnpy.hpp>)
#include <xtensor/io/xnpy.hpp>
#else
#include <xtensor/xnpy.hpp>
#endif

#include "model/case.hpp"
#include "ops/parallel.hpp"

namespace onegpu::app {
namespace {

// xtensor's load_npy() takes one element type, fixed when compiling, and does not notice a file
// that is cut short. So it parses and writes the header, and the data is converted here.
struct Header {
  std::string type;
  bool fortran_order = false;
  std::vector<std::size_t> shape;
};

Header read_header(std::istream& file) {
  constexpr std::uint32_t longest_header = 1U << 16;
  constexpr std::size_t longest_fields = 1024;
  std::string text;
  try {
    unsigned char major = 0;
    unsigned char minor = 0;
    xt::detail::read_magic(file, &major, &minor);
    std::array<char, 4> length{};
    file.read(length.data(), major == 1 ? 2 : 4);
    text.resize(std::clamp(std::bit_cast<std::uint32_t>(length), 1U, longest_header));
    file.read(text.data(), std::ssize(text));
  } catch (const std::runtime_error&) {
    throw InputError("this is not a .npy file; numpy.save() writes one");
  }
  if (!file || text.find('}') == std::string::npos) throw InputError("its header is cut short");
  const std::string complaint =
      fmt::format("it does not hold an array of floats or integers: {:.100}",
                  text.substr(0, text.find('}') + 1));
  // xtensor reads outside an empty shape, and its regex overflows the stack on a long type.
  std::erase(text, ' ');
  if (text.size() > longest_fields || text.find("'shape':(") == std::string::npos) {
    throw InputError(complaint);
  }
  try {
    Header header;
    xt::detail::parse_header(text, header.type, &header.fortran_order, header.shape);
    return header;
  } catch (const std::runtime_error&) {
    throw InputError(complaint);
  }
}

template <typename T>
double number_at(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return static_cast<double>(value);
}

double half_at(const char* bytes) {
  return decode(Element::f16, static_cast<std::uint32_t>(number_at<std::uint16_t>(bytes)));
}

struct NumberType {
  std::string_view name;
  std::size_t bytes;
  double (*read)(const char*);
};

const NumberType& number_type(const std::string& type) {
  static constexpr std::array<NumberType, 11> known{{{"f2", 2, half_at},
                                                     {"f4", 4, number_at<float>},
                                                     {"f8", 8, number_at<double>},
                                                     {"i1", 1, number_at<std::int8_t>},
                                                     {"i2", 2, number_at<std::int16_t>},
                                                     {"i4", 4, number_at<std::int32_t>},
                                                     {"i8", 8, number_at<std::int64_t>},
                                                     {"u1", 1, number_at<std::uint8_t>},
                                                     {"u2", 2, number_at<std::uint16_t>},
                                                     {"u4", 4, number_at<std::uint32_t>},
                                                     {"u8", 8, number_at<std::uint64_t>}}};
  const auto* found = std::ranges::find(known, std::string_view(type).substr(1), &NumberType::name);
  if (found == known.end()) {
    throw InputError(fmt::format(
        "its elements are of type '{}'; float16, float32, float64 and integers are read", type));
  }
  return *found;
}

/// Rounding to f32 and then to 16 bits could round twice. An odd last bit keeps the first step
/// from landing on a tie of the second.
float round_to_odd(double value) {
  const auto nearest = static_cast<float>(value);
  const auto bits = std::bit_cast<std::uint32_t>(nearest);
  if (!std::isfinite(nearest) || nearest == value || bits % 2 == 1) return nearest;
  return std::bit_cast<float>(std::abs(nearest) < std::abs(value) ? bits + 1 : bits - 1);
}

std::uint64_t fortran_index(const Shape& shape, std::uint64_t index) {
  std::uint64_t result = 0;
  for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) {
    result = result * shape[axis] + index % shape[axis];
  }
  return result;
}

Shape without_leading_ones(Shape shape) {
  shape.erase(shape.begin(), std::ranges::find_if(shape, [](auto size) { return size != 1; }));
  return shape;
}

Array read_array(std::istream& file, const Tensor& tensor) {
  const Header header = read_header(file);
  const NumberType& type = number_type(header.type);
  const Shape shape(header.shape.begin(), header.shape.end());
  if (without_leading_ones(shape) != without_leading_ones(tensor.shape)) {
    throw InputError(fmt::format("its shape is ({}), but '{}' of this problem is ({})",
                                 fmt::join(shape, ", "), tensor.name,
                                 fmt::join(tensor.shape, ", ")));
  }
  Array array(tensor.element, tensor.shape);
  std::vector<char> data(array.size() * type.bytes);
  if (!file.read(data.data(), std::ssize(data))) {
    throw InputError(
        fmt::format("it is cut short: {} of {} bytes of data", file.gcount(), data.size()));
  }
  parallel_ranges(array.size(), 1U << 16, [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t i = begin; i < end; ++i) {
      char* bytes = &data[(header.fortran_order ? fortran_index(shape, i) : i) * type.bytes];
      if (header.type[0] == '>') std::reverse(bytes, bytes + type.bytes);
      const double value = type.read(bytes);
      array.set(i,
                array.element() == Element::f32 ? static_cast<float>(value) : round_to_odd(value));
    }
  });
  return array;
}

template <typename Read>
auto reading(const std::string& path, Read read) {
  try {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw InputError(std::generic_category().message(errno));
    return read(file);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}", path, error.what()));
  }
}

}  // namespace

Array read_npy(const std::string& path, const Tensor& tensor) {
  return reading(path, [&](std::istream& file) { return read_array(file, tensor); });
}

Shape npy_shape(const std::string& path) {
  const auto shape = reading(path, read_header).shape;
  return {shape.begin(), shape.end()};
}

std::string to_npy(const Array& array) {
  if (array.element() == Element::bf16) {
    Array wide(Element::f32, array.shape());
    for (std::uint64_t i = 0; i < array.size(); ++i) wide.set(i, array.get(i));
    return to_npy(wide);
  }
  const std::string type =
      array.element() == Element::u8 ? "|u1" : fmt::format("<f{}", element_bytes(array.element()));
  std::ostringstream header;
  xt::detail::write_header(header, type, false, array.shape());
  std::string content = header.str();
  const std::size_t start = content.size();
  content.resize(start + array.bytes().size());
  std::memcpy(&content[start], array.bytes().data(), array.bytes().size());
  return content;
}

}  // namespace onegpu::app
