#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "kernel_source/host_code.hpp"
#include "kernel_source/signatures.hpp"

namespace onegpu::app {
namespace {

using testing::ElementsAre;

/// The lines that end in "// host" must go, and all others stay as they are.
const std::string program = R"source(
#include <iostream>  // host
#include <cuda_fp16.h>
#include "not_found.h"  // host
#define INLINE __device__ __forceinline__
#define CHECK(call) do { if (call) std::cerr << #call << "}"; } while (0)
#define AREA (side * side)
using namespace std;
using namespace std::chrono;  // host
using namespace cv;  // host
using std::cout;  // host
const int side = 16;
const std::string title = "{ __global__ ;";  // host
const char* script = R"(" __device__ {)";  // host
constexpr int twice(int x) { return 2 * x; }
enum Edge { zero = 1'000, mirror };
typedef struct { float re, im; } Complex;
struct Timer { cudaEvent_t start; Timer() : start{} { } };  // host
std::vector<float> sum;  // host
template <class T> class Buffer { std::vector<T> host; };  // host
float *values, *more = nullptr;  // host
namespace inner { struct __align__(8) Pair {
 public:
  Pair() : first{1}, second{2} { std::cout << '{'; }  // host
  __device__ float total() const { return first + second; }
  void print(std::ostream& out) const;  // host
  float first, second, (*function)(float);
}; }
template <typename T, int N = (2 > 1)> INLINE T scaled(T x) { return N * x; }
INLINE Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
void blur(float* values);  // host
extern "C" {
__global__ void __launch_bounds__(256) blur(float* values, inner::Pair pair) {
  float sum = scaled(pair.total()) + AREA + twice(mirror);  /* } */
}
}
auto kernel(int n) -> int { blur<<<1, n>>>(values, {}); return 0; }  // host
void each() { run([=] __device__(int i) { }); }  // host
int main() { Timer timer; CHECK(kernel(side)); }  // host
)source";

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines(1);
  for (const char letter : text) {
    if (letter == '\n') {
      lines.emplace_back();
    } else {
      lines.back() += letter;
    }
  }
  return lines;
}

TEST(HostCode, GoesAndLeavesTheRestInItsPlace) {
  const DeviceCode code = without_host_code({{"mine.cu", program}}, Dialect::cuda, "");
  const std::vector<std::string> before = lines_of(program);
  const std::vector<std::string> after = lines_of(code.files.front().text);
  ASSERT_EQ(after.size(), before.size());
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i].ends_with("// host")) {
      EXPECT_THAT(tokens_of(after[i]), testing::IsEmpty()) << before[i];
    } else {
      EXPECT_EQ(after[i], before[i]);
    }
  }
  EXPECT_THAT(code.dropped_headers, ElementsAre("iostream", "not_found.h"));
}

TEST(HostCode, ATypeThatOnlyAHeaderOrTheManifestNamesStays) {
  const std::vector<SourceFile> files{
      {"mine.cu", "struct A {};\nstruct B {};\nstruct C {};\n#include \"mine.h\"\n"},
      {"mine.h", "__global__ void f(A a) {}\nvoid g(C c) {}"}};
  const DeviceCode code = without_host_code(files, Dialect::cuda, "f<B>");
  EXPECT_EQ(code.files[0].text, "struct A {};\nstruct B {};\n            \n#include \"mine.h\"\n");
  EXPECT_EQ(code.files[1].text, "__global__ void f(A a) {}\n              ");
}

TEST(Signatures, AreThoseOfTheKernelsAlone) {
  const std::vector<SourceFile> files{{"mine.cu", program + R"(
    __constant__ float taps[9], table[2] = {1, 2};
    __constant__ float mask[9];
    namespace a { template <class T, int Tile>
    __global__ void sum(const Box<T, 2>* __restrict__ in, T out[], int n = 3) {
      extern __shared__ T part[];
      out[blockIdx.y] = mask[0];
    } })"}};
  const std::vector<Signature> kernels = kernels_in(files);
  ASSERT_EQ(kernels.size(), 2);
  EXPECT_EQ(kernels[0].name, "blur");
  const Signature& sum = kernels[1];
  EXPECT_EQ(sum.name, "a::sum");
  const auto is = [](const char* name, bool is_pointer, bool is_read_only) {
    return testing::FieldsAre(name, testing::_, is_pointer, is_read_only, false);
  };
  EXPECT_THAT(sum.parameters,
              ElementsAre(is("in", true, true), is("out", true, false), is("n", false, false)));
  EXPECT_THAT(sum.template_parameters,
              ElementsAre(is("T", false, false), is("Tile", false, false)));
  EXPECT_EQ(sum.dimensions, 2);
  EXPECT_TRUE(sum.has_dynamic_shared_memory);
  EXPECT_THAT(sum.constant_arrays, ElementsAre("mask"));
}

TEST(Signatures, AVariableThatOutlivesALaunchIsFound) {
  const auto has_one = [](const std::string& text) {
    return has_lasting_variable(std::vector<SourceFile>{{"mine.cl", text}});
  };
  EXPECT_FALSE(
      has_one("constant int a[2] = {1, 2}; typedef int B; struct C { int c; }; enum { d };"
              "static int e(int); kernel void f() { static const int g = 1; int h; };"));
  EXPECT_TRUE(has_one("global float kept[4];"));
  EXPECT_TRUE(has_one("struct C { int c; } kept;"));
  EXPECT_TRUE(has_one("kernel void f() { static global int kept; }"));
}

TEST(HostCode, ADamagedSourceKeepsItsLines) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string text = program;
    for (int cut = 0; cut < 4; ++cut) text.erase(random() % text.size(), random() % 40);
    text.resize(random() % text.size());
    const std::vector<SourceFile> files{{"mine.cu", text}};
    EXPECT_LE(kernels_in(files).size(), 2) << text;
    const std::string left = without_host_code(files, Dialect::cuda, "").files.front().text;
    EXPECT_TRUE(std::ranges::equal(left, text, [](char now, char was) {
      return now == was || (now == ' ' && was != '\n');
    })) << text;
  }
}

}  // namespace
}  // namespace onegpu::app
