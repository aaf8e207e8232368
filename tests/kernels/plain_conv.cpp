#include "plain_conv.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace onegpu::test {
namespace {

enum Role : std::size_t { x, w, y, bias, residual };
using Place = std::array<std::int64_t, 3>;

constexpr float marker = 12288;
constexpr std::uint64_t margin = 16;  ///< Elements after a tensor that must keep the marker.

Place place(std::uint64_t depth, std::uint64_t row, std::uint64_t column) {
  return {static_cast<std::int64_t>(depth), static_cast<std::int64_t>(row),
          static_cast<std::int64_t>(column)};
}

std::int64_t volume(const Place& size) { return size[0] * size[1] * size[2]; }

Place place_of(std::int64_t number, const Place& size) {
  return {number / size[2] / size[1], number / size[2] % size[1], number % size[2]};
}

float rounded(DType type, float value) {
  return type == DType::f32 ? value : widen(type, narrow(type, value));
}

std::vector<float> random_values(DType type, std::uint64_t count, Values kind,
                                 std::mt19937_64& random) {
  std::vector<float> values(count);
  for (float& value : values) {
    value = kind == Values::fractions
                ? rounded(type, static_cast<float>(random() % 200001) / 1e5F - 1)
                : static_cast<float>(random() % 7) - 3;
  }
  if (kind == Values::with_inf && count != 0) {
    values[random() % count] = std::numeric_limits<float>::infinity();
  }
  return values;
}

Buffer upload_as(const Device& device, DType type, const std::vector<float>& values) {
  if (type == DType::f32) return device.upload(values);
  std::vector<std::uint16_t> bits;
  bits.reserve(values.size());
  for (const float value : values) bits.push_back(narrow(type, value));
  return device.upload(bits);
}

std::vector<float> download(const Buffer& buffer, DType type) {
  if (type == DType::f32) return buffer.read<float>();
  std::vector<float> values;
  for (const std::uint16_t bits : buffer.read<std::uint16_t>()) values.push_back(widen(type, bits));
  return values;
}

}  // namespace

PlainConv::PlainConv(const ConvProblem& problem, Values values, std::uint64_t seed)
    : p_(resolve(problem)),
      written_(std::array{y, x, w}.at(static_cast<std::size_t>(p_.direction))) {
  const Place out = place(output_depth(p_), output_size(p_).height, output_size(p_).width);
  tensors_ = {{p_.type_x(), p_.offset_x, p_.batch, p_.in_channels,
               place(p_.depth.value_or(1), p_.height, p_.width)},
              {p_.type_w(), p_.offset_w, p_.transposed ? p_.in_channels : p_.out_channels,
               (p_.transposed ? p_.out_channels : p_.in_channels) / p_.groups,
               place(p_.kernel_d, p_.kernel_h, p_.kernel_w)},
              {p_.type_y(), p_.offset_y, p_.batch, p_.out_channels, out},
              {p_.type_y(), p_.offset_bias, p_.bias ? 1U : 0U, p_.out_channels, {1, 1, 1}},
              {p_.type_y(), p_.offset_residual, p_.residual ? p_.batch : 0, p_.out_channels, out}};
  std::mt19937_64 random(seed);
  for (Tensor& tensor : tensors_) {
    const std::uint64_t count = tensor.items * tensor.channels * volume(tensor.size);
    tensor.values = &tensor == &tensors_[written_]
                        ? std::vector(count, marker)
                        : random_values(tensor.type, count, values, random);
  }
}

const PlainConv::Tensor& PlainConv::large() const { return tensors_[p_.transposed ? y : x]; }
const PlainConv::Tensor& PlainConv::small() const { return tensors_[p_.transposed ? x : y]; }

float PlainConv::at(const Tensor& tensor, const Position& position) const {
  std::uint64_t pixel = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (position.place[axis] < 0 || position.place[axis] >= tensor.size[axis]) return 0;
    pixel = pixel * tensor.size[axis] + position.place[axis];
  }
  const std::uint64_t pixels = volume(tensor.size);
  const std::uint64_t within = p_.layout == ConvLayout::nhwc
                                   ? pixel * tensor.channels + position.channel
                                   : position.channel * pixels + pixel;
  return tensor.values.at(position.item * tensor.channels * pixels + within);
}

