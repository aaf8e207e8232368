#include "ops/conv/geometry_mistakes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "ops/conv/convolution.hpp"

namespace onegpu::app {
namespace {

/// Some of the spatial axes, and how a message ends that is about those.
struct Axes {
  std::size_t first, last;
  std::string_view where;
};

constexpr std::array<Axes, 4> choices_of_axes{{{0, 2, ""},
                                               {2, 2, " along the width"},
                                               {1, 1, " along the height"},
                                               {0, 0, " along the depth"}}};

/// Those of the operation's mistakes that are in what it computes. They keep it alive.
std::vector<Mistake> computing_mistakes(const std::shared_ptr<const Operation>& operation,
                                        std::vector<Mistake> mistakes) {
  std::erase_if(mistakes, [](const Mistake& mistake) { return !mistake.computed; });
  for (Mistake& mistake : mistakes) {
    mistake.computed = [operation, computed = mistake.computed](const Arrays& inputs) {
      return computed(inputs);
    };
    if (!mistake.further) continue;
    mistake.further = [operation, further = mistake.further] {
      return computing_mistakes(operation, further());
    };
  }
  return mistakes;
}

class Catalogue {
 public:
  Catalogue(const ConvProblem& problem, const Geometry& geometry, const Images& written)
      : problem_(problem), g_(geometry), written_(written) {
    add_those_of("stride", &Axis::stride, 1);
    add_those_of("dilation", &Axis::dilation, 1);
    add_those_of("pad", &Axis::pad, 0);
    add_shifted_windows();
    if (&written == &g_.w) return;
    add_lost_taps();
    add_those_of_groups();
    if (written.count == 1) return;
    add_misread("batch-ignored", "only batch 0 is right: every batch was made from the first image",
                read(), [](auto /*image*/, auto channel) {
                  return std::pair{std::uint64_t{0}, channel};
                });
  }

  std::vector<Mistake> all;

 private:
  /// The tensor of images that is not written.
  [[nodiscard]] const Images& read() const { return &written_ == &g_.x ? g_.y : g_.x; }

  /// Unless it is the right geometry, or one that is there already.
  void add(std::string pattern, std::string explanation, const Geometry& mistaken) {
    if (mistaken.axes == g_.axes || std::ranges::count(listed_, mistaken.axes) > 0) return;
    listed_.push_back(mistaken.axes);
    const std::shared_ptr<const Operation> other = make_convolution(problem_, mistaken);
    all.push_back({.pattern = std::move(pattern),
                   .explanation = std::move(explanation),
                   .computed = [other](const Arrays& inputs) { return other->reference(inputs); },
                   .further = [other] { return computing_mistakes(other, other->mistakes()); }});
  }

  void add_those_of(const std::string& field, std::uint64_t Axis::*member, std::uint64_t neutral) {
    for (const auto& [first, last, where] : choices_of_axes) {
      Geometry ignoring = g_;
      for (std::size_t i = first; i <= last; ++i) ignoring.axes.at(i).*member = neutral;
      add(field + "-ignored", fmt::format("the {} was taken for {}{}", field, neutral, where),
          ignoring);
    }
    Geometry swapping = g_;
    std::swap(swapping.axes[1].*member, swapping.axes[2].*member);
    add(field + "-swapped", fmt::format("the height's {} and the width's changed places", field),
        swapping);
  }

  /// Without a stride, a shifted window is a shifted output, which any operation can have.
  void add_shifted_windows() {
    if (std::ranges::all_of(g_.axes, [](const Axis& axis) { return axis.stride == 1; })) return;
    for (const int shift : {1, -1, 2, -2, 3, -3}) {
      for (const auto& [first, last, where] : choices_of_axes) {
        Geometry shifted = g_;
        bool has_phases = true;  // Those of a negative pad are not defined.
        for (std::size_t i = first; i <= last; ++i) {
          Axis& axis = shifted.axes.at(i);
          if (axis.large > 1) axis.pad -= shift;
          has_phases = has_phases && static_cast<std::int64_t>(axis.pad) >= 0;
        }
        if (!has_phases && &written_ == &g_.large()) continue;
        add("window-shifted",
            fmt::format("each window lies {} too {} in {}{}", std::abs(shift),
                        shift > 0 ? "late" : "early", g_.large().name, where),
            shifted);
      }
    }
  }

