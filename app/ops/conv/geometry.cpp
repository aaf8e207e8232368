#include "ops/conv/geometry.hpp"

#include <utility>

namespace onegpu::app {

Tensor Images::tensor() const {
  Shape shape{count};
  std::vector<std::string> axes{name.ends_with('w') ? "filters" : "batches"};
  if (has_depth) {
    shape.push_back(sizes[0]);
    axes.emplace_back("slices");
  }
  shape.insert(shape.end(), {sizes[1], sizes[2]});
  axes.insert(axes.end(), {"rows", "columns"});
  shape.insert(channels_last ? shape.end() : shape.begin() + 1, channels);
  axes.insert(channels_last ? axes.end() : axes.begin() + 1, "channels");
  return {.name = name,
          .element = type,
          .shape = shape,
          .layout = Layout::dense(element_count(shape), offset),
          .channels_last = channels_last,
          .axes = axes};
}

Factor Images::factor(std::vector<FactorAxis> axes) const {
  if (channels_last) std::swap(axes[axes.size() - 2], axes.back());
  return {name, type, std::move(axes)};
}

Geometry::Geometry(const ConvProblem& p) : groups(p.groups), transposed(p.transposed) {
  const bool has_depth = p.depth.has_value();
  const bool last = p.layout == ConvLayout::nhwc;
  const ImageSize out = output_size(p);
  const Triple x_sizes{p.depth.value_or(1), p.height, p.width};
  const Triple y_sizes{output_depth(p), out.height, out.width};
  const Triple kernel{p.kernel_d, p.kernel_h, p.kernel_w};
  x = {"x", p.type_x(), p.offset_x, p.batch, p.in_channels, x_sizes, has_depth, last};
  y = {"y", p.type_y(), p.offset_y, p.batch, p.out_channels, y_sizes, has_depth, last};
  w = {"w", p.type_w(), p.offset_w, small().channels, large_group(), kernel, has_depth, last};
  if (p.direction != ConvDirection::forward) y.name = "dy";
  if (p.direction == ConvDirection::backward_data) x.name = "dx";
  if (p.direction == ConvDirection::backward_weights) w.name = "dw";

  const Triple stride{p.stride_d, p.stride_h, p.stride_w};
  const Triple dilation{p.dilation_d, p.dilation_h, p.dilation_w};
  const Triple before{p.pad_front, p.pad_top, p.pad_left};
  const Triple after{p.pad_back, p.pad_bottom, p.pad_right};
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::uint64_t few = small().sizes.at(i);
    const std::uint64_t many = large().sizes.at(i);
    const std::uint64_t covered =
        (few - 1) * stride.at(i) + (kernel.at(i) - 1) * dilation.at(i) + 1;
    axes.at(i) = {.small = few,
                  .large = many,
                  .kernel = kernel.at(i),
                  .stride = stride.at(i),
                  .dilation = dilation.at(i),
                  .pad = before.at(i),
                  .spare = before.at(i) + many + after.at(i) - covered};
  }
}

}  // namespace onegpu::app