PlainConv::Position PlainConv::position_of(const Tensor& tensor, std::uint64_t index) const {
  const std::uint64_t pixels = volume(tensor.size);
  const bool last = p_.layout == ConvLayout::nhwc;
  const std::uint64_t pixel = (last ? index / tensor.channels : index) % pixels;
  return {index / tensor.channels / pixels, (last ? index : index / pixels) % tensor.channels,
          place_of(static_cast<std::int64_t>(pixel), tensor.size)};
}

/// The pixel of the large tensor that is under a tap of a window.
Place PlainConv::under(const Place& window, const Place& tap) const {
  const Place stride = place(p_.stride_d, p_.stride_h, p_.stride_w);
  const Place dilation = place(p_.dilation_d, p_.dilation_h, p_.dilation_w);
  const Place pad = place(p_.pad_front, p_.pad_top, p_.pad_left);
  Place pixel;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    pixel[axis] = window[axis] * stride[axis] - pad[axis] + tap[axis] * dilation[axis];
  }
  return pixel;
}

float PlainConv::small_sum(const Position& output) const {
  const Tensor& weights = tensors_[w];
  const std::uint64_t group = output.channel / (small().channels / p_.groups);
  float sum = 0;
  for (std::uint64_t channel = 0; channel < weights.channels; ++channel) {
    for (std::int64_t number = 0; number < volume(weights.size); ++number) {
      const Place tap = place_of(number, weights.size);
      sum +=
          at(weights, {output.channel, channel, tap}) *
          at(large(), {output.item, group * weights.channels + channel, under(output.place, tap)});
    }
  }
  return sum;
}

float PlainConv::large_sum(const Position& output) const {
  const Tensor& weights = tensors_[w];
  const Place stride = place(p_.stride_d, p_.stride_h, p_.stride_w);
  const std::uint64_t in_group = small().channels / p_.groups;
  const std::uint64_t first = output.channel / weights.channels * in_group;
  float sum = 0;
  for (std::uint64_t channel = first; channel < first + in_group; ++channel) {
    for (std::int64_t number = volume(weights.size) - 1; number >= 0; --number) {
      const Place tap = place_of(number, weights.size);
      Place window = under({}, tap);
      bool meets = true;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t distance = output.place[axis] - window[axis];
        meets = meets && distance % stride[axis] == 0;
        window[axis] = distance / stride[axis];
      }
      if (!meets) continue;
      sum += at(weights, {channel, output.channel % weights.channels, tap}) *
             at(small(), {output.item, channel, window});
    }
  }
  return sum;
}

float PlainConv::weight_sum(const Position& output) const {
  const std::uint64_t group = output.item / (small().channels / p_.groups);
  const std::uint64_t channel = group * tensors_[w].channels + output.channel;
  float sum = 0;
  for (std::uint64_t image = 0; image < p_.batch; ++image) {
    for (std::int64_t number = 0; number < volume(small().size); ++number) {
      const Place window = place_of(number, small().size);
      sum += at(small(), {image, output.item, window}) *
             at(large(), {image, channel, under(window, output.place)});
    }
  }
  return sum;
}

float PlainConv::expected(std::uint64_t index) const {
  const Tensor& tensor = tensors_[written_];
  const Position output = position_of(tensor, index);
  float value = written_ == w         ? weight_sum(output)
                : &tensor == &small() ? small_sum(output)
                                      : large_sum(output);
  if (p_.bias) value += tensors_[bias].values[output.channel];
  if (p_.residual) value += tensors_[residual].values[index];
  return rounded(tensor.type, activate(p_.activation, value));
}

std::vector<BufferSlice> PlainConv::upload(const Device& device) const {
  std::vector<BufferSlice> operands;
  for (const Tensor& tensor : tensors_) {
    std::vector<float> values(tensor.offset + tensor.values.size() + margin, marker);
    std::ranges::copy(tensor.values, &values[tensor.offset]);
    operands.emplace_back(upload_as(device, tensor.type, values));
  }
  return operands;
}

