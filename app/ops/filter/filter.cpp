// Image filters, as the verifier sees them.
#include "onegpu/filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "arrays/rewrite.hpp"
#include "onegpu/detail/parallel.hpp"
#include "ops/filter/mistakes.hpp"
#include "ops/filter/png.hpp"
#include "ops/filter/stencil.hpp"
#include "ops/random.hpp"
#include "ops/shader_parameters.hpp"
#include "ops/simpler.hpp"
#include "ops/window_regions.hpp"

namespace onegpu::app {
namespace {

/// Custom weights where no file gives any. They add up to 1 and about keep the contrast of noise,
/// so the result uses the whole range of a byte, and leaves it here and there.
std::vector<float> generated_weights(std::uint64_t count) {
  const std::uint64_t key = random_key(count, "weights");
  std::vector<double> draws(count);
  for (std::uint64_t i = 0; i < count; ++i) {
    draws[i] = static_cast<double>(random_bits(key, i) >> 40) * 0x1p-24;
  }
  const auto n = static_cast<double>(count);
  const double mean = std::accumulate(draws.begin(), draws.end(), 0.0) / n;
  std::vector<float> weights;
  weights.reserve(count);
  for (const double draw : draws) {
    weights.push_back(static_cast<float>(1 / n + 3 * (draw - mean) / std::sqrt(n)));
  }
  return weights;
}

void assign(Array& array, const std::vector<float>& values) {
  for (std::uint64_t i = 0; i < array.size(); ++i) array.set(i, values[i]);
}

class Filter final : public Operation {
 public:
  explicit Filter(const FilterProblem& given)
      : given_(given), p_(resolve(given)), channels_(p_.pixel == Pixel::rgba8 ? 4 : 1) {}

  [[nodiscard]] Problem problem() const override { return given_; }

  [[nodiscard]] std::vector<Tensor> inputs() const override {
    const Shape shape = custom() ? Shape{p_.kernel_h, p_.kernel_w} : Shape{2 * p_.radius + 1};
    const std::uint64_t taps = element_count(shape) + p_.kernel_w + 1;
    std::vector<Tensor> tensors{
        picture("image"),
        {"weights", DType::f32, shape, Layout::dense(element_count(shape), 0)},
        {.name = "taps", .shape = {taps}, .layout = Layout::dense(taps, 0), .saved = false}};
    if (p_.border == Border::skip) tensors.push_back(output());
    return tensors;
  }

  [[nodiscard]] Tensor output() const override { return picture("result"); }
  [[nodiscard]] Extent extent() const override { return {1, p_.height, p_.width * channels_}; }
  [[nodiscard]] double bytes() const override { return 2 * output().bytes(); }

  /// A box or a Gaussian counts as its two passes, whichever variant runs it.
  [[nodiscard]] double flops() const override {
    return 2 * multiply_adds() * static_cast<double>(extent().size());
  }

  [[nodiscard]] Problem library_problem() const override { return with_weights(); }

  [[nodiscard]] std::unique_ptr<Reference> reference(const Arrays& inputs) const override {
    return stencil_reference(stencil(), inputs);
  }

  /// Its loops are plainer than a product's, and run twice: for the value and for the bound.
  [[nodiscard]] double reference_cost() const override { return 8 * multiply_adds(); }

  [[nodiscard]] std::vector<PassRun> extra_passes(Mode mode) const override {
    if (channels_ > 1) return {Pass::integers};
    if (mode == Mode::deterministic) return {Pass::integers, Pass::range};
    return {Pass::integers, Pass::probe, Pass::range};
  }

  [[nodiscard]] std::unique_ptr<Operation> plain() const override { return make_operation(given_); }

  void shape_data(PassRun run, Arrays& inputs) const override {
    const Stencil right = stencil();
    assign(inputs.at("weights"), right.weights());
    assign(inputs.at("taps"), shader_taps(right));
    Array& image = inputs.at("image");
    if (run.pass == Pass::integers && channels_ > 1) draw_speckled_squares(image);
    if (run.pass == Pass::probe) keep_impulses(image);
    if (run.pass == Pass::range) {
      rewrite(image, [](std::uint64_t /*i*/, float sign) { return sign * 0x1p30F; });
    }
  }

  [[nodiscard]] std::vector<Mistake> mistakes() const override {
    return filter_mistakes(p_, stencil());
  }

  [[nodiscard]] std::vector<Mistake> guessed_mistakes(
      const Arrays& inputs, const Block& block, std::span<const double> shortfalls) const override {
    return centre_only_mistakes(p_, stencil(), inputs, block, shortfalls);
  }

