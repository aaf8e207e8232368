// The reference against loops that are too simple to be wrong.
#include <gmock/gmock.h>

#include <atomic>
#include <cmath>

#include "arrays/npy.hpp"
#include "onegpu/detail/parallel.hpp"
#include "ops/contraction.hpp"
#include "ops/epilogue.hpp"
#include "support/cases.hpp"
#include "support/random_problems.hpp"
#include "verify/inputs.hpp"

namespace onegpu::app::test {
namespace {

using testing::HasSubstr;

/// Sums in T, which is float for the textbook loop.
template <typename T>
T naive(const GemmProblem& p, const Arrays& in, std::uint64_t index) {
  const auto at = coordinates({p.batch, p.m, p.n}, index);
  const std::uint64_t a = p.stride_a == 0U ? 0 : at[0] * p.m * p.k;
  const std::uint64_t b = p.stride_b == 0U ? 0 : at[0] * p.k * p.n;
  T sum = 0;
  for (std::uint64_t k = 0; k < p.k && p.alpha != 0; ++k) {
    sum += T{in.at("a").get(a + (p.trans_a ? k * p.m + at[1] : at[1] * p.k + k))} *
           in.at("b").get(b + (p.trans_b ? at[2] * p.k + k : k * p.n + at[2]));
  }
  sum *= p.alpha;
  if (p.beta != 0) sum += T{p.beta} * in.at("c").get(index);
  return p.bias ? sum + in.at("bias").get(at[2]) : sum;
}

template <typename T>
T naive(const ConvProblem& p, const Arrays& in, std::uint64_t index) {
  const ImageSize out = output_size(p);
  const auto at = coordinates({p.batch, p.out_channels, out.height, out.width}, index);
  const std::uint64_t channels = p.in_channels / p.groups;
  const std::uint64_t depth = channels * p.kernel_h * p.kernel_w;
  T sum = 0;
  for (std::uint64_t k = 0; k < depth; ++k) {
    const auto tap = coordinates({channels, p.kernel_h, p.kernel_w}, k);
    const std::uint64_t channel = at[1] / (p.out_channels / p.groups) * channels + tap[0];
    const std::uint64_t y = at[2] * p.stride_h + tap[1] * p.dilation_h - p.pad_top;
    const std::uint64_t x = at[3] * p.stride_w + tap[2] * p.dilation_w - p.pad_left;
    const bool inside = y < p.height && x < p.width;
    sum +=
        T{in.at("w").get(at[1] * depth + k)} *
        (inside ? in.at("x").get(((at[0] * p.in_channels + channel) * p.height + y) * p.width + x)
                : 0);
  }
  if (p.bias) sum += in.at("bias").get(at[1]);
  return p.residual ? sum + in.at("residual").get(index) : sum;
}

template <typename P>
void expect_naive_values(P problem, VectorLevel level) {
  problem.activation = {};
  const auto operation = make_operation(problem);
  const Arrays inputs = make_inputs(*operation, {problem}, Pass::values);
  const auto& contraction = dynamic_cast<Contraction&>(*operation);
  const auto reference = contraction_reference(contraction, contraction.formula(), inputs, level);
  const Extent whole = operation->extent();
  const Block block{whole.planes - 1, whole.rows / 3, whole.columns / 4,
                    whole.rows - whole.rows / 3, whole.columns - whole.columns / 4};
  Expected textbook;
  Expected exact;
  reference->evaluate(block, Tolerance::none, textbook);
  reference->evaluate(block, Tolerance::worst_case, exact);
  const P full = resolve(problem);
  for (std::uint64_t at = 0; at < block.size(); at += 1 + block.size() / 150) {
    const std::uint64_t index = whole.index(block, at / block.columns, at % block.columns);
    ASSERT_EQ(textbook.values[at], naive<float>(full, inputs, index));
    ASSERT_NEAR(exact.values[at], naive<double>(full, inputs, index), 1e-10);
    ASSERT_NEAR(exact.values[at], textbook.values[at], exact.bounds[at]);
  }
}

TEST(Reference, EqualsTheNaiveLoopsInEveryWidthOfVector) {
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    const auto level = std::min(static_cast<VectorLevel>(seed % 4), best_vector_level());
    expect_naive_values(std::get<GemmProblem>(random_gemm(seed)), level);
    expect_naive_values(std::get<ConvProblem>(random_conv(seed)), level);
  }
}

TEST(Reference, ChecksumsAreThoseOfTheWholeProduct) {
  int checked = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Problem problem =
        std::array{random_gemm, random_conv, random_general_conv}.at(seed % 3)(seed);
    const auto operation = operation_of(problem)->plain();
    const Arrays inputs = make_inputs(*operation, {problem}, Pass::integers);
    const Checksums quick = operation->checksums(inputs);
    if (quick.rows.empty()) continue;
    const BlockReader product = [&](const Block& block, float* out) {
      Expected expected;
      operation->reference(inputs)->evaluate(block, Tolerance::none, expected);
      std::ranges::copy(expected.values, out);
    };
    Checksums slow = Checksums::zeros(operation->extent());
    add_products(operation->extent(), product, checksum_weights(operation->extent()), slow);
    EXPECT_EQ(quick.rows, slow.rows) << seed;
    EXPECT_EQ(quick.columns, slow.columns) << seed;
    ++checked;
  }
  EXPECT_GT(checked, 50);
}

