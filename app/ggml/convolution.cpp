// A convolution as CONV_2D, CONV_2D_DW, CONV_3D or CONV_TRANSPOSE_2D.
#include <algorithm>
#include <array>

#include "ggml/call.hpp"
#include "ggml/epilogue.hpp"
#include "onegpu/error.hpp"

namespace onegpu::app::ggml {
namespace {

struct Axis {
  int size, kernel, stride, dilation, pad;
};

Axis axis_of(const Job& job, const std::string& size, const std::string& before,
             const std::string& after) {
  if (job.size(before) != job.size(after)) throw Unsupported("ggml pads both sides alike");
  const auto field = [&](const std::string& name) { return static_cast<int>(job.size(name)); };
  const std::string letter = size.substr(0, 1);
  return {field(size), field("kernel_" + letter), field("stride_" + letter),
          field("dilation_" + letter), field(before)};
}

/// Each way returns the sums, with the axes of y. A depth is folded into the height.
class Sums {
 public:
  explicit Sums(Call& call)
      : call_(call),
        job_(call.job()),
        across_(axis_of(job_, "width", "pad_left", "pad_right")),
        down_(axis_of(job_, "height", "pad_top", "pad_bottom")),
        batch_(static_cast<int>(job_.size("batch"))),
        in_(static_cast<int>(job_.size("in_channels"))),
        out_(static_cast<int>(job_.size("out_channels"))) {}

  ggml_tensor* plain() {
    return ggml_conv_2d_direct(call_.context(), weights(in_, out_), images(1), across_.stride,
                               down_.stride, across_.pad, down_.pad, across_.dilation,
                               down_.dilation);
  }

  ggml_tensor* depthwise() {
    if (job_.size("groups") != in_ || in_ != out_) {
      throw Unsupported("ggml has groups only of one channel each");
    }
    const auto sums = [&](ggml_tensor* w, ggml_tensor* x) {
      return ggml_conv_2d_dw_direct(call_.context(), w, x, across_.stride, down_.stride,
                                    across_.pad, down_.pad, across_.dilation, down_.dilation);
    };
    if (job_.word("layout") == "nchw") return sums(weights(1, out_), images(1));
    ggml_context* context = call_.context();
    ggml_tensor* x = call_.input("x", GGML_TYPE_F32, {in_, across_.size, down_.size, batch_});
    ggml_tensor* y = sums(ggml_permute(context, weights_by_tap(), 3, 2, 0, 1),
                          ggml_permute(context, x, 2, 0, 1, 3));
    return ggml_permute(context, y, 1, 2, 0, 3);
  }

  ggml_tensor* transposed() {
    const auto is_plain = [](const Axis& axis) { return axis.pad == 0 && axis.dilation == 1; };
    const bool has_one_stride = across_.stride == down_.stride || down_.size == 1;
    if (!is_plain(across_) || !is_plain(down_) || !has_one_stride ||
        job_.size("output_pad_h") + job_.size("output_pad_w") > 0) {
      throw Unsupported("ggml's transposed convolution has one stride, and no pad or dilation");
    }
    return ggml_conv_transpose_2d_p0(call_.context(), weights(out_, in_), images(1),
                                     across_.stride);
  }

  ggml_tensor* in_3d() {
    const Axis deep = axis_of(job_, "depth", "pad_front", "pad_back");
    ggml_tensor* sums = ggml_conv_3d_direct(
        call_.context(), weights(deep.kernel, in_ * out_), images(deep.size), across_.stride,
        down_.stride, deep.stride, across_.pad, down_.pad, deep.pad, across_.dilation,
        down_.dilation, deep.dilation, in_, batch_, out_);
    return ggml_reshape_4d(call_.context(), sums, sums->ne[0], sums->ne[1] * sums->ne[2], out_,
                           batch_);
  }

 private:
  ggml_tensor* weights(int third, int fourth) {
    const ggml_type type = call_.form() == Form::as_given ? job_.type("dtype_w") : GGML_TYPE_F32;
    return call_.input("w", type, {across_.kernel, down_.kernel, third, fourth});
  }

  /// With channels last, ggml wants that order of depthwise weights too, and in f32.
  ggml_tensor* weights_by_tap() {
    const std::size_t channels = in_;
    const std::size_t taps = across_.kernel * down_.kernel;
    return call_.input(
        "w", GGML_TYPE_F32, {in_, 1, across_.kernel, down_.kernel}, [=, job = &job_] {
          const Bytes given = job->read_input("w", GGML_TYPE_F32);
          Bytes by_tap(given.size());
          for (std::size_t i = 0; i < channels * taps; ++i) {
            std::copy_n(&given.at(4 * i), 4, &by_tap.at(4 * (i % taps * channels + i / taps)));
          }
          return by_tap;
        });
  }

  /// ggml's images are f32, and it has only four axes.
  ggml_tensor* images(int depth) {
    const bool is_3d = job_.size("depth") > 0;
    return call_.input(
        "x", GGML_TYPE_F32,
        {across_.size, down_.size, is_3d ? depth : in_, is_3d ? in_ * batch_ : batch_});
  }

  Call& call_;
  const Job& job_;
  Axis across_, down_;
  int batch_, in_, out_;
};

ggml_tensor* add_sums(Call& call) {
  const Job& job = call.job();
  if (job.word("direction") != "forward") throw Unsupported("ggml has no convolution's gradient");
  const bool is_3d = job.size("depth") > 0;
  const bool grouped = job.size("groups") > 1;
  const bool transposed = job.flag("transposed");
  if (std::ranges::count(std::array{is_3d, grouped, transposed}, true) > 1) {
    throw Unsupported("ggml's convolution is only one of 3-D, grouped and transposed");
  }
  if (job.word("layout") != "nchw" && !grouped) {
    throw Unsupported("ggml has nhwc only for depthwise convolutions");
  }
  Sums sums(call);
  if (is_3d) return sums.in_3d();
  if (grouped) return sums.depthwise();
  return transposed ? sums.transposed() : sums.plain();
}

}  // namespace

ggml_tensor* add_convolution(Call& call) {
  ggml_tensor* result = add_sums(call);
  const Sizes sizes(result->ne, result->ne + GGML_MAX_DIMS);
  if (call.job().has_input("bias")) {
    const Sizes channels =
        call.job().word("layout") == "nchw" ? Sizes{1, 1, sizes[2]} : Sizes{sizes[0]};
    result = ggml_add(call.context(), result, call.input("bias", GGML_TYPE_F32, channels));
  }
  if (call.job().has_input("residual")) {
    result = ggml_add(call.context(), result, call.input("residual", GGML_TYPE_F32, sizes));
  }
  return stored_as(call, activated(call, result), "dtype_y");
}

}  // namespace onegpu::app::ggml