  /// Their indices count pixels.
  [[nodiscard]] std::vector<Region> regions() const override {
    const WindowAxis x{p_.width, p_.kernel_w / 2, p_.kernel_w / 2};
    const WindowAxis y{p_.height, p_.kernel_h / 2, p_.kernel_h / 2};
    const PixelOf pixel_of = [x](std::uint64_t i) { return std::array{i / x.size, i % x.size}; };
    const Region border{
        "border",
        p_.border == Border::skip
            ? "only the border is wrong: it was written, and the border 'skip' leaves it as it was"
            : "only the pixels with taps beyond the image are wrong",
        [x, y](std::uint64_t i) { return x.leaves(i % x.size) || y.leaves(i / x.size); },
        "the interior"};
    if (p_.border == Border::skip) return {border};
    std::vector regions{side_borders(x, pixel_of), border};
    std::ranges::move(missing_halos(y, x, pixel_of), std::back_inserter(regions));
    return regions;
  }

  [[nodiscard]] std::vector<Problem> simpler_problems() const override {
    using P = FilterProblem;
    Simpler simpler(given_);
    simpler.reset(&P::pitch, &P::keep_alpha, &P::set_alpha, &P::border, &P::sigma, &P::kernel_h,
                  &P::kernel_w);
    if (given_.radius > 0) simpler.reduce({&P::radius});
    simpler.reduce({&P::height, &P::width});
    return simpler.problems();
  }

  [[nodiscard]] Extent shader_grid() const override { return {1, p_.height, p_.width}; }

  [[nodiscard]] std::vector<std::string> shader_bindings() const override {
    return {"image", "result", "taps"};
  }

  [[nodiscard]] std::vector<std::uint32_t> shader_parameters() const override {
    return parameter_words(p_.width, p_.height, p_.pitch, p_.kernel_w, p_.kernel_h, p_.kind,
                           p_.border, p_.keep_alpha, p_.sigma, p_.set_alpha.has_value(),
                           p_.set_alpha.value_or(0));
  }

  [[nodiscard]] Array load(const Tensor& tensor, const std::string& path) const override {
    if (!is_png(path)) return Operation::load(tensor, path);
    if (tensor.name != "image" && tensor.element != DType::u8) {
      throw InputError(
          fmt::format("{} cannot hold the floats of '{}': give a .npy file", path, tensor.name));
    }
    return read_png(path, tensor);
  }

  [[nodiscard]] std::string serialize(const Array& array, const std::string& path) const override {
    return is_png(path) ? to_png(array) : Operation::serialize(array, path);
  }

 private:
  [[nodiscard]] bool custom() const { return p_.kind == FilterKind::custom; }

  [[nodiscard]] double multiply_adds() const {
    const bool one_pass = custom() || p_.axis != FilterAxis::both;
    return static_cast<double>(one_pass ? p_.kernel_h * p_.kernel_w : p_.kernel_h + p_.kernel_w);
  }

  [[nodiscard]] FilterProblem with_weights() const {
    FilterProblem p = p_;
    if (custom() && p.weights.empty()) p.weights = generated_weights(p.kernel_h * p.kernel_w);
    return p;
  }

  [[nodiscard]] Stencil stencil() const { return stencil_of(with_weights()); }

  [[nodiscard]] Tensor picture(std::string name) const {
    const std::uint64_t row_stride = p_.pitch / pixel_bytes * channels_;
    Tensor tensor{.name = std::move(name),
                  .element = channels_ > 1 ? DType::u8 : DType::f32,
                  .shape = {p_.height, p_.width},
                  .layout = {extent(), 0, row_stride, 0},
                  .channels = channels_};
    if (channels_ > 1) tensor.shape.push_back(channels_);
    return tensor;
  }

  /// A wide filter turns noise into flat grey, on which little shows. So each channel becomes
  /// squares as large as the kernel that are mostly 0 or mostly 255.
  void draw_speckled_squares(Array& image) const {
    const std::uint64_t side = 2 * p_.radius + 1;
    const std::uint64_t key = random_key(side, "squares");
    parallel_for(p_.height, [&](std::uint64_t y, unsigned /*worker*/) {
      for (std::uint64_t x = 0; x < p_.width; ++x) {
        const std::uint64_t shades = random_bits(key, y / side * p_.width + x / side);
        for (std::uint64_t channel = 0; channel < channels_; ++channel) {
          const std::uint64_t i = (y * p_.width + x) * channels_ + channel;
          const bool speck = image.bits(i) < 64;
          image.set_bits(i, speck == ((shades >> channel) % 2 == 1) ? 0 : 255);
        }
      }
    });
  }

  /// Leaves single pixels, a kernel's size apart, so that each weight shows alone.
  void keep_impulses(Array& image) const {
    const auto kept = [](std::uint64_t position, std::uint64_t size, std::uint64_t taps) {
      return position % taps == size / 2 % taps;
    };
    parallel_for(p_.height, [&](std::uint64_t y, unsigned /*worker*/) {
      const bool row = kept(y, p_.height, p_.kernel_h);
      for (std::uint64_t x = 0; x < p_.width; ++x) {
        if (!row || !kept(x, p_.width, p_.kernel_w)) image.set_bits(y * p_.width + x, 0);
      }
    });
  }

  FilterProblem given_, p_;
  std::uint64_t channels_;
};

}  // namespace

std::unique_ptr<Operation> make_operation(const FilterProblem& problem) {
  return std::make_unique<Filter>(problem);
}

}  // namespace onegpu::app
