// What ggml's tools print. Each expected shape is worked out from ggml's own rules.
#include <gmock/gmock.h>

#include <string>

#include "suite/reading.hpp"

namespace onegpu::app {
namespace {

using testing::HasSubstr;

std::string product(const std::string& parameters, const std::string& name = "MUL_MAT") {
  return listed("  " + name + "(type_a=f32,type_b=f32," + parameters + "): \x1B[1;32mOK\x1B[0m");
}

std::string note_of(const std::string& text) { return load_text(text, "").at(0).the_case.note; }

TEST(Ggml, ItsFirstOperandIsOurTransposedB) {
  const std::string id = "gemm/m=3/n=5/k=7/narrow_to=f16/trans_b";
  EXPECT_EQ(product("m=5,n=3,k=7,bs=[1,1],nr=[1,1],per=[0,1,2,3]"), id);
  EXPECT_EQ(product("m=1,n=1,k=1,bs=[1,1],nr=[1,1]"), "gemm/m=1/n=1/k=1/narrow_to=f16/trans_b");
  EXPECT_EQ(product("m=5,n=3,k=7,bs=[2,4],nr=[1,1]"), id + "/batch=8");
  EXPECT_EQ(product("m=5,n=3,k=7,bs=[1,1],nr=[4,1]"), id + "/batch=4/stride_b=0");
  EXPECT_EQ(product("m=5,n=3,k=7,bs=[2,1],nr=[4,1]"),
            "gemm/m=12/n=5/k=7/narrow_to=f16/trans_b/batch=2");
  EXPECT_EQ(product("m=5,n=3,k=7,bs=[1,1],nr=[1,1],k_v=9,o=2"), id + "/lda=9/ldb=9 x2");
  EXPECT_EQ(product("m=5,n=3,k=7,bs=[2,1],nr=[1,1],per=[0,2,1,3]"),
            id + "/batch=2/lda=14/ldb=14/stride_a=7/stride_b=7");
  EXPECT_EQ(product("m=5,n=3,k=7,bs=[2,3],nr=[1,2]"), id + "/batch=2 x6");
}

TEST(Ggml, OnlyF32ActivationsAreNarrowedAndThenToTheKindOfTheWeights) {
  EXPECT_EQ(listed("MUL_MAT(type_a=q4_K,type_b=f32,m=5,n=3,k=256): OK"),
            "gemm/m=3/n=5/k=256/dtype_b=q4_k/narrow_to=q8/trans_b");
  EXPECT_EQ(listed("MUL_MAT(type_a=bf16,type_b=f32,m=5,n=3,k=7): OK"),
            "gemm/m=3/n=5/k=7/dtype_b=bf16/narrow_to=bf16/trans_b");
  EXPECT_EQ(listed("MUL_MAT(type_a=f16,type_b=f16,m=5,n=3,k=7): OK"),
            "gemm/m=3/n=5/k=7/dtype=f16/trans_b");
}

TEST(Ggml, SumsMayBeF16ForManyRowsUnlessTheNodeAsksForMore) {
  const auto with = [](const std::string& op_params) {
    return listed("MUL_MAT(op_params=[" + op_params + "],sources=f16[8,5,1,1],f32[8,9,1,1]): OK");
  };
  EXPECT_THAT(with(""), HasSubstr("/accumulate=f16"));
  EXPECT_EQ(with("0:10"), "gemm/m=9/n=5/k=8/dtype_b=f16/narrow_to=f16/trans_b");
  EXPECT_EQ(with("3:10"), "gemm/m=9/n=5/k=8/dtype_b=f16/trans_b");
}

TEST(Ggml, AnOuterProductSumsOverTheRowsOfBoth) {
  EXPECT_EQ(product("m=5,n=3,k=7,trans_b=0", "OUT_PROD"), "gemm/m=3/n=5/k=7/trans_a");
  EXPECT_EQ(product("m=5,n=3,k=7,bs=[2,1],trans_b=1", "OUT_PROD"), "gemm/m=3/n=5/k=7/batch=2");
  EXPECT_THAT(listed("OUT_PROD(type_a=q4_0,type_b=f32,m=32,n=3,k=32,trans_b=0): OK"),
              HasSubstr("blocks that lie across k"));
}

TEST(Ggml, ItsConvolutionsListWidthFirst) {
  const std::string sizes =
      "CONV_2D(ne_input=[9,8,3,2],ne_kernel=[1,2,3,4],type_kernel=f32,stride0=3,stride1=1,"
      "padding0=0,padding1=2,dilation0=1,dilation1=4,cwhn=";
  EXPECT_EQ(listed(sizes + "0): OK"),
            "conv/batch=2/in_channels=3/height=8/width=9/out_channels=4/kernel_h=2/kernel_w=1/"
            "stride_w=3/dilation_h=4/pad_top=2/pad_bottom=2/narrow_to=f16");
  EXPECT_THAT(listed(sizes + "1): OK"), HasSubstr("/layout=nhwc"));
}

TEST(Ggml, EveryFormOfATestIsTheSameCase) {
  const std::string test = "type_a=f16,type_b=f32,m=5,n=3,k=7,bs=[2,1],nr=[1,1]";
  const std::string console = "  MUL_MAT(" + test + "):   852 runs -  22.25 us/run - 1 kB/run";
  const std::string sql =
      "INSERT INTO test_backend_ops (backend_name, op_name, op_params, test_mode, time_us, flops) "
      "VALUES ('CPU', 'MUL_MAT', '" +
      test + "', 'perf', '8.500000', '0.0');";
  for (const std::string& text :
       {console, sql, "[MUL_MAT] ERR = 0.1 > 0.0005   MUL_MAT(" + test + "): FAIL",
        "\"backend_name\",\"op_name\",\"op_params\"\n\"CPU\",\"MUL_MAT\",\"" + test + "\",\"test\"",
        "CPU,MUL_MAT,\"" + test + "\",test", "CPU;MUL_MAT;" + test + ";test",
        "| Backend | GGML op | Op parameters | Speedup |\n|:--|:--|:--|--:|\n| CPU | MUL_MAT | " +
            test + "   | 1.02 |"}) {
    EXPECT_EQ(listed(text), "gemm/m=3/n=5/k=7/dtype_b=f16/narrow_to=f16/trans_b/batch=2") << text;
  }
  EXPECT_EQ(note_of(console), "ggml took 22.25 us");
  EXPECT_EQ(note_of(sql), "ggml took 8.5 us");
  EXPECT_EQ(note_of(console + "\n" + sql), "ggml took 8.5 to 22.25 us");
}

TEST(Ggml, ATestOfAModelsGraphHasItsTensorsWithTheirStrides) {
  EXPECT_EQ(listed("MUL_MAT(name=up (view),type=f32,ne=[48,2,1,1],op_params=[],"
                   "sources=q4_K[256,48,1,1]nb[144,288,13824,13824],f32[256,2,1,1]): OK"),
            "gemm/m=2/n=48/k=256/dtype_b=q4_k/narrow_to=q8/trans_b/ldb=512");
  EXPECT_EQ(listed("MUL_MAT(name=kq,type=f32,ne=[16,3,2,1],op_params=[0:10],sources="
                   "f16[32,16,2,1]nb[2,128,64,2048],f32[32,3,2,1]nb[4,256,128,768]): OK"),
            "gemm/m=3/n=16/k=32/dtype_b=f16/narrow_to=f16/trans_b/batch=2/lda=64/ldb=64/"
            "stride_a=32/stride_b=32");
}

TEST(Ggml, WhatCannotRunIsCountedAndNamedAndNeverAnotherProblem) {
  EXPECT_EQ(listed("ADD(type=f32,ne=[1,1,1,1]): OK\nADD(type=f16,ne=[2,1,1,1]): OK\n"
                   "INFO(step=1,loss=2)\nOF_TOMORROW(depth=3): FAIL\n"
                   "FLASH_ATTN_EXT(hsk=32,hsv=32,nh=2): OK\n"
                   "MUL_MAT(type_a=q8_K,type_b=f32,m=5,n=3,k=256): OK"),
            "unsupported input:1:1: ggml's ADD is not supported x2\n"
            "unsupported input:4:1: ggml's OF_TOMORROW is not supported\n"
            "unsupported input:5:1: it has no nb\n"
            "unsupported input:6:1: type q8_K is not supported");
}

TEST(Ggml, ExpertsAreRoutedAndShareAOnlyWhereItIsBroadcast) {
  const auto routed = [](const std::string& rest) {
    return listed("MUL_MAT_ID(type_a=iq4_xs,type_b=f32,n_mats=8,n_used=2,m=5,n=3,k=256," + rest);
  };
  const std::string sizes = "gemm/m=3/n=5/k=256/dtype_b=iq4_xs";
  EXPECT_EQ(routed("b=1): OK"), sizes + "/narrow_to=q8/trans_b/experts=8/experts_used=2");
  EXPECT_EQ(routed("b=0,amax=100000.0,m_v=6): OK"),
            sizes + "/trans_b/stride_b=1536/experts=8/experts_used=2/a_per_expert");
}

TEST(Ggml, AttentionHasItsGroupsAndItsViewOfALongerCache) {
  const auto attention = [](const std::string& rest) {
    return listed("FLASH_ATTN_EXT(hsk=40,hsv=32,nh=2,nr23=[4,3],kv=48,nb=5," + rest + "): OK");
  };
  EXPECT_EQ(attention("mask=1,sinks=1,max_bias=8.0,logit_softcap=10.0,prec=f32,type_K=f16,"
                      "type_V=f16,permute=[0,1,2,3],kv_view=1"),
            "attention/heads=8/kv_heads=2/queries=5/keys=48/head_dim=40/value_dim=32/batch=3/"
            "dtype_k=f16/dtype_v=f16/narrow_to=f16/mask/dtype_mask=f16/softcap=10/alibi=8/sinks/"
            "capacity=96");
  // A head grows to whole blocks, and keeps its scale.
  EXPECT_EQ(attention("mask=0,prec=def,type_KV=q8_0,permute=[0,2,1,3]"),
            "attention/heads=8/kv_heads=2/queries=5/keys=48/head_dim=64/value_dim=32/batch=3/"
            "dtype_k=q8_0/dtype_v=q8_0/narrow_to=q8/accumulate=f16/scale=0.15811388/layout=bshd");
}

TEST(Ggml, TheInputOfATestFileIsTheSameAsItsOutput) {
  const std::string numbers =
      "29 0 48 2 1 1 1 0 2 12 256 48 1 1 144 144 6912 6912 0 256 2 1 1 4 1024 2048 2048 ffn_up-0\n"
      "30 0 48 2 3 1 0 3 1 32 48 8 1 2 64 3072 24576 0 32 2 3 1 4 128 256 768 "
      "26 2 3 1 1 4 32 96 96 -\n"
      "73 0 32 4 3 1 4 1048576000 0 0 10 4 0 32 3 4 1 4 512 128 1536 1 32 16 2 1 2 128 64 2048 "
      "1 32 16 2 1 2 128 64 2048 1 16 3 1 1 2 32 96 96 fattn (view)\n"
      "25 0 64 1 1 1 1 925353388 1 0 64 1 1 1 4 256 256 256 norm\n"
      "29 0 64 1 1 1 0 1 0 64 1 1 1 4 256 256 256 of-another-release\n";
  const std::string attention =
      "attention/heads=4/kv_heads=2/queries=3/keys=16/head_dim=32/dtype_k=f16/dtype_v=f16/"
      "narrow_to=f16/scale=0.25/mask/dtype_mask=f16/layout=bshd";
  EXPECT_EQ(listed(numbers),
            "gemm/m=2/n=48/k=256/dtype_b=q4_k/narrow_to=q8/trans_b\n"
            "gemm/m=3/n=48/k=32/dtype_b=f16/narrow_to=f16/trans_b/experts=8/experts_used=2/"
            "a_per_expert\n" +
                attention +
                "\nunsupported input:4:1: ggml's RMS_NORM is not supported\n"
                "unsupported input:5:1: ggml's operation 29 is not supported");
  EXPECT_EQ(listed("FLASH_ATTN_EXT(name=fattn (view),type=f32,ne=[32,4,3,1],"
                   "op_params=[0:1048576000,3:10],sources=f32[32,3,4,1]nb[4,512,128,1536],"
                   "f16[32,16,2,1]nb[2,128,64,2048],f16[32,16,2,1]nb[2,128,64,2048],"
                   "f16[16,3,1,1]): OK"),
            attention);
}

TEST(Ggml, VulkansTimingsGiveCasesWithCounts) {
  const std::string log =
      "----------------\nVulkan Timings:\n"
      "MUL_MAT_ADD MUL_MAT_VEC q6_K m=64 n=1 k=256: 31 x 12.5 us = 387.5 us (2.6 GFLOPS/s)\n"
      "MUL_MAT f16 m=16 n=24 k=32 batch=4: 2 x 3 us = 6 us (32.7 GFLOPS/s)\n"
      "MUL_MAT_ID_VEC q4_K m=64 n=8 k=256 n_expert=128: 2 x 11 us = 22 us\n"
      "FLASH_ATTN_EXT dst(128,32,1,1),  q(128,1,32,1),  k(128,256,8,1),  v(128,256,8,1),  "
      "m(256,1,1,1): 32 x 10 us = 320 us\n"
      "RMS_NORM_MUL RMS_NORM(64,1,1,1): 65 x 5 us = 325 us\n"
      "CONV_2D M=Cout=8, K=Cin*KW*KH=27, N=N*OW*OH=64: 1 x 4 us = 4 us\n"
      "Total time: 1064.5 us.\n----------------\nVulkan Timings:\n"
      "MUL_MAT_VEC q6_K m=64 n=1 k=256: 2 x 11 us = 22 us\n";
  EXPECT_EQ(listed(log),
            "gemm/m=1/n=64/k=256/dtype_b=q6_k/narrow_to=q8/trans_b x33\n"
            "gemm/m=24/n=16/k=32/dtype_b=f16/narrow_to=f16/accumulate=f16/trans_b/batch=4 x2\n"
            "gemm/m=1/n=64/k=256/dtype_b=q4_k/narrow_to=q8/trans_b/experts=128/experts_used=8 x2\n"
            "attention/heads=32/kv_heads=8/queries=1/keys=256/head_dim=128/dtype_k=f16/dtype_v=f16/"
            "narrow_to=f16/mask/dtype_mask=f16/layout=bshd x32\n"
            "unsupported input:7:14: ggml's RMS_NORM is not supported x65\n"
            "unsupported input:8:1: the log does not give the shapes of CONV_2D");
  EXPECT_EQ(note_of(log), "ggml took 11 to 12.5 us");
  const Case first = load_text(log, "").at(0).the_case;
  EXPECT_NEAR(*first.recorded_us, 409.5 / 33, 1e-5);
  EXPECT_NEAR(*first.recorded_share, 409.5 / 1086.5, 1e-6);
}

}  // namespace
}  // namespace onegpu::app
