// The table of operations, and the tuning keys that follow from it.
#include "onegpu/operations.hpp"

#include <gmock/gmock.h>

#include <set>
#include <string>
#include <vector>

#include "compile/tuning_key.hpp"
#include "onegpu/tuning.hpp"

namespace onegpu {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct AnyMember {
  template <typename T>
  operator T() const {
    return {};
  }
};

/// How many members an aggregate has: the most initialisers that it takes.
template <typename Aggregate, typename... Members>
constexpr std::size_t member_count() {
  if constexpr (requires { Aggregate{Members()..., AnyMember()}; }) {
    return member_count<Aggregate, Members..., AnyMember>();
  } else {
    return sizeof...(Members);
  }
}

/// Another value of the field's kind.
ProblemValue changed(const ProblemField& field, const ProblemValue& value) {
  const auto* const number = std::get_if<std::uint64_t>(&value);
  switch (field.kind) {
    case ValueKind::integer:
      return number == nullptr ? std::uint64_t{1001} : *number + 1;
    case ValueKind::choice:
      return number == nullptr ? std::uint64_t{1} : (*number + 1) % field.names.size();
    case ValueKind::real:
      return std::holds_alternative<float>(value) ? std::get<float>(value) + 0.5F : 0.5F;
    case ValueKind::toggle:
      return !std::get<bool>(value);
    case ValueKind::activation:
      return Activation{ActivationKind::relu};
    default:
      return std::vector(9, 1.0F);
  }
}

TEST(Operations, EachMemberOfAProblemHasARowOfItsOwn) {
  for (const OperationInfo& operation : operations()) {
    SCOPED_TRACE(operation.name);
    EXPECT_EQ(&operation_info(operation.blank), &operation);
    const auto members = []<typename P>(const P&) { return member_count<P>(); };
    EXPECT_EQ(operation.fields.size(), std::visit(members, operation.blank));
    for (const ProblemField& field : operation.fields) {
      Problem problem = operation.blank;
      const ProblemValue other = changed(field, field.get(problem));
      field.set(problem, other);
      for (const ProblemField& each : operation.fields) {
        EXPECT_EQ(each.get(problem), &each == &field ? other : each.get(operation.blank))
            << each.name << " after setting " << field.name;
      }
    }
  }
}

TEST(Operations, AnUnknownFieldIsRefusedWithThoseThatThereAre) {
  EXPECT_THAT([] { return operation_info(GemmProblem{}).field("rows"); },
              ThrowsMessage<InvalidArgument>(HasSubstr("gemm has no field rows; it has m n k")));
}

TEST(Operations, DeterministicModeTakesNoPermission) {
  const GemmProblem narrowing{.m = 1, .n = 1, .k = 1, .narrow_to = Narrowing::f16};
  EXPECT_NO_THROW(validate(narrowing, Mode::fast));
  EXPECT_THAT([&] { validate(narrowing, Mode::deterministic); },
              ThrowsMessage<InvalidArgument>(HasSubstr("narrow_to is f16")));
}

TEST(TuningKeys, HaveEachFieldThatTheShortFormLeavesOut) {
  const GemmProblem problem{.m = 1,
                            .n = 2,
                            .k = 3,
                            .trans_b = true,
                            .beta = 0.5,
                            .activation = Activation::with_defaults(ActivationKind::clip),
                            .dtype_b = DType::f16};
  EXPECT_EQ(with_other_fields({"gemm"}, problem),
            "gemm/m=1/n=2/k=3/dtype_b=f16/trans_b/beta=0.5/activation=clip");
  EXPECT_EQ(with_other_fields({"short", {"square", "beta", "activation"}}, problem),
            "short/dtype_b=f16/trans_b");
}

TEST(TuningKeys, DifferWithEveryFieldButThoseThatChangeNoSpeed) {
  const std::vector<Problem> problems{
      GemmProblem{.m = 8, .n = 8, .k = 8, .batch = 2, .lda = 20, .ldb = 20, .ldc = 20},
      ConvProblem{.in_channels = 4,
                  .height = 9,
                  .width = 9,
                  .out_channels = 4,
                  .kernel_h = 3,
                  .kernel_w = 3,
                  .stride_h = 2,
                  .stride_w = 2,
                  .transposed = true,
                  .depth = 5,
                  .stride_d = 2},
      FilterProblem{.width = 9, .height = 9},
      AttentionProblem{.heads = 6,
                       .queries = 2,
                       .keys = 9,
                       .head_dim = 32,
                       .kv_heads = 2,
                       .mask = true,
                       .capacity = 20}};
  std::set<std::string_view> without_effect;
  for (const Problem& problem : problems) {
    for (const ProblemField& field : operation_info(problem).fields) {
      Problem other = problem;
      field.set(other, changed(field, field.get(problem)));
      try {
        if (tuning_key(other) == tuning_key(problem)) without_effect.insert(field.name);
      } catch (const InvalidArgument&) {
        continue;
      }
    }
  }
  EXPECT_THAT(without_effect,
              testing::ElementsAre("alpha", "offset_bias", "offset_residual", "sigma"));
}

}  // namespace
}  // namespace onegpu
