// A case comes back as itself from its id and from a suite.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <string>

#include "model/describe.hpp"
#include "model/operation.hpp"
#include "model/text.hpp"
#include "properties/generators.hpp"
#include "round_trip.hpp"
#include "support/cases.hpp"
#include "support/random_problems.hpp"

namespace onegpu::app::test {
namespace {

/// Made of what YAML, sweeps and ids give a meaning. A label has no spaces at its ends.
std::string awkward_text() {
  const auto piece = rc::gen::element<std::string>(
      "a", "1", " ", ",", ":", ": ", " #", "\"", "'", "\\", "\n", "\t", "*", "&", "-", "[", "}",
      "/", "=", "%", "~", "null", "true", "1e3", "\u00E9", "\u2028", "\U0001F600");
  std::string text;
  for (std::uint64_t pieces = 1 + *below(4); pieces > 0; --pieces) text += *piece;
  return trim(text).empty() ? "a" : std::string(trim(text));
}

/// With all that an id holds.
Case identified_case() {
  Case the_case = random_case_in_any_mode(*any_problem(), *below(1000));
  the_case.matrix_units = !*either();
  the_case.portable = *either();
  the_case.prepared = *either();
  const std::vector<VariantInfo> variants = model_of(the_case.problem).variants({});
  if (*either()) the_case.variant = variants[*below(variants.size())].name;
  return the_case;
}

Case labelled_case() {
  Case the_case = identified_case();
  for (std::string* label : {&the_case.name, &the_case.suite, &the_case.note, &the_case.role}) {
    if (*either()) *label = awkward_text();
  }
  for (std::uint64_t tags = *below(3); tags > 0; --tags) the_case.tags.push_back(awkward_text());
  the_case.count = 1 + *below(100);
  if (*either()) the_case.threshold = static_cast<double>(*below(16)) / 8;
  if (*either()) the_case.fresh_seed = *rc::gen::arbitrary<std::uint64_t>();
  if (*either()) the_case.cache = Cache::cold;
  return the_case;
}

Case case_with_id(std::string id) {
  const std::size_t mode = std::min(id.find("/fast"), id.find("/deterministic"));
  id.insert(mode + 1, "mode=");
  std::ranges::replace(id, '/', ' ');
  return parse_case(id);
}

TEST(Ids, GiveBackTheirCase) {
  for_all(2000, [] {
    const Case the_case = identified_case();
    const Case read = case_with_id(case_id(the_case));
    RC_ASSERT(resolved(read.problem) == resolved(the_case.problem));
    RC_ASSERT(read.kernel_options() == the_case.kernel_options());
    RC_ASSERT(case_id(read) == case_id(the_case));
  });
}

TEST(Ids, KeepTheSideOfAFilterThatFollowedFromAnotherRadius) {
  EXPECT_EQ(case_id(parse_case("filter width=8 height=8 kind=custom kernel_w=7")),
            "filter/width=8/height=8/kind=custom/radius=3/kernel_h=3/fast");
}

TEST(Suites, GiveBackTheirCasesInOrder) {
  for_all(400, [] {
    Workload written;
    std::set<std::string> ids;
    for (std::uint64_t cases = 1 + *below(4); cases > 0; --cases) {
      const Case the_case = labelled_case();
      if (ids.insert(case_id(the_case)).second) written.push_back({the_case});
    }
    const std::string yaml = to_yaml(written);
    RC_LOG(yaml);
    const Workload read = load_text(yaml, "");
    RC_ASSERT(read.size() == written.size());
    for (std::size_t i = 0; i < read.size(); ++i) {
      RC_ASSERT(resolved(read[i].the_case.problem) == resolved(written[i].the_case.problem));
      for (const Field& option : case_options()) {
        if (!option.same(read[i].the_case, written[i].the_case)) {
          RC_FAIL(std::string(option.name) + " differs");
        }
      }
    }
  });
}

}  // namespace
}  // namespace onegpu::app::test
