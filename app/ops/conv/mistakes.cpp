// The usual mistakes of a convolution: about the order of its tensors, and about their sizes.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

#include "arrays/npy.hpp"
#include "ops/conv/convolution.hpp"
#include "ops/conv/geometry_mistakes.hpp"
#include "ops/window_regions.hpp"

namespace onegpu::app {
namespace {

/// Turns a tensor as it is stored into the one that a kernel took it for, or that it meant.
using Reordering = std::function<void(Array&)>;

/// Each element comes from `source(image, channel, pixel)`, or is 0 if that is beyond the array.
template <typename Source>
Reordering reordering(const Images& images, const Source& source) {
  return [images, source](Array& array) {
    const Array stored = array.clone();
    for (std::uint64_t image = 0; image < images.count; ++image) {
      for (std::uint64_t channel = 0; channel < images.channels; ++channel) {
        for (std::uint64_t pixel = 0; pixel < images.pixels(); ++pixel) {
          const std::uint64_t from = source(image, channel, pixel);
          array.set_bits(images.index(image, channel, pixel),
                         from < stored.size() ? stored.bits(from) : 0);
        }
      }
    }
  };
}

Images in_other_layout(Images images) {
  images.channels_last = !images.channels_last;
  return images;
}

Reordering other_layout(const Images& images) {
  return reordering(images,
                    [other = in_other_layout(images)](auto image, auto channel, auto pixel) {
                      return other.index(image, channel, pixel);
                    });
}

Reordering flipping(const Images& w) {
  return reordering(w, [w](auto filter, auto channel, auto tap) {
    return w.index(filter, channel, w.pixels() - 1 - tap);
  });
}

/// Within each group, the weights' first two axes change places.
Reordering swapping_channels(const Geometry& g) {
  Images swapped = g.w;
  swapped.count = g.large().channels;
  swapped.channels = g.small_group();
  return reordering(g.w, [swapped, each = g.w.channels](auto filter, auto channel, auto tap) {
    return swapped.index(filter / swapped.channels * each + channel, filter % swapped.channels,
                         tap);
  });
}

/// The large tensor as it would be without an output pad.
Images without_spare(const Geometry& g) {
  Images shorter = g.large();
  for (std::size_t i = 0; i < g.axes.size(); ++i) {
    shorter.sizes.at(i) -= std::min(g.axes.at(i).spare, shorter.sizes.at(i));
  }
  return shorter;
}

bool holds(const Images& images, const Triple& position) {
  return std::ranges::equal(position, images.sizes, std::less<>());
}

/// The mistake of a kernel that has one tensor, an input or its output, in another order.
Mistake reordered(std::string pattern, std::string explanation, const Images& images, bool written,
                  const Reordering& reorder) {
  Mistake mistake{std::move(pattern), std::move(explanation)};
  if (written) {
    mistake.put_in_order = reorder;
  } else {
    mistake.misread = [name = images.name, reorder](Arrays& inputs) { reorder(inputs.at(name)); };
  }
  return mistake;
}

Mistake in_wrong_layout(const std::vector<Images>& mistaken, const Images& written) {
  std::vector<std::string> names;
  for (const Images& images : mistaken) names.push_back(images.name);
  const bool last = written.channels_last;
  Mistake mistake{
      last ? "nchw-for-nhwc" : "nhwc-for-nchw",
      fmt::format("the kernel took {} for {}, but the layout is {}", fmt::join(names, " and "),
                  last ? "NCHW" : "NHWC", last ? "NHWC" : "NCHW")};
  if (std::ranges::count(names, written.name) > 0) mistake.put_in_order = other_layout(written);
  mistake.misread = [mistaken, output = written.name](Arrays& inputs) {
    for (const Images& images : mistaken) {
      // A kernel reads the residual where it writes the output.
      const auto found = inputs.find(images.name == output ? "residual" : images.name);
      if (found != inputs.end()) other_layout(images)(found->second);
    }
  };
  return mistake;
}

void add_wrong_layouts(const Geometry& g, const Images& written, std::vector<Mistake>& known) {
  std::vector<Images> tensors{g.x, g.w, g.y};
  std::erase_if(tensors, [](const Images& t) { return t.channels == 1 || t.pixels() == 1; });
  for (unsigned chosen = 1; chosen < 1U << tensors.size(); ++chosen) {
    std::vector<Images> mistaken;
    for (std::size_t i = 0; i < tensors.size(); ++i) {
      if ((chosen >> i & 1U) != 0) mistaken.push_back(tensors[i]);
    }
    known.push_back(in_wrong_layout(mistaken, written));
  }
}

void add_wrong_weights(const Geometry& g, const Images& written, std::vector<Mistake>& known) {
  const bool is_output = &written == &g.w;
  const Reordering flip = flipping(g.w);
  const Reordering swap = swapping_channels(g);
  const auto add = [&](std::string pattern, std::string explanation, const Reordering& reorder) {
    known.push_back(reordered(std::move(pattern), std::move(explanation), g.w, is_output, reorder));
  };
  const std::string swapped = g.w.name + " had its input and output channels the other way round";
  add("channels-swapped", swapped, swap);
  if (&written != &g.large()) {
    return add("weights-flipped", "the weights were flipped, as in a true convolution", flip);
  }
  add("weights-not-flipped",
      fmt::format("a forward loop over {} needs the taps in reverse order", g.small().name), flip);
  add("channels-swapped", swapped + ", and was not flipped either", [=](Array& weights) {
    flip(weights);
    swap(weights);
  });
}

Mistake output_pad_lost(const Geometry& g) {
  const Images shorter = without_spare(g);
  const auto source = [shorter, large = g.large()](auto image, auto channel, auto pixel) {
    const Triple at = large.position(pixel);
    return holds(shorter, at) ? shorter.index(image, channel, shorter.pixel(at))
                              : ~std::uint64_t{0};
  };
  return {.pattern = "output-pad-lost",
          .explanation = fmt::format("{} was written as if its shape were ({})", shorter.name,
                                     fmt::join(shorter.tensor().shape, ", ")),
          .put_in_order = reordering(g.large(), source),
          .roughly = true};  // What it lacks cannot be put in order.
}

/// Of an output that is the small tensor.
std::vector<Region> window_regions(const Geometry& g) {
  const Region border{"padded-border",
                      "only outputs whose window reaches into the padding are wrong",
                      [g](std::uint64_t index) {
                        const auto [z, y, x] = g.small().position_of_element(index);
                        return g.axes[0].reaches_padding(z) || g.axes[1].reaches_padding(y) ||
                               g.axes[2].reaches_padding(x);
                      },
                      "the interior"};
  const auto keeps_size = [](const Axis& axis) {
    return axis.small == axis.large && axis.stride == 1;
  };
  if (!std::ranges::all_of(g.axes, keeps_size) || g.axes[1].small == 1) return {border};
  const auto reach = [](const Axis& axis) {
    return WindowAxis{axis.small, axis.pad, (axis.kernel - 1) * axis.dilation - axis.pad};
  };
  const PixelOf pixel_of = [small = g.small()](std::uint64_t index) {
    const auto [z, y, x] = small.position_of_element(index);
    return std::array{y, x};
  };
  std::vector regions{side_borders(reach(g.axes[2]), pixel_of), border};
  std::ranges::move(missing_halos(reach(g.axes[1]), reach(g.axes[2]), pixel_of),
                    std::back_inserter(regions));
  return regions;
}

}  // namespace

std::vector<Mistake> Convolution::layout_mistakes() const {
  const Geometry& g = geometry_;
  const Images& output = written();
  std::vector<Mistake> known;
  add_wrong_layouts(g, output, known);
  add_wrong_weights(g, output, known);
  Images turned = output;
  std::swap(turned.sizes[1], turned.sizes[2]);
  const auto turn = [output, turned](auto image, auto channel, auto pixel) {
    const auto [z, y, x] = output.position(pixel);
    return turned.index(image, channel, turned.pixel({z, x, y}));
  };
  known.push_back(reordered("output-transposed", "the output's rows and columns changed places",
                            output, true, reordering(output, turn)));
  if (&output == &g.large() && without_spare(g).sizes != output.sizes) {
    known.push_back(output_pad_lost(g));
  }
  std::ranges::move(geometry_mistakes(given_, g, output), std::back_inserter(known));
  if (&output != &g.w || g.small().count == 1) return known;
  for (const std::uint64_t kept : {std::uint64_t{0}, g.small().count - 1}) {
    const auto keep = [kept, pixels = g.small().pixels()](auto /*line*/, auto k) {
      return k / pixels == kept;
    };
    known.push_back({"batch-not-summed", fmt::format("dw is that of image {} alone", kept),
                     [this, keep](Arrays& inputs) { zero_terms(inputs, formula().left, keep); }});
  }
  return known;
}

std::vector<Region> Convolution::regions() const {
  const Geometry& g = geometry_;
  if (&written() == &g.small()) return window_regions(g);
  if (&written() == &g.w) return {};
  return {{"output-pad-lost",
           g.transposed ? "only what output_pad adds to the output is wrong"
                        : "only the end of dx is wrong, which the stride does not divide",
           [large = g.large(), shorter = without_spare(g)](std::uint64_t index) {
             return !holds(shorter, large.position_of_element(index));
           }}};
}

Array Convolution::load(const Tensor& tensor, const std::string& path) const {
  try {
    return Contraction::load(tensor, path);
  } catch (const InputError& error) {
    const Geometry& g = geometry_;
    const Shape shape = npy_shape(path);
    const auto explain_if = [&](const Images& images, std::string_view cause) {
      if (images.name != tensor.name || shape == tensor.shape || images.tensor().shape != shape) {
        return;
      }
      throw InputError(fmt::format("{}. The file has the shape {}", error.what(), cause));
    };
    for (const Images& images : {g.x, g.w, g.y}) {
      explain_if(in_other_layout(images),
                 images.channels_last ? "of --layout nchw" : "of --layout nhwc");
    }
    if (g.transposed) explain_if(without_spare(g), "that it would have without output_pad");
    throw;
  }
}

}  // namespace onegpu::app
