#include "ops/filter/png.hpp"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <csetjmp>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <vector>

#include "model/case.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

constexpr float white = 65535;

/// libpng's state for one file. Its simplified interface is no use here, as it applies gamma.
class Codec {
 public:
  explicit Codec(bool writing)
      : writing_(writing),
        png_((writing ? png_create_write_struct : png_create_read_struct)(
            PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() {
    if (writing_) {
      png_destroy_write_struct(&png_, &info_);
    } else {
      png_destroy_read_struct(&png_, &info_, nullptr);
    }
  }

  /// An error jumps out of `steps`, which must therefore own nothing. Throws InputError.
  template <typename Steps>
  void run(Steps steps) {
    // NOLINTNEXTLINE(*-err52-cpp,*-avoid-setjmp-longjmp): it is how libpng reports errors
    if (setjmp(png_jmpbuf(png_)) != 0) throw InputError(error_);
    steps(png_, info_);
  }

 private:
  static void on_error(png_structp png, png_const_charp message) {
    static_cast<Codec*>(png_get_error_ptr(png))->error_ = message;
    png_longjmp(png, 1);
  }

  bool writing_;
  std::string error_;
  png_structp png_;
  png_infop info_;
};

/// It has read the header when it is made.
class Reader {
 public:
  explicit Reader(const std::string& path) : file_(path, std::ios::binary) {
    if (!file_) throw InputError(std::generic_category().message(errno));
    codec_.run([&](png_structp png, png_infop info) {
      png_set_read_fn(png, &file_, read_bytes);
      png_read_info(png, info);
      size_ = {png_get_image_height(png, info), png_get_image_width(png, info)};
      grey_ = (png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR) == 0;
    });
    // Deflate packs at most 1032 bytes into one, and a pixel takes at least a bit.
    std::error_code no_size;
    if (element_count(size_) / 8 / 1032 > std::filesystem::file_size(path, no_size)) {
      throw InputError(fmt::format("it is too short for {}x{} pixels", size_[1], size_[0]));
    }
  }

  [[nodiscard]] const Shape& size() const { return size_; }

  Array rgba() {
    Array image(DType::u8, {size_[0], size_[1], 4});
    read_into(image, [](png_structp png) {
      png_set_scale_16(png);
      png_set_gray_to_rgb(png);
      png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    });
    return image;
  }

  Array grey() {
    if (!grey_) throw InputError("it is in colour, but pixel r32f has one channel");
    Array samples(DType::u8, {size_[0], size_[1], 2});
    read_into(samples, [](png_structp png) {
      png_set_expand_16(png);
      png_set_strip_alpha(png);
    });
    Array image(DType::f32, size_);
    for (std::uint64_t i = 0; i < image.size(); ++i) {
      image.set(i, static_cast<float>(samples.bits(2 * i) << 8 | samples.bits(2 * i + 1)) / white);
    }
    return image;
  }

 private:
  static void read_bytes(png_structp png, png_bytep data, std::size_t count) {
    auto& file = *static_cast<std::ifstream*>(png_get_io_ptr(png));
    // NOLINTNEXTLINE(*-reinterpret-cast): streams read chars
    if (!file.read(reinterpret_cast<char*>(data), static_cast<std::streamsize>(count))) {
      png_error(png, "it is cut short");
    }
  }

  void read_into(Array& samples, void (*convert)(png_structp)) {
    const std::uint64_t row_bytes = samples.size() / size_[0];
    codec_.run([&](png_structp png, png_infop info) {
      png_set_expand(png);
      convert(png);
      const int passes = png_set_interlace_handling(png);
      png_read_update_info(png, info);
      if (png_get_rowbytes(png, info) != row_bytes)
        png_error(png, "its pixels cannot be converted");
      for (std::uint64_t i = 0; i < passes * size_[0]; ++i) {
        void* row = &samples.bytes()[i % size_[0] * row_bytes];
        png_read_row(png, static_cast<png_bytep>(row), nullptr);
      }
      png_read_end(png, nullptr);
    });
  }

  std::ifstream file_;
  Codec codec_{false};
  Shape size_;
  bool grey_ = false;
};

template <typename Read>
auto reading(const std::string& path, Read read) {
  try {
    Reader reader(path);
    return read(reader);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}", path, error.what()));
  }
}

/// Samples of 16 bits are big-endian.
std::string encode_png(const Array& samples, int depth, int colour_type) {
  const Shape& shape = samples.shape();
  std::string content;
  const auto append = [](png_structp png, png_bytep data, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(data, data + count);
  };
  Codec(true).run([&](png_structp png, png_infop info) {
    png_set_write_fn(png, &content, append, [](png_structp) {});
    png_set_IHDR(png, info, shape[1], shape[0], depth, colour_type, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (std::uint64_t i = 0; i < shape[0]; ++i) {
      const void* row = &samples.bytes()[i * shape[1] * shape[2]];
      png_write_row(png, static_cast<png_const_bytep>(row));
    }
    png_write_end(png, nullptr);
  });
  return content;
}

}  // namespace

bool is_png(const std::string& path) { return lower_case(path).ends_with(".png"); }

Shape png_size(const std::string& path) {
  return reading(path, [](const Reader& reader) { return reader.size(); });
}

Array read_png(const std::string& path, const Tensor& tensor) {
  return reading(path, [&](Reader& reader) {
    const Shape& size = reader.size();
    if (size[0] != tensor.shape[0] || size[1] != tensor.shape[1]) {
      throw InputError(fmt::format("it has {}x{} pixels, but width and height are {}x{}", size[1],
                                   size[0], tensor.shape[1], tensor.shape[0]));
    }
    return tensor.element == DType::u8 ? reader.rgba() : reader.grey();
  });
}

std::string to_png(const Array& image) {
  if (image.element() == DType::u8) return encode_png(image, 8, PNG_COLOR_TYPE_RGBA);
  Array samples(DType::u8, {image.shape()[0], image.shape()[1], 2});
  for (std::uint64_t i = 0; i < image.size(); ++i) {
    const float value = image.get(i);
    const auto level = value > 0 ? std::lround(std::min(value, 1.0F) * white) : 0;
    samples.set_bits(2 * i, static_cast<std::uint32_t>(level) >> 8);
    samples.set_bits(2 * i + 1, static_cast<std::uint32_t>(level));
  }
  return encode_png(samples, 16, PNG_COLOR_TYPE_GRAY);
}

}  // namespace onegpu::app
