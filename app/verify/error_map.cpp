#include "verify/error_map.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "onegpu/detail/rounding.hpp"

namespace onegpu::app {
namespace {

constexpr std::uint64_t smallest_side = 512;
constexpr std::uint64_t largest_side = 2048;

/// The colour between panels, then one for each Mark.
constexpr std::array<std::uint8_t, 12> palette{60,  70,  90,  190, 190, 190,
                                               255, 255, 255, 220, 30,  30};

/// Maps positions along one axis of the grid to pixels.
struct Scale {
  explicit Scale(std::uint64_t length, std::uint64_t zoom)
      : zoom(zoom),
        shrink(divide_up(length, largest_side)),
        pixels(divide_up(length, shrink) * zoom) {}
  [[nodiscard]] std::uint64_t first_pixel(std::uint64_t position) const {
    return position / shrink * zoom;
  }

  std::uint64_t zoom, shrink, pixels;
};

std::string encode_png(const std::vector<std::uint8_t>& pixels, std::uint64_t width) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(width),
                  .height = static_cast<png_uint_32>(pixels.size() / width),
                  .format = PNG_FORMAT_RGB_COLORMAP,
                  .colormap_entries = palette.size() / 3};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string content(size, '\0');
  if (png_image_write_to_memory(&image, content.data(), &size, 0, pixels.data(), 0,
                                palette.data()) == 0) {
    throw std::runtime_error(std::string("cannot draw the error map: ") + image.message);
  }
  content.resize(size);
  return content;
}

}  // namespace

std::string draw_error_map(const Marks& marks) {
  const std::uint64_t columns = marks.shape.back();
  const std::uint64_t rows = marks.shape.size() > 1 ? marks.shape[marks.shape.size() - 2] : 1;
  const std::uint64_t panels = marks.elements.size() / (rows * columns);
  const double square =
      std::sqrt(static_cast<double>(panels * (rows + 1)) / static_cast<double>(columns + 1));
  const auto across =
      std::clamp<std::uint64_t>(static_cast<std::uint64_t>(std::ceil(square)), 1, panels);
  const std::uint64_t width = across * (columns + 1) - 1;
  const std::uint64_t height = divide_up(panels, across) * (rows + 1) - 1;
  const std::uint64_t zoom = std::max<std::uint64_t>(1, smallest_side / std::max(width, height));
  const Scale x(width, zoom);
  const Scale y(height, zoom);

  std::vector<std::uint8_t> pixels(x.pixels * y.pixels);
  for (std::uint64_t i = 0; i < marks.elements.size(); ++i) {
    const std::uint64_t panel = i / (rows * columns);
    const std::uint64_t left = x.first_pixel(panel % across * (columns + 1) + i % columns);
    const std::uint64_t top = y.first_pixel(panel / across * (rows + 1) + i / columns % rows);
    const auto colour = static_cast<std::uint8_t>(1 + static_cast<int>(marks.elements[i]));
    for (std::uint64_t dot = 0; dot < zoom * zoom; ++dot) {
      std::uint8_t& pixel = pixels[(top + dot / zoom) * x.pixels + left + dot % zoom];
      pixel = std::max(pixel, colour);
    }
  }
  return encode_png(pixels, x.pixels);
}

}  // namespace onegpu::app