std::string PlainConv::fault_in(const std::vector<BufferSlice>& operands,
                                std::uint64_t every) const {
  const Tensor& tensor = tensors_[written_];
  const std::vector<float> stored = download(operands[written_].buffer, tensor.type);
  for (std::uint64_t i = 0; i < stored.size(); i += every) {
    const std::uint64_t index = i - tensor.offset;
    const float wanted = index < outputs() ? expected(index) : marker;
    const bool same =
        std::bit_cast<std::uint32_t>(stored[i]) == std::bit_cast<std::uint32_t>(wanted);
    if (!same && !(std::isnan(stored[i]) && std::isnan(wanted))) {
      return "element " + std::to_string(i) + " is " + std::to_string(stored[i]) + ", not " +
             std::to_string(wanted);
    }
  }
  return {};
}

ConvProblem random_problem(std::mt19937_64& random) {
  const auto one_of = [&](std::initializer_list<std::uint64_t> values) {
    return *(values.begin() + random() % values.size());
  };
  const auto one_in = [&](std::uint64_t count) { return random() % count == 0; };
  const auto any_type = [&] { return static_cast<DType>(one_of({0, 0, 1, 1, 1, 2})); };
  ConvProblem p{
      .batch = one_of({1, 2, 3}), .groups = one_of({1, 1, 1, 2, 3, 8}), .dtype = any_type()};
  p.layout = static_cast<ConvLayout>(random() % 2);
  p.direction = static_cast<ConvDirection>(random() % 3);
  p.transposed = one_in(3);
  const bool depthwise = p.groups > 1 && one_in(2);
  const auto channels = [&] { return depthwise ? 1 : one_of({1, 2, 3, 4, 8, 8, 16, 20, 32, 40}); };
  p.in_channels = p.groups * channels();
  p.out_channels = p.groups * channels();

  const bool pointwise = one_in(8);
  const auto draw_axis = [&](std::uint64_t longest, auto& size, auto& kernel, auto& stride,
                             auto& dilation, auto& before, auto& after, auto& output_pad) {
    size = one_in(3) ? longest : 1 + random() % longest;
    kernel = 1;
    if (pointwise) return;
    kernel = one_of({1, 2, 3, 3, 3, longest > 4 ? 5U : 2U});
    stride = one_of({1, 1, 1, 2, 2, 3});
    dilation = one_of({1, 1, 1, 1, 2, 3});
    before = one_of({0, 1, 1, 2, 4});
    after = one_in(2) ? before : one_of({0, 1, 3});
    if (p.transposed) output_pad = random() % std::max(stride, dilation);
  };
  draw_axis(16, p.width, p.kernel_w, p.stride_w, p.dilation_w, p.pad_left, p.pad_right,
            p.output_pad_w);
  draw_axis(8, p.height, p.kernel_h, p.stride_h, p.dilation_h, p.pad_top, p.pad_bottom,
            p.output_pad_h);
  if (one_in(4)) {
    draw_axis(3, p.depth.emplace(), p.kernel_d, p.stride_d, p.dilation_d, p.pad_front, p.pad_back,
              p.output_pad_d);
  }

  if (one_in(5)) p.dtype_w = any_type();
  if (one_in(5)) p.dtype_y = any_type();
  if (one_in(4)) {
    for (auto* offset :
         {&p.offset_x, &p.offset_w, &p.offset_y, &p.offset_bias, &p.offset_residual}) {
      *offset = one_of({0, 1, 2, 4, 8});
    }
  }
  if (p.direction == ConvDirection::forward) {
    p.bias = one_in(2);
    p.residual = one_in(2);
    if (one_in(2)) p.activation.kind = ActivationKind::relu;
  }
  try {
    return resolve(p);
  } catch (const InvalidArgument&) {
    return random_problem(random);
  }
}

}  // namespace onegpu::test
