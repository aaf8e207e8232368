// A 1x1 convolution as a batched GEMM: each image is a matrix of channels by pixels already.
#include <algorithm>

#include "families/as_gemm.hpp"
#include "families/families.hpp"
#include "planning/windows.hpp"

namespace onegpu::planning {
namespace {

class Pointwise : public AsGemm {
 public:
  using AsGemm::AsGemm;

  [[nodiscard]] std::string shape_obstacle(const Tile& /*tile*/,
                                           const Product& product) const override {
    const bool fits = makes_whole_planes(product) && is_matrix(product.a) && product.batch == 1 &&
                      std::ranges::all_of(axes_of(*product.windows), &WindowAxis::is_pointwise);
    return fits ? "" : "needs a 1x1 kernel over NCHW with stride 1, one group and no padding";
  }

  void add_passes(Draft& draft, const Tile& tile, const Product& product) const override {
    const std::uint64_t pixels = windows_of(*product.windows);
    Product batched = product;
    batched.windows.reset();
    batched.batch = images_of(product);
    batched.b = stored({.address = product.b.address,
                        .type = product.b.type,
                        .layout = ALONG_ROWS,
                        .rows = pixels,
                        .k = product.k(),
                        .matrices = batched.batch,
                        .ld = pixels,
                        .stride = batched.batch > 1 ? product.k() * pixels : 0});
    batched.c.images.reset();
    batched.c.ld = pixels;
    batched.c.stride = product.m() * pixels;
    gemm().add_passes(draft, tile, batched);
  }
};

}  // namespace

const Family& conv_pointwise_plain() {
  static const Pointwise family("pointwise-plain",
                                "1x1 as a batched GEMM in ordinary f32 arithmetic", gemm_plain(),
                                {
                                    {16, 64, 16, 4, 4, OVERLAPPED},
                                });
  return family;
}

const Family& conv_pointwise_matrix() {
  static const Pointwise family("pointwise-matrix", "1x1 as a batched GEMM on cooperative matrices",
                                gemm_matrix(),
                                {
                                    {64, 64, 32, 32, 32, SIMPLE},
                                });
  return family;
}

}  // namespace onegpu::planning
