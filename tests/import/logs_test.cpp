// Logs as they really are: shared with other writers, cut, and pasted from elsewhere.
#include <gmock/gmock.h>

#include <string>
#include <utility>

#include "suite/reading.hpp"

namespace onegpu::app {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

const std::string miopen = "MIOpenDriver conv -n 2 -c 3 -H 4 -W 5 -k 6 -y 1 -x 1 -F 1";
const std::string miopen_id = "conv/batch=2/in_channels=3/height=4/width=5/out_channels=6/kernel=1";
const std::string rocblas = "rocblas-bench -f gemm -m 5 -n 7 -k 9";
const std::string rocblas_id = "gemm/m=7/n=5/k=9/lda=128/ldb=128/ldc=128";

auto unsupported(const std::string& why) {
  return AllOf(StartsWith("unsupported input:"), HasSubstr(why));
}

TEST(Log, OneRowNeverCostsTheFile) {
  for (const auto& [row, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {miopen + " $EXTRA", "'$EXTRA' is a variable of the shell"},
           {miopen + " -t 1Epoch 2: 10%", "expected a flag, but found '2:'"},
           {"MIOpenDriver conv -n 2 -c 6\0\0\0"s, "cut off by NUL bytes"},
           {"MIOpenDriver conv -F 1 -n x", "'x' is not a number"},
           {"MIOpenDriver conv -F 1 -g 5", "divisible by groups"},
           {"MIOpenDriver_v2 convolve it -n 2 -k 6", "expected a flag"},
           {rocblas + " --test", "unknown flag 'test'"},
           {"hipblaslt-bench --a_type i4_r --int4_encoding 2", "type i4_r"},
           {"hipblaslt-bench --batch_count 2 --bias_vector --bias_stride 128", "--bias_stride"},
           {"- { rocblas_function: rocblas_sgemm, M: 3", "not closed"},
           {"- { rocblas_function: rocblas_sgemm, M: [ }", "bad YAML"},
           {"- { function: matmul, M: 3, call_count: 0 }", "0 times"},
           {"MUL_MAT(type_a=f32,type_b=f32,m=5,n=3,k=7", "cut short"},
           {"onednn_verbose,exec,cpu,matmul,ref,undef,src_f32::blocked:ab:f0,,,2x3:3x1",
            "cut short"}}) {
    EXPECT_THAT(listed(miopen + "\n" + row + "\n" + rocblas),
                AllOf(StartsWith(miopen_id + "\nunsupported input:2:"), HasSubstr(cause),
                      EndsWith("\n" + rocblas_id)));
  }
}

TEST(Log, RunsOfNulBytesAreSteppedOver) {
  const std::string hole(3 << 20, '\0');
  EXPECT_EQ(listed(hole + miopen + "\n" + hole + miopen + "\r\n"), miopen_id + " x2");
  EXPECT_THAT(listed(miopen + "\r\n\0\0\n\rMIOpenDriver convint8 -F 2"s),
              HasSubstr("input:4:1: type int8"));
}

TEST(Log, ACommandIsFoundHoweverItIsQuoted) {
  for (const std::string& line :
       {"`" + rocblas + "`", "Run `" + rocblas + "`, and see.", "sh -c \"" + rocblas + "\"",
        "\x1B[32m" + rocblas + "\x1B[0m", "['rocblas-bench', '-m', '5', '-n', '7', '-k', '9']"s,
        "rocblas-bench -m 5 \\\n# a comment\n  -n 7 -k 9 2>&1 | tee log"s}) {
    EXPECT_EQ(listed(line), rocblas_id) << line;
  }
  EXPECT_EQ(listed(rocblas + " && ./" + miopen), rocblas_id + "\n" + miopen_id);
}

TEST(Log, TypographicSpacesAndDashesAreReadAsPlainOnes) {
  const auto with = [](std::string text, char plain, const std::string& other) {
    for (auto at = text.find(plain); at != std::string::npos; at = text.find(plain, at)) {
      text.replace(at, 1, other);
    }
    return text;
  };
  for (const char* space : {"\u00A0", "\u202F", "\u2009", "\u3000", "\xA0"}) {
    EXPECT_EQ(listed(rocblas + "\n" + with(miopen, ' ', space)), rocblas_id + "\n" + miopen_id);
    EXPECT_EQ(listed(with(rocblas, ' ', space)), rocblas_id);
    EXPECT_EQ(listed(with("--wtag=ba 1x2:2x3", ' ', space)), "gemm/m=1/n=3/k=2/trans_b");
  }
  EXPECT_EQ(listed(with(miopen, '-', "\u2013")), miopen_id);
  EXPECT_EQ(listed("\u2014wtag=ba 1x2:2x3"), "gemm/m=1/n=3/k=2/trans_b");
}

TEST(Miopen, ASearchIsNoCall) {
  const std::string search = "MIOpen(HIP): Command [LogCmdFindConvolution] ./bin/" + miopen + "\n";
  const std::string call = "MIOpen(HIP): Command [LogCmdConvolution] ./bin/" + miopen + "\n";
  EXPECT_EQ(listed(search + call + call), miopen_id + " x2");
  EXPECT_EQ(listed(search + search), miopen_id);
}

TEST(Rocblas, ItsResultTableIsColumnMajor) {
  const std::string table =
      "transA,transB,M,N,K,lda,ldb,ldc,rocblas-Gflops,us\nT,N,8,4,8,8,8,8,1.5,2.5\n";
  const std::string id = "gemm/m=4/n=8/k=8/trans_b";
  EXPECT_EQ(listed(table), id);
  EXPECT_EQ(listed("Query device success: there are 1 devices\n" + table + table), id);
  EXPECT_EQ(listed("transA;transB;M;N;K;rocblas-Gflops;us\r\n\"T\";N;8;4;8;1,5;2,5"), id);
  EXPECT_EQ(listed("TRANSA,TRANSB,M,N,K,ROCBLAS-GFLOPS,US\nT,N,8.0,4.0,8.0,1.5,2.5"), id);
  EXPECT_EQ(listed(rocblas + "\n" + table), rocblas_id + "\n" + id);
  EXPECT_EQ(listed("rocblas-bench -m 8 -n 4 -k 8 --transposeA T --lda 8 --ldb 8 --ldc 8\n" + table),
            id);
  EXPECT_THAT(listed(table + "T,N,8,4,8,8,8,1"),
              HasSubstr("unsupported input:3:1: the row has 7 cells"));
  EXPECT_THAT(listed("N,alpha,rocblas-Gflops,us\n5,1,1.5,2.5"), unsupported("another function"));
}

TEST(Hipblaslt, ItsYamlAndItsTablesAreRead) {
  const std::string id = "gemm/m=20/n=64/k=32/dtype=bf16/trans_b/bias";
  EXPECT_EQ(
      listed("- { function: matmul, M: 64, N: 20, K: 32, lda: 32, ldb: 32, ldc: 64, stride_a: 0, "
             "alpha: 1.000000, transA: T, transB: N, batch_count: 1, scaleA: 0, bias_vector: true, "
             "a_type: bf16_r, b_type: bf16_r, c_type: f32_r, d_type: f32_r, compute_type: c_f32_r, "
             "activation_type: none, solution_index: 303, kernel_name: Cijk, call_count: 7 }"),
      id + " x7");
  EXPECT_EQ(listed("- function: matmul\n  M: 64\n  N: 20\n  K: 32\n  transA: T\n  bias_vector: 1\n"
                   "  precision: bf16_r\n  d_type: f32_r\n"),
            id);
  EXPECT_EQ(listed("[0]:transA,transB,m,n,k,a_type,b_type,d_type,bias_vector,hipblaslt-Gflops,us\n"
                   "    T,N,64,20,32,bf16_r,bf16_r,f32_r,1,1.2e+06,445.6\n    --Solution index: 3"),
            id);
  EXPECT_EQ(
      listed("hipblaslt-bench -m 64 -n 20 -k 32 --transA T -r bf16_r --d_type f32_r --bias_vector "
             "--bias_stride 0 --compute_input_typeA bf16_r --compute_input_typeB bf16_r "
             "--int4_encoding 0"),
      id);
}

std::string product(const std::string& parameters) {
  return listed("  MUL_MAT(type_a=f32,type_b=f32," + parameters + "): \x1B[1;32mOK\x1B[0m");
}

TEST(Ggml, ItsFirstOperandIsOurTransposedB) {
  EXPECT_EQ(product("m=5,n=3,k=7,bs=[1,1],nr=[1,1],per=[0,1,2,3]"), "gemm/m=3/n=5/k=7/trans_b");
  EXPECT_EQ(product("m=1,n=1,k=1,bs=[1,1],nr=[1,1]"), "gemm/m=1/n=1/k=1/trans_b");
  EXPECT_EQ(product("m=5,n=3,k=7,bs=[2,4],nr=[1,1]"), "gemm/m=3/n=5/k=7/trans_b/batch=8");
  EXPECT_EQ(product("m=5,n=3,k=7,bs=[1,1],nr=[4,1]"),
            "gemm/m=3/n=5/k=7/trans_b/batch=4/stride_b=0");
  EXPECT_EQ(product("m=5,n=3,k=7,bs=[2,1],nr=[4,1]"), "gemm/m=12/n=5/k=7/trans_b/batch=2");
  EXPECT_EQ(product("m=5,n=3,k=7,bs=[1,1],nr=[1,1],k_v=9,o=2"),
            "gemm/m=3/n=5/k=7/trans_b/lda=9/ldb=9 x2");
  EXPECT_EQ(product("m=5,n=3,k=7,bs=[2,1],nr=[1,1],per=[0,2,1,3]"),
            "gemm/m=3/n=5/k=7/trans_b/batch=2/lda=14/ldb=14/stride_a=7/stride_b=7");
  EXPECT_EQ(product("m=5,n=3,k=7,bs=[2,3],nr=[1,2]"), "gemm/m=3/n=5/k=7/trans_b/batch=2 x6");
  EXPECT_EQ(listed("MUL_MAT_ID(type_a=f32,type_b=f32,n_mats=8,n_used=2,b=0,m=5,n=3,k=7): OK"),
            "gemm/m=3/n=5/k=7/trans_b x2");
}

TEST(Ggml, ItsConvolutionsListWidthFirst) {
  const std::string sizes =
      "CONV_2D(ne_input=[9,8,3,2],ne_kernel=[1,2,3,4],type_kernel=f32,stride0=3,stride1=1,"
      "padding0=0,padding1=2,dilation0=1,dilation1=4,cwhn=";
  EXPECT_EQ(listed("ADD(type=f32,ne=[1,1,1,1]): OK\n" + sizes + "0): OK"),
            "conv/batch=2/in_channels=3/height=8/width=9/out_channels=4/kernel_h=2/kernel_w=1/"
            "stride_w=3/dilation_h=4/pad_top=2/pad_bottom=2");
  EXPECT_THAT(listed(sizes + "1): OK"), HasSubstr("/layout=nhwc"));
  EXPECT_THAT(listed("MUL_MAT(type_a=iq2_xs,type_b=f32,m=5,n=3,k=256): OK"),
              unsupported("type iq2_xs"));
}

TEST(OneDnn, OlderLogsAndTimestampsAreReadAndRepeatsCounted) {
  const std::string call =
      "exec,cpu,matmul,gemm:jit,undef,src_f32::blocked:ab:f0 wei_f32::blocked:ba:f0 "
      "bia_f32::blocked:ab:f0_mask2 dst_f32::blocked:ab:f0,attr-post-ops:eltwise_relu "
      ",,2x3:3x4:2x4,";
  EXPECT_EQ(
      listed("dnnl_verbose," + call + "0.1\n[1] onednn_verbose,1693533460.1,primitive," + call +
             "0.25\n"
             "onednn_verbose,create:cache_miss,cpu,matmul,gemm:jit,undef,,,,2x3:3x4:2x4,0.1"),
      "gemm/m=2/n=4/k=3/trans_b/bias/activation=relu x2");
  EXPECT_THAT(listed("onednn_verbose,exec,cpu,inner_product,jit,backward_data,,,,mb1ic1oc1,0.1"),
              unsupported("backward_data of inner_product"));
}

}  // namespace
}  // namespace onegpu::app