TEST(Reference, TheLibrarysActivationsAreWithinTheirBounds) {
  for (std::size_t kind = 0; kind < activation_names.size(); ++kind) {
    const Activation activation = Activation::with_defaults(static_cast<ActivationKind>(kind));
    for (int i = -20000; i <= 20000; ++i) {
      const float x = std::sinh(static_cast<float>(i) / 2000);
      const Bounded exact = activate_exactly(activation, {x, unit_roundoff * std::abs(x)});
      ASSERT_NEAR(activate(activation, x), exact.value, exact.bound)
          << activation_names.at(kind) << " of " << x;
    }
  }
  EXPECT_NEAR(activate_exactly({ActivationKind::gelu_erf}, {1}).value, 0.8413447, 1e-7);
  EXPECT_NEAR(activate_exactly({ActivationKind::gelu_tanh}, {1}).value, 0.8411920, 1e-7);
}

TEST(Parallel, VisitsEachIndexOnceAndPassesOnAnException) {
  std::vector<std::atomic<int>> visits(1000);
  parallel_ranges(visits.size(), 7, [&](std::uint64_t begin, std::uint64_t end) {
    for (; begin < end; ++begin) ++visits[begin];
  });
  EXPECT_TRUE(std::ranges::all_of(visits, [](const auto& count) { return count == 1; }));
  EXPECT_THROW(parallel_for(100,
                            [](std::uint64_t i, unsigned) {
                              if (i == 50) throw InputError("no");
                            }),
               InputError);
}

TEST(Npy, EveryTypeComesBack) {
  const Folder folder;
  for (const DType element : {DType::f32, DType::f16, DType::bf16, DType::u8}) {
    const Array array = array_of({2, 3}, {0, 1.5, 200, 0.1F, 7, 33}, element);
    EXPECT_EQ(values_of(read_npy(folder.write("t.npy", array), {"t", element, {1, 2, 3}})),
              values_of(array));
  }
}

TEST(Npy, AxesOfSizeOneMayDifferInEitherOrderOfStorage) {
  const Folder folder;
  std::string bytes = to_npy(array_of({2, 1, 3}, {0, 1, 2, 3, 4, 5}));
  const std::string by_rows = folder.write("c.npy", bytes);
  const std::string by_columns =
      folder.write("f.npy", bytes.replace(bytes.find("False"), 5, "True "));
  for (const Shape& shape : {Shape{2, 3}, Shape{2, 3, 1}, Shape{1, 2, 1, 1, 3}}) {
    const Tensor tensor{"t", DType::f32, shape};
    EXPECT_THAT(values_of(read_npy(by_rows, tensor)), testing::ElementsAre(0, 1, 2, 3, 4, 5));
    EXPECT_THAT(values_of(read_npy(by_columns, tensor)), testing::ElementsAre(0, 2, 4, 1, 3, 5));
  }
  for (const Shape& shape : {Shape{3, 1, 2}, Shape{6}}) {
    EXPECT_THROW(read_npy(by_rows, {"t", DType::f32, shape}), InputError);
  }
}

TEST(Npy, ADamagedFileIsRefusedAndNeverMisread) {
  const Folder folder;
  const Tensor tensor{"t", DType::f32, {2, 3}};
  const std::string whole = to_npy(array_of({2, 3}, {1}));
  for (std::size_t length = 0; length < whole.size(); ++length) {
    EXPECT_THROW(read_npy(folder.write("t.npy", whole.substr(0, length)), tensor), InputError)
        << length;
  }
  for (std::size_t at = 0; at < whole.find('}') + 1; ++at) {
    for (const char wrong : {'\0', ' ', '\'', '9', ')'}) {
      std::string damaged = whole;
      damaged[at] = wrong;
      try {
        EXPECT_THAT(values_of(read_npy(folder.write("t.npy", damaged), tensor)), testing::Each(1))
            << at << wrong;
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), HasSubstr("t.npy"));
      }
    }
  }
}

TEST(Npy, AHeaderWithNoShapeOrAnEndlessTypeIsRefused) {
  const Folder folder;
  const std::string endless = "'<f" + std::string(60'000, '4') + "'";
  for (const auto& [type, shape] : std::vector<std::pair<std::string, std::string>>{
           {"'<f4'", " (2, 3)"}, {"'<f4'", ":"}, {"'<f4'", ": ,"}, {endless, ": (2, 3)"}}) {
    std::string header = "{'descr': ";
    header.append(type).append(", 'fortran_order': False, 'shape'").append(shape).append("}\n");
    std::string file("\x93NUMPY\x01\x00", 8);
    file.append({static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)});
    const std::string path = folder.write("t.npy", file.append(header).append(24, '\0'));
    EXPECT_THAT([&] { npy_shape(path); },
                testing::ThrowsMessage<InputError>(HasSubstr("does not hold an array")));
  }
}

}  // namespace
}  // namespace onegpu::app::test