  void add_lost_taps() {
    for (const Axes& axes : std::span(choices_of_axes).subspan(1)) {
      const std::uint64_t kernel = g_.axes.at(axes.first).kernel;
      for (const bool at_end : {true, false}) {
        if (kernel == 1) break;
        const auto drop = [w = g_.w, axis = axes.first,
                           lost = at_end ? kernel - 1 : 0](Arrays& inputs) {
          Array& weights = inputs.at(w.name);
          for (std::uint64_t i = 0; i < weights.size(); ++i) {
            if (w.position_of_element(i).at(axis) == lost) weights.set_bits(i, 0);
          }
        };
        all.push_back(
            {"taps-dropped",
             fmt::format("the {} tap{} is missing", at_end ? "last" : "first", axes.where), drop});
      }
    }
  }

  /// Gives each channel of each image the data of the image and the channel that `source` names.
  template <typename Source>
  static void take_from(Array& array, const Images& images, Source source) {
    const Array stored = array.clone();
    for (std::uint64_t plane = 0; plane < images.count * images.channels; ++plane) {
      const std::uint64_t image = plane / images.channels;
      const std::uint64_t channel = plane % images.channels;
      const auto [from_image, from_channel] = source(image, channel);
      for (std::uint64_t pixel = 0; pixel < images.pixels(); ++pixel) {
        array.set_bits(images.index(image, channel, pixel),
                       stored.bits(images.index(from_image, from_channel, pixel)));
      }
    }
  }

  template <typename Source>
  void add_misread(std::string pattern, std::string explanation, const Images& images,
                   Source source) {
    all.push_back({std::move(pattern), std::move(explanation), [images, source](Arrays& inputs) {
                     take_from(inputs.at(images.name), images, source);
                   }});
  }

  void add_those_of_groups() {
    if (g_.groups == 1) return;
    add_misread("groups-ignored", "every filter read the channels of the first group", read(),
                [each = read().channels / g_.groups](auto image, auto channel) {
                  return std::pair{image, channel % each};
                });
    const std::uint64_t each = g_.small_group();
    if (&written_ != &g_.small() || each == 1) return;
    // Once each filter is moved into the group that it read, the kernel was right.
    const auto filter_at = [each, groups = g_.groups](std::uint64_t place) {
      return place % each * groups + place / each;
    };
    const auto move_channels = [out = written_, filter_at](Array& array) {
      take_from(array, out, [&](auto image, auto place) {
        return std::pair{image, filter_at(place)};
      });
    };
    const auto move_filters = [w = g_.w, filter_at, move_channels](Arrays& inputs) {
      const auto by_filter = [&](auto place, auto channel) {
        return std::pair{filter_at(place), channel};
      };
      take_from(inputs.at(w.name), w, by_filter);
      if (inputs.contains("residual")) move_channels(inputs.at("residual"));
      if (!inputs.contains("bias")) return;
      take_from(inputs.at("bias"), {.count = w.count, .channels = 1, .sizes = {1, 1, 1}},
                by_filter);
    };
    all.push_back(
        {"wrong-group",
         fmt::format("filter f read the channels of group f % {}, and not of group f / {}",
                     g_.groups, each),
         move_filters, move_channels});
  }

  const ConvProblem& problem_;
  const Geometry& g_;
  const Images& written_;
  std::vector<std::array<Axis, 3>> listed_;
};

}  // namespace

std::vector<Mistake> geometry_mistakes(const ConvProblem& problem, const Geometry& geometry,
                                       const Images& written) {
  return Catalogue(problem, geometry, written).all;
}

}  // namespace onegpu::app
