// The filter kernels through the library's interface, against OpenCV and against known answers.
#include <opencv2/imgproc.hpp>

#include "support/device_test.hpp"

namespace onegpu::app::test {
namespace {

constexpr std::array borders{Border::clamp, Border::zero, Border::reflect, Border::wrap};
constexpr std::uint8_t unwritten = 99;  ///< Each byte of a result, before the call.

cv::Mat noise(Pixel pixel, int width, int height) {
  cv::Mat image(height, width, pixel == Pixel::rgba8 ? CV_8UC4 : CV_32FC1);
  cv::RNG(1).fill(image, cv::RNG::UNIFORM, 0, 256);
  return image;
}

cv::Mat weights_of(const FilterProblem& p) {
  return cv::Mat(p.weights, true).reshape(1, static_cast<int>(p.kernel_h));
}

cv::Mat opencv(const FilterProblem& problem, const cv::Mat& image) {
  const FilterProblem p = resolve(problem);
  const cv::Size size(static_cast<int>(p.kernel_w), static_cast<int>(p.kernel_h));
  constexpr std::array theirs{cv::BORDER_REPLICATE, cv::BORDER_CONSTANT, cv::BORDER_REFLECT_101,
                              cv::BORDER_REPLICATE};
  const int border = theirs.at(static_cast<std::size_t>(p.border));
  // Its filters do not wrap, but its padding does.
  const int pad = p.border == Border::wrap ? static_cast<int>(p.radius) : 0;
  cv::Mat padded;
  cv::copyMakeBorder(image, padded, pad, pad, pad, pad, cv::BORDER_WRAP);
  cv::Mat result;
  if (p.kind == FilterKind::box) {
    cv::blur(padded, result, size, {-1, -1}, border);
  } else if (p.kind == FilterKind::gaussian) {
    // From a kernel of 11 taps it takes its formula for sigma; below that, tables.
    const double sigma = p.radius > 4 ? problem.sigma : p.sigma;
    cv::GaussianBlur(padded, result, size, sigma, sigma, border);
  } else {
    cv::filter2D(padded, result, -1, weights_of(p), {-1, -1}, 0, border);
  }
  return result({pad, pad, image.cols, image.rows});
}

FilterProblem custom(std::uint64_t rows, std::uint64_t columns, std::vector<float> weights) {
  return {.kind = FilterKind::custom,
          .kernel_h = rows,
          .kernel_w = columns,
          .weights = std::move(weights)};
}

FilterProblem for_image(FilterProblem p, const cv::Mat& image) {
  p.width = image.cols;
  p.height = image.rows;
  p.pixel = image.channels() == 4 ? Pixel::rgba8 : Pixel::r32f;
  return p;
}

class FilterKernels : public DeviceTest {
 protected:
  static cv::Mat filtered(const FilterProblem& problem, const cv::Mat& image,
                          const KernelOptions& options = {},
                          const std::optional<Scratch>& scratch = {}) {
    const Device& device = runner().device();
    const Buffer source = device.upload(std::span(image.data, image.total() * pixel_bytes));
    const Buffer target = device.allocate(source.size());
    CommandList commands = device.commands();
    commands.fill(target, unwritten * 0x01010101U);
    commands.filter(for_image(problem, image), {source, target}, options, scratch);
    commands.submit();
    commands.wait();
    cv::Mat result(image.size(), image.type());
    target.read(std::as_writable_bytes(std::span(result.data, source.size())));
    return result;
  }

