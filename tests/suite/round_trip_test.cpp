// Seeded random problems survive every tool's spelling, and text survives as it is.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "model/describe.hpp"
#include "model/text.hpp"
#include "reading.hpp"

namespace onegpu::app {
namespace {

constexpr int rounds = 300;

class RoundTrip : public testing::Test {
 protected:
  std::uint64_t pick(std::uint64_t low, std::uint64_t high) {
    return low + random_() % (high - low + 1);
  }

  GemmProblem some_gemm() {
    GemmProblem p{.m = pick(1, 300), .n = pick(1, 300), .k = pick(1, 300)};
    p.dtype = static_cast<DType>(pick(0, 2));
    p.trans_a = pick(0, 1) == 1;
    p.trans_b = pick(0, 1) == 1;
    p.alpha = static_cast<float>(pick(0, 100)) / 7 - 5;
    p.batch = pick(2, 4);
    p.lda = (p.trans_a ? p.m : p.k) + pick(0, 2);
    p.ldb = (p.trans_b ? p.k : p.n) + pick(0, 2);
    p.ldc = p.n + pick(0, 2);
    p.stride_a = pick(0, 1) * 100'000;
    p.stride_b = pick(0, 1) * 100'001;
    p.stride_c = p.ldc * p.m + pick(0, 2);
    return p;
  }

  ConvProblem some_conv() {
    ConvProblem p{.batch = pick(1, 9), .height = pick(13, 99), .width = pick(13, 99)};
    p.groups = pick(1, 3);
    p.in_channels = p.groups * pick(1, 9);
    p.out_channels = p.groups * pick(1, 9);
    for (auto* size :
         {&p.kernel_h, &p.kernel_w, &p.stride_h, &p.stride_w, &p.dilation_h, &p.dilation_w}) {
      *size = pick(1, 4);
    }
    p.pad_top = p.pad_bottom = pick(0, 3);
    p.pad_left = p.pad_right = pick(0, 3);
    return p;
  }

  static void expect_reads_as(const std::string& text, const Problem& problem) {
    EXPECT_EQ(resolved(load_text(text, "").at(0).the_case.problem), resolved(problem)) << text;
    EXPECT_TRUE(check_round_trip(text, ""));
  }

  static std::string as_table(const Problem& problem) {
    std::string header = "op";
    std::string row(operation_name(problem));
    for (const auto& [key, value] : planned_result({.problem = problem}).problem) {
      header += ";" + key;
      row += ";" + to_text(value);
    }
    return header + "\r\n" + row;
  }

 private:
  std::mt19937_64 random_{7};
};

TEST_F(RoundTrip, Gemm) {
  for (int round = 0; round < rounds; ++round) {
    GemmProblem p = some_gemm();
    expect_reads_as(as_table(p), p);
    // As rocBLAS has it: the type is also the output's, and its hgemm keeps its sums in f16.
    p.dtype_c = p.dtype;
    if (p.dtype == DType::f16) p.accumulate = DType::f16;
    expect_reads_as(
        fmt::format("rocblas-bench -f gemm_strided_batched -r {}_r --transposeA {} --transposeB {} "
                    "-m {} -n {} -k {} --alpha {} --lda {} --ldb {} --ldc {} --stride_a {} "
                    "--stride_b {} --stride_c {} --batch_count {}",
                    name(p.dtype), p.trans_b ? 'T' : 'N', p.trans_a ? 'T' : 'N', p.n, p.m, p.k,
                    p.alpha, p.ldb, p.lda, p.ldc, *p.stride_b, *p.stride_a, *p.stride_c, p.batch),
        p);
  }
}

TEST_F(RoundTrip, Conv) {
  for (int round = 0; round < rounds; ++round) {
    ConvProblem p = some_conv();
    expect_reads_as(as_table(p), p);
    expect_reads_as(fmt::format("MIOpenDriver conv -F 1 -n {} -c {} -H {} -W {} -k {} -y {} -x {} "
                                "-p {} -q {} -u {} -v {} -l {} -j {} -g {}",
                                p.batch, p.in_channels, p.height, p.width, p.out_channels,
                                p.kernel_h, p.kernel_w, p.pad_top, p.pad_left, p.stride_h,
                                p.stride_w, p.dilation_h, p.dilation_w, p.groups),
                    p);

    // benchdnn keeps of the far pads only what a window reaches.
    const ImageSize out = output_size(p);
    const std::string descriptor =
        fmt::format("g{}mb{}ic{}oc{}_ih{}oh{}kh{}sh{}dh{}ph{}_iw{}ow{}kw{}sw{}dw{}pw{}", p.groups,
                    p.batch, p.in_channels, p.out_channels, p.height, out.height, p.kernel_h,
                    p.stride_h, p.dilation_h - 1, p.pad_top, p.width, out.width, p.kernel_w,
                    p.stride_w, p.dilation_w - 1, p.pad_left);
    const auto read = std::get<ConvProblem>(load_text(descriptor, "").at(0).the_case.problem);
    EXPECT_EQ(output_size(read).height, out.height) << descriptor;
    EXPECT_EQ(output_size(read).width, out.width) << descriptor;
    p.pad_bottom = std::min(p.pad_bottom, read.pad_bottom);
    p.pad_right = std::min(p.pad_right, read.pad_right);
    p.bias = true;
    expect_reads_as(descriptor, p);
  }
}

TEST_F(RoundTrip, UnusualCharactersStayAsTheyAre) {
  for (const std::string odd : {"\x7F", "\f", "\x1B", "\u0085", "\u00A0", "\u2028", "\u2029",
                                "\uFEFF", "\u00E9", "\U0001F600"}) {
    const std::string text = fmt::format("a {} b", odd);
    const std::string table = fmt::format("m,n,k,name,save\n1,2,3,{0},{0}", text);
    const Case read = load_text(to_yaml(load_text(table, "")), "yaml").at(0).the_case;
    EXPECT_EQ(read.name, text);
    EXPECT_EQ(read.save, text);
    EXPECT_TRUE(check_round_trip(fmt::format("ic1oc1ih3kh1n\"{0}a{0}\"", odd), "benchdnn")) << odd;
    EXPECT_TRUE(check_round_trip(fmt::format("rocblas-bench -f axpy -x a{} | tee", odd), ""))
        << odd;
  }
}

TEST_F(RoundTrip, BytesThatAreNotUtf8AreRefusedWhereTheyWouldBeKept) {
  for (const char* text :
       {"m,n,k,name\n1,2,3,\xD8", "m,n,k,save\n1,2,3,\xD8", "m,n,k,variant\n1,2,3,\xD8",
        "id,op,m,n,k,status,message\ngemm/unsupported/x,gemm,,,,unsupported,\xD8",
        "id,op,m,n,k,status,message\n\xD8/unsupported/x,\xD8,,,,unsupported,why"}) {
    EXPECT_NE(listed(text).find("is not UTF-8"), std::string::npos) << listed(text);
  }
  EXPECT_EQ(entry_id(load_text("rocblas-bench -f axpy -x \xD8", "").at(0)),
            "gemm/unsupported/rocblas-bench -f axpy -x ?");
}

TEST_F(RoundTrip, ALongQuoteIsCutBetweenCharacters) {
  const std::string longest = std::string(79, 'a') + "\u00E9";
  EXPECT_EQ(in_quotes(longest), "'" + longest + "'");
  EXPECT_EQ(in_quotes(longest + "\u00E9"), "'" + longest + "...'");
}

}  // namespace
}  // namespace onegpu::app
