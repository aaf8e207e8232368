// Our own formats: YAML, JSON and tables.
#include <gmock/gmock.h>

#include "reading.hpp"
#include "suite/selection.hpp"

namespace onegpu::app {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

auto mistake(const std::string& place, const std::string& cause) {
  return AllOf(StartsWith("mistake input:" + place + ":"), HasSubstr(cause));
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(Suite, ListsAndRangesMultiplyOverTheDefaults) {
  EXPECT_EQ(listed("defaults: {dtype: f16, k: 9, mode: [fast, deterministic]}\n"
                   "cases:\n"
                   "  - {op: gemm, m: [1, 2], n: 3, mode: fast, k: '4:8:*2'}\n"
                   "  - {m: 5, n: 6}\n"),
            "gemm/m=1/n=3/k=4/dtype=f16\ngemm/m=1/n=3/k=8/dtype=f16\n"
            "gemm/m=2/n=3/k=4/dtype=f16\ngemm/m=2/n=3/k=8/dtype=f16\n"
            "gemm/m=5/n=6/k=9/dtype=f16\ngemm/m=5/n=6/k=9/dtype=f16/deterministic");
}

TEST(Suite, AFieldForOneAxisOverridesItsShorthandInAnyOrder) {
  const std::string start = "- {in_channels: 1, height: 9, width: 9, out_channels: 1, ";
  const std::string id = "conv/in_channels=1/height=9/width=9/out_channels=1/kernel_h=3/kernel_w=1";
  EXPECT_EQ(listed(start + "kernel: 3, kernel_w: 1}"), id);
  EXPECT_EQ(listed(start + "kernel_w: 1, kernel: 3}"), id);
  EXPECT_THAT(listed(start + "kernel: 3, pad: 0, auto_pad: valid}"), HasSubstr("together with"));
}

TEST(Suite, ALayoutGoesToTheOperationThatHasIt) {
  const auto with = [](const std::string& layout) {
    return listed("defaults: {layout: " + layout + "}\ncases:\n" +
                  "- {in_channels: 1, height: 1, width: 1, out_channels: 1, kernel: 1}\n"
                  "- {heads: 1, queries: 1, keys: 1, head_dim: 1}");
  };
  const std::string conv = "conv/in_channels=1/height=1/width=1/out_channels=1/kernel=1";
  const std::string attention = "\nattention/heads=1/queries=1/keys=1/head_dim=1";
  EXPECT_EQ(with("nhwc"), conv + "/layout=nhwc" + attention);
  EXPECT_EQ(with("bshd"), conv + attention + "/layout=bshd");
  EXPECT_THAT(listed("- {heads: 1, queries: 1, keys: 1, head_dim: 1, layout: nhwc}"),
              HasSubstr("valid: bhsd, bshd"));
}

TEST(Suite, AnchorsMergeAndRepeatsAddUp) {
  EXPECT_EQ(listed("x-base: &base {m: 1, n: 2, k: 3, count: 2}\n"
                   "cases: [*base, {<<: *base, k: 4}, {<<: *base, lda: 3}]"),
            "gemm/m=1/n=2/k=3 x4\ngemm/m=1/n=2/k=4 x2");
  EXPECT_THAT(listed("- {m: 1, n: 1, k: 1}\n- {m: 1, n: 1, k: 1, seed: 2}"),
              mistake("2:3", "differ only in 'seed'"));
}

TEST(Suite, LabelsReachTheResult) {
  const Result result =
      describe(load_text("name: net\ntags: [all]\n"
                         "cases: [{m: 1, n: 1, k: 1, name: fc, tags: own, "
                         "threshold: 12%, count: 3}]",
                         "yaml")[0]);
  EXPECT_EQ(result.suite, "net");
  EXPECT_EQ(result.name, "fc");
  EXPECT_THAT(result.tags, testing::UnorderedElementsAre("all", "own"));
  EXPECT_EQ(result.threshold, 0.12);
  EXPECT_EQ(result.count, 3U);
}

TEST(Suite, MistakesNameTheirPlaceAndTheNearestWord) {
  EXPECT_THAT(listed("cases:\n- {op: gemm, m: 1, n: 1, k: 1, tarns_a: 1}"),
              mistake("2:32", "did you mean 'trans_a'"));
  EXPECT_THAT(listed("cases:\n- {m: 1, n: 1, k: 1, dtype: f61}"), mistake("2:29", "mean 'f16'"));
  EXPECT_THAT(listed("cases:\n- {op: gem}"), mistake("2:8", "did you mean 'gemm'"));
  EXPECT_THAT(listed("defualts: {}\ncases: []"), mistake("1:1", "did you mean 'defaults'"));
  EXPECT_THAT(listed("- {m: 1, n: 1, k: 1, M: 2}"), mistake("1:22", "duplicate key 'm'"));
  EXPECT_THAT(listed("- {m: -1, n: 1, k: 1}"), mistake("1:7", "negative"));
  EXPECT_THAT(listed("- {m: 1.5, n: 1, k: 1}"), mistake("1:7", "fractional"));
  EXPECT_THAT(listed("- {m: 0, n: 1, k: 1}"), mistake("1:7", "at least 1"));
  EXPECT_THAT(listed("- {m: 99999999999999999999, n: 1, k: 1}"), mistake("1:7", "overflows"));
  EXPECT_THAT(listed("- {m: 1, n: 1}"), mistake("1:3", "gemm needs k"));
  EXPECT_THAT(listed("- {m: 1, n: 1, k: 8, lda: 7}"), mistake("1:27", "lda"));
  EXPECT_THAT(listed("version: 2\ncases: []"), mistake("1:10", "version 2"));
  EXPECT_THAT(listed("cases: [{m: 1\n"), mistake("2:1", "bad YAML"));
  EXPECT_THAT(listed("{\"cases\": [{\"m\": 1,\n \"nn\": 2, \"k\": 3}]}"),
              mistake("2:2", "mean 'n'"));
  EXPECT_THAT(listed("{\"cases\": [{\"m\": 1, \"m\": 2}]}"), mistake("1:21", "duplicate key"));
  EXPECT_THAT(listed("cases: []"), HasSubstr("holds no case"));
}

TEST(Suite, ANumberThatACommaCutsIsNoList) {
  for (const char* list : {"m: [1,024]", "m: [2, 1,000,000]", "m: [1, 024]", "m: ['8:1',024]",
                           "m: 1, alpha: [0,05]"}) {
    EXPECT_THAT(listed(std::string("- {n: 1, k: 1, ") + list + "}"), mistake("1", "is ambiguous"))
        << list;
  }
  EXPECT_THAT(listed("defaults: {k: [4,096]}\ncases: [{m: 1, n: 1}]"), mistake("1:16", "'4,096'"));
  EXPECT_EQ(listed("- {n: 1, k: 1, m: [016,032]}"), "gemm/m=16/n=1/k=1\ngemm/m=32/n=1/k=1");
}

TEST(Suite, OnlyANearMissIsSuggested) {
  EXPECT_THAT(listed("- {op: filter, shadr: 1}"), HasSubstr("did you mean 'shader'"));
  EXPECT_EQ(listed("- {op: gemm, border: 1}"), "mistake input:1:14: gemm: unknown key 'border'");
}

TEST(Suite, RefusesWhatIsBeyondTheLimits) {
  EXPECT_THAT(listed("- {m: '1:1000', n: '1:1000', k: '1:1000'}"), HasSubstr("200000 cases"));
  EXPECT_THAT(listed("- {m: '1:99999999999', n: 1, k: 1}"), HasSubstr("200000 cases"));
  EXPECT_THAT(listed(repeated("[", 100'000), "yaml"), HasSubstr("nest deeper"));
  EXPECT_THAT(listed(repeated("[", 100'000), "json"), HasSubstr("nest deeper"));
  std::string bomb = "x-0: &a0 [1, 1]\n";
  for (int i = 1; i < 12; ++i) {
    const std::string level = std::to_string(i);
    bomb += "x-" + level + ": &a" + level + " [" +
            repeated("*a" + std::to_string(i - 1) + ", ", 9) + "1]\n";
  }
  EXPECT_THAT(listed(bomb, "yaml"), HasSubstr("aliases expanded"));
  EXPECT_THAT(listed("x-a: &a [*a]", "yaml"), HasSubstr("no finished anchor"));
}

TEST(Table, AsPeopleSaveItGivesTheSameCases) {
  const std::string clean = listed("m,n,k,trans_a,dtype,alpha\n4096,2,3,true,f16,0.5\n");
  EXPECT_EQ(clean, "gemm/m=4096/n=2/k=3/dtype=f16/trans_a/alpha=0.5");
  for (const char* text : {
           "\xEF\xBB\xBFm,n,k,trans_a,dtype,alpha\r\n4096,2,3,true,f16,0.5\r\n\r\n",
           "Our shapes;;;\n;;;\nM;N;K;Trans-A;DType;Alpha\n4096.0;2;3;YES;Half;0,5\n;;;",
           "# made by hand\n m \t n\tk\ttrans a\tdtype\talpha\n\n4096\t 2\t3\t1\t float16 \t.5",
           "\"m\",\"n\",\"k\",\"trans_a\",\"dtype\",\"alpha\"\n\"4096\",2,3,True,\"FP16\",5e-1\n",
           ",m,n,k,trans_a,dtype,alpha,lda,\n0,4096,2,3,1,f16,0.5,,\n",
           "sep=;\nm;n;k;trans_a;dtype;alpha\r4096;2;3;1;f16;0.5\r",
       }) {
    EXPECT_EQ(listed(text), clean) << text;
  }
}

TEST(Table, MistakesNameTheirCell) {
  EXPECT_THAT(listed("m,n,k,dtpye\n1,2,3,f16"), mistake("1:7", "did you mean 'dtype'"));
  EXPECT_THAT(listed("m,n,k,M\n1,2,3,4"), mistake("1:7", "duplicate column"));
  EXPECT_THAT(listed("m,n,k\n1,2,3\n1,x,3"), mistake("3:3", "not a number"));
  EXPECT_THAT(listed("name,m,n,k\na,1,2,3\nb,1,2,4\nTotal,2,4,7"), mistake("4:1", "totals"));
  EXPECT_THAT(listed("m,n,k\n1,024,2,3"), mistake("2:9", "no name in the header"));
  EXPECT_THAT(listed("m;n;k\n1,024;2;3"), mistake("2:1", "ambiguous"));
  EXPECT_THAT(listed("m,n,k\n\"1,2,3\n"), mistake("2:1", "never closed"));
  EXPECT_THAT(listed(std::string("m\0,\0n\0", 6)), HasSubstr("save it as UTF-8"));
}

TEST(Table, ATypeThatWeLackCostsOnlyItsRow) {
  EXPECT_EQ(listed("m,n,k,dtype\n16,64,64,fp8\n1,2,3,f16\n4,5,6,\"float64,f32\""),
            "unsupported input:2:10: type fp8 is not supported\ngemm/m=1/n=2/k=3/dtype=f16\n"
            "gemm/m=4/n=5/k=6\nunsupported input:4:7: type float64 is not supported");
  EXPECT_THAT(listed("m,n,k,dtype\n1,2,3,f16\n1,2,3,f61"), mistake("3:7", "did you mean 'f16'"));
  EXPECT_THAT(listed("- {m: 1, n: 2, k: 3, dtype: fp8}"), mistake("1:29", "unknown value"));
}

TEST(Table, HoldsSeveralOperations) {
  EXPECT_EQ(listed("op,m,n,k,in_channels,height,width,out_channels,kernel\n"
                   "gemm,1,2,3,,,,,\nconv,,,,4,5,6,7,1"),
            "gemm/m=1/n=2/k=3\nconv/in_channels=4/height=5/width=6/out_channels=7/kernel=1");
}

TEST(Selection, TakesIdsNamesAndTags) {
  const auto selected = [](const std::string& glob) {
    Workload workload = load_text(
        "- {m: 1, n: 1, k: 1, name: a}\n- {m: 2, n: 1, k: 1, tags: big}\n- {m: 3, n: 1, k: 1}", "");
    select_entries(workload, std::vector{glob});
    return workload.size() == 1 ? std::get<GemmProblem>(workload[0].the_case.problem).m : 0;
  };
  EXPECT_EQ(selected("a"), 1U);
  EXPECT_EQ(selected("tag:b*"), 2U);
  EXPECT_EQ(selected("*/m=3/*"), 3U);
  EXPECT_THROW(selected("m=3"), InputError);
}

TEST(Selection, AllVariantsAreThoseThatTheDeviceCanRun) {
  const Workload asked = load_text("- {m: 64, n: 64, k: 64, dtype: f16, variant: all}", "");
  Workload small = asked;
  Workload large = asked;
  const Capabilities smallest;
  expand_variants(small, &smallest);
  expand_variants(large, nullptr);
  EXPECT_LT(small.size(), large.size());
  for (const Entry& entry : small) {
    EXPECT_EQ(plan_of(entry.the_case, Capabilities{}).variant, entry.the_case.variant);
  }
}

TEST(Selection, CasesNeverOverwriteEachOthersFiles) {
  const std::string two = "- {m: [1, 2], n: 1, k: 1, ";
  for (const char* key : {"save: y.npy}", "save_inputs: folder}"}) {
    Workload workload = load_text(two + key, "");
    EXPECT_THROW(separate_output_files(workload), InputError) << key;
  }
  Workload workload = load_text(two + "error_map: e.png}", "");
  separate_output_files(workload);
  EXPECT_EQ(workload[0].the_case.error_map + " " + workload[1].the_case.error_map,
            "e.1.png e.2.png");
}

}  // namespace
}  // namespace onegpu::app