  static std::vector<std::string> variants_for(const FilterProblem& problem, const cv::Mat& image) {
    std::vector<std::string> names;
    for (const Case& each : with_each_variant({for_image(problem, image)})) {
      names.push_back(each.variant);
    }
    return names;
  }
};

class EachBorder : public FilterKernels, public testing::WithParamInterface<Border> {};

TEST_P(EachBorder, AgreesWithOpenCv) {
  const std::vector<FilterProblem> problems{
      {.radius = 1},
      {.radius = 6},
      {.kind = FilterKind::box, .radius = 64},
      custom(3, 3, {-1, 0, 1, -2, 0, 2, -1, 0, 1}),
      custom(3, 5, {0, -1, 0.5, 0, 0.25, -1, 0, 3, -1, 0, 0, 0.125, -1, 0, 1})};
  for (const Pixel pixel : {Pixel::rgba8, Pixel::r32f}) {
    const cv::Mat image = noise(pixel, 44, 37);
    for (FilterProblem problem : problems) {
      problem.border = GetParam();
      EXPECT_LE(cv::norm(filtered(problem, image), opencv(for_image(problem, image), image),
                         cv::NORM_INF),
                pixel == Pixel::rgba8 ? 1 : 2e-3)
          << "pixel " << static_cast<int>(pixel) << ", kind " << static_cast<int>(problem.kind)
          << ", radius " << resolve(for_image(problem, image)).radius;
    }
  }
}

TEST_P(EachBorder, IsRightWhereTheRadiusExceedsTheImage) {
  const FilterProblem problem{.kind = FilterKind::box, .radius = 7, .border = GetParam()};
  for (const cv::Size size : {cv::Size(1, 1), cv::Size(2, 3), cv::Size(17, 1)}) {
    const cv::Mat image = noise(Pixel::rgba8, size.width, size.height);
    const cv::Mat expected = opencv(for_image(problem, image), image);
    for (const std::string& variant : variants_for(problem, image)) {
      EXPECT_LE(cv::norm(filtered(problem, image, {.variant = variant}), expected, cv::NORM_INF), 1)
          << variant << " " << size;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Borders, EachBorder, testing::ValuesIn(borders));

TEST_F(FilterKernels, BlurAlongOneAxisAsOpenCvDoes) {
  const cv::Mat image = noise(Pixel::rgba8, 40, 21);
  for (const FilterAxis axis : {FilterAxis::x, FilterAxis::y}) {
    const FilterProblem problem{.radius = 3, .axis = axis};
    const cv::Mat expected = opencv(for_image(problem, image), image);
    for (const std::string& variant : variants_for(problem, image)) {
      EXPECT_LE(cv::norm(filtered(problem, image, {.variant = variant}), expected, cv::NORM_INF), 1)
          << variant;
    }
  }
}

TEST_F(FilterKernels, SkipTheBorderAndSetAlpha) {
  const cv::Mat image = noise(Pixel::rgba8, 24, 9);
  FilterProblem problem{.kind = FilterKind::box, .radius = 2};
  const cv::Rect interior(2, 2, 20, 5);
  cv::Mat blurred = opencv(for_image(problem, image), image)(interior);
  cv::insertChannel(cv::Mat_<std::uint8_t>(blurred.size(), 7), blurred, 3);
  cv::Mat expected(image.size(), image.type(), cv::Scalar::all(unwritten));
  blurred.copyTo(expected(interior));
  problem.border = Border::skip;
  problem.set_alpha = 7;
  for (const std::string& variant : variants_for(problem, image)) {
    EXPECT_EQ(cv::norm(filtered(problem, image, {.variant = variant}), expected), 0) << variant;
  }
}

TEST_F(FilterKernels, KeepWhiteWhite) {
  const cv::Mat white(9, 12, CV_8UC4, cv::Scalar::all(255));
  for (const FilterKind kind : {FilterKind::box, FilterKind::gaussian}) {
    for (const std::uint64_t radius : {1, 64}) {
      const FilterProblem problem{.kind = kind, .radius = radius};
      for (const std::string& variant : variants_for(problem, white)) {
        EXPECT_EQ(cv::norm(filtered(problem, white, {.variant = variant}), white), 0) << variant;
      }
    }
  }
}

TEST_F(FilterKernels, TurnAnImpulseIntoTheMirroredWeights) {
  // The first is a product, so that the separable variants run too.
  for (FilterProblem problem :
       {custom(3, 5, {1, 2, 3, 4, 5, 2, 4, 6, 8, 10, 4, 8, 12, 16, 20}),
        custom(3, 5, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})}) {
    problem.border = Border::zero;
    cv::Mat mirrored;
    cv::flip(weights_of(problem), mirrored, -1);
    for (int channel = 0; channel < 4; ++channel) {
      cv::Mat image = cv::Mat::zeros(3, 5, CV_8UC4);
      image.at<cv::Vec4b>(1, 2)[channel] = 1;
      cv::Mat expected = cv::Mat::zeros(3, 5, CV_8UC4);
      cv::insertChannel(cv::Mat_<std::uint8_t>(mirrored), expected, channel);
      for (const std::string& variant : variants_for(problem, image)) {
        EXPECT_EQ(cv::norm(filtered(problem, image, {.variant = variant}), expected), 0) << variant;
      }
    }
  }
}

TEST_F(FilterKernels, GiveTheWeightOfTheClampedTapsToAnImpulseInTheCorner) {
  for (int channel = 0; channel < 4; ++channel) {
    cv::Mat image = cv::Mat::zeros(2, 3, CV_8UC4);
    image.at<cv::Vec4b>(0, 0)[channel] = 90;
    cv::Mat expected = cv::Mat::zeros(2, 3, CV_8UC4);
    cv::insertChannel(cv::Mat_<std::uint8_t>({2, 3}, {40, 20, 0, 20, 10, 0}), expected, channel);
    EXPECT_EQ(cv::norm(filtered({.kind = FilterKind::box}, image), expected), 0);
  }
}

TEST_F(FilterKernels, RoundTiesToEvenAndSaturateOnce) {
  const cv::Mat image(1, 1, CV_8UC4, cv::Scalar(1, 3, 200, 77));
  const auto result = [&](const std::vector<float>& weights, bool keep_alpha) {
    FilterProblem problem = custom(1, 3, weights);
    problem.keep_alpha = keep_alpha;
    return filtered(problem, image).at<cv::Vec4b>(0, 0);
  };
  EXPECT_EQ(result({100, 1.5, -100}, false), cv::Vec4b(2, 4, 255, 116));
  EXPECT_EQ(result({0, -1, 0}, true), cv::Vec4b(0, 0, 0, 77));
}

TEST_F(FilterKernels, WorkInBandsWithLessScratchAndGiveTheSameBits) {
  const cv::Mat image = noise(Pixel::r32f, 30, 150);
  const FilterProblem problem = for_image({.radius = 20, .border = Border::wrap}, image);
  KernelOptions options{Mode::deterministic, "separable"};
  const Plan whole = plan(problem, capabilities(), options);
  const cv::Mat expected = filtered(problem, image, options);
  const Scratch scratch{runner().device().allocate(4 * whole.scratch), 3, whole.scratch / 3};
  EXPECT_EQ(cv::norm(filtered(problem, image, options, scratch), expected), 0);
  options.max_scratch = whole.scratch / 3;
  EXPECT_GT(plan(problem, capabilities(), options).dispatches.size(), 4U);
}

TEST_F(FilterKernels, TakeMoreWeightsThanOneUpdateHolds) {
  expect_pass(
      parse_case("filter width=5 height=3 kind=custom kernel_h=131 kernel_w=129 "
                 "pixel=r32f border=reflect mode=deterministic"));
}

TEST_F(FilterKernels, RefuseToWorkInPlace) {
  const Buffer buffer = runner().device().allocate(64);
  EXPECT_THROW(runner().device().commands().filter({.width = 4, .height = 4}, {buffer, buffer}),
               InvalidArgument);
}

TEST_F(FilterKernels, AreRightOnTheSmallestDevice) {
  Runner small = runner_with([](Capabilities& device) { device = {.max_workgroup_count = 3}; });
  for (const std::string words : {"radius=1", "radius=5", "radius=30", "kind=custom radius=24"}) {
    test::expect_pass(small, parse_case("filter width=130 height=70 " + words));
  }
}

}  // namespace
}  // namespace onegpu::app::test
