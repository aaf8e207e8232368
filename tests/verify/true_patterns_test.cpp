// Whatever a diagnosis states is true of the output. Faults are planted in a product at random, and
// each sentence is read back and held against plain loops.
#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <random>
#include <regex>
#include <set>
#include <sstream>

#include "model/describe.hpp"
#include "support/cases.hpp"
#include "support/random_problems.hpp"
#include "verify/blocks.hpp"
#include "verify/diagnosis.hpp"
#include "verify/fill.hpp"
#include "verify/inputs.hpp"
#include "verify/mistake_search.hpp"

namespace onegpu::app::test {
namespace {

using Place = std::array<std::int64_t, 3>;  ///< Batch, row and column.
using Part = std::function<bool(const Place&)>;

/// What a kernel does otherwise than it should, in the order in which it happens.
struct Deviations {
  std::vector<std::pair<std::int64_t, std::int64_t>> lost_terms;  ///< Each from, and to.
  bool first_b_only = false;
  Place shift{};
  double least = -1e9, most = 1e9;
  std::vector<std::pair<Part, double>> constants;
};

class Product {
 public:
  explicit Product(std::mt19937& random)
      : sizes{std::int64_t{2} + pick(random, 3), 6 + pick(random, 35), 6 + pick(random, 35)},
        depth(8 + pick(random, 60)),
        the_case(parse_case("gemm batch=" + std::to_string(sizes[0]) +
                            " m=" + std::to_string(sizes[1]) + " n=" + std::to_string(sizes[2]) +
                            " k=" + std::to_string(depth))),
        operation(operation_of(the_case.problem)),
        inputs(make_inputs(*operation, the_case, Pass::integers)),
        a_(values_of(inputs.at("a"))),
        b_(values_of(inputs.at("b"))) {
    for (std::int64_t i = 0; i < sizes[0] * sizes[1] * sizes[2]; ++i) {
      places.push_back({i / sizes[2] / sizes[1], i / sizes[2] % sizes[1], i % sizes[2]});
    }
  }

  static std::int64_t pick(std::mt19937& random, std::int64_t count) {
    return static_cast<std::int64_t>(random() % count);
  }

  /// Nothing where a shift leaves the output.
  [[nodiscard]] std::optional<double> value(const Deviations& how, Place at) const {
    for (const auto& [part, constant] : how.constants) {
      if (part(at)) return constant;
    }
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
      at[axis] += how.shift[axis];
      if (at[axis] < 0 || at[axis] >= sizes[axis]) return {};
    }
    double sum = 0;
    for (std::int64_t k = 0; k < depth; ++k) {
      const auto has_it = [k](const auto& range) { return range.first <= k && k <= range.second; };
      if (std::ranges::any_of(how.lost_terms, has_it)) continue;
      sum += a_[(at[0] * sizes[1] + at[1]) * depth + k] *
             b_[((how.first_b_only ? 0 : at[0]) * depth + k) * sizes[2] + at[2]];
    }
    return std::clamp(sum, how.least, how.most);
  }

  Place sizes;
  std::int64_t depth;
  Case the_case;
  std::unique_ptr<Operation> operation;
  Arrays inputs;
  std::vector<Place> places;

 private:
  std::vector<float> a_, b_;
};

Part random_part(std::mt19937& random, const Place& sizes) {
  const auto axis = static_cast<std::size_t>(Product::pick(random, 3));
  const std::int64_t from = 1 + Product::pick(random, sizes[axis] - 1);
  const std::int64_t row = 1 + Product::pick(random, sizes[1] - 1);
  const std::int64_t column = 1 + Product::pick(random, sizes[2] - 1);
  const std::array<Part, 7> parts{
      [=](const Place& at) { return at[axis] >= from; },
      [=](const Place& at) { return at[axis] == from; },
      [=](const Place& at) { return at[axis] != from; },
      [=](const Place& at) { return at[1] >= row || at[2] >= column; },
      [=](const Place& at) { return at[0] > 0 || at[1] >= row || at[2] >= column; },
      [=](const Place& at) {
        return at[0] == 1 && at[1] / 4 == row / 4 && at[2] / 4 == column / 4;
      },
      [=](const Place& at) { return at[2] % 3 == column % 3; }};
  return parts.at(Product::pick(random, parts.size()));
}

/// With one fault or two.
Array faulty_output(const Product& product, std::mt19937& random) {
  Deviations how;
  std::vector<Part> garbled;
  for (std::int64_t faults = 1 + Product::pick(random, 2); faults > 0; --faults) {
    const std::int64_t term = Product::pick(random, product.depth);
    const std::int64_t kind = Product::pick(random, 9);
    if (kind == 0) how.lost_terms.emplace_back(term, term + Product::pick(random, 20));
    if (kind == 1) how.first_b_only = true;
    if (kind == 2) how.shift = {0, Product::pick(random, 5) - 2, 1 + Product::pick(random, 3)};
    if (kind == 3) std::tie(how.least, how.most) = std::pair(-4, 3);
    if (kind == 4) how.constants.emplace_back(random_part(random, product.sizes), term % 2);
    if (kind > 4) garbled.push_back(random_part(random, product.sizes));
  }
  std::vector<float> values;
  for (const Place& at : product.places) {
    const bool is_garbled =
        std::ranges::any_of(garbled, [&](const Part& part) { return part(at); });
    // Garbage of the output's own kind, which is often right by chance.
    const auto garbage = static_cast<double>(2 * Product::pick(random, 9) - 8 + product.depth % 2);
    values.push_back(
        static_cast<float>(is_garbled ? garbage : product.value(how, at).value_or(garbage)));
  }
  return array_of(product.operation->output().shape, values);
}

std::vector<std::int64_t> numbers_in(const std::string& text) {
  static const std::regex number("-?\\d+");
  std::vector<std::int64_t> numbers;
  for (std::sregex_iterator next(text.begin(), text.end(), number), end; next != end; ++next) {
    numbers.push_back(std::stoll(next->str()));
  }
  return numbers;
}

/// The numbers and the ranges of a list such as "0, 3..7".
std::vector<std::pair<std::int64_t, std::int64_t>> ranges_in(const std::string& list) {
  std::vector<std::pair<std::int64_t, std::int64_t>> ranges;
  std::istringstream items(list);
  for (std::string item; std::getline(items, item, ',');) {
    const auto ends = numbers_in(item);
    if (!ends.empty()) ranges.emplace_back(ends.front(), ends.back());
  }
  return ranges;
}

std::size_t axis_in(const std::string& text) {
  if (text.find("batch") != std::string::npos) return 0;
  return text.find("row") != std::string::npos ? 1 : 2;
}

/// From words such as "c[0, 1..2, 3]", "row 3" or "the columns 0, 4..7".
Part part_in(const std::string& text) {
  return [ranges = ranges_in(text), is_box = text.find('[') != std::string::npos,
          axis = axis_in(text)](const Place& at) {
    const auto within = [](std::int64_t x, const auto& range) {
      return range.first <= x && x <= range.second;
    };
    if (is_box) return std::ranges::equal(at, ranges, within);
    return std::ranges::any_of(ranges, [&](const auto& range) { return within(at[axis], range); });
  };
}

/// Reads the sentences of a diagnosis, and holds them against the output.
class Reader {
 public:
  Reader(const Product& product, const Array& output) : product_(product), output_(output) {}

  void read(const std::vector<Pattern>& patterns) {
    for (const Pattern& pattern : patterns) {
      if (!assume(pattern)) return expect_place(pattern);
    }
    // Mistakes without a place account for all that is wrong.
    if (!patterns.empty()) {
      EXPECT_EQ(count_wrong([](const Place&) { return true; }), 0);
    }
  }

 private:
  static std::string between(const std::string& text, const std::string& from,
                             const std::string& to) {
    const std::size_t start = text.find(from) + from.size();
    return text.substr(start, text.find(to, start) - start);
  }

  /// False if it is no mistake, but a place.
  bool assume(const Pattern& pattern) {
    const auto& [name, text] = pattern;
    const auto numbers = numbers_in(text);
    if (name == "last-term-dropped") {
      how_.lost_terms.emplace_back(product_.depth - 1, product_.depth);
    } else if (name == "term-dropped") {
      how_.lost_terms.emplace_back(numbers[0], numbers[0]);
    } else if (name == "terms-dropped") {
      const bool to_the_end = text.find(" on are") != std::string::npos;
      how_.lost_terms.emplace_back(numbers[0], to_the_end ? product_.depth : numbers[1]);
    } else if (name == "batch-ignored") {
      EXPECT_THAT(text, testing::EndsWith("of b"));
      how_.first_b_only = true;
    } else if (name == "shifted") {
      std::istringstream axes(
          std::regex_replace(between(text, "at c[", "]"), std::regex("- "), "-"));
      for (std::int64_t& by : how_.shift) {
        std::string axis;
        std::getline(axes, axis, ',');
        by = numbers_in(axis + " 0").front();
      }
    } else if (name == "saturated") {
      for (const auto limit : numbers)
        (limit < 0 ? how_.least : how_.most) = static_cast<double>(limit);
    } else if (text.ends_with("holds one value throughout")) {
      assume_own_constants(between(text, " of ", " holds"));
    } else if (name.starts_with("constant-")) {
      const Part part = name == "constant-output" ? [](const Place&) { return true; }
                                                  : part_in(between(text, " of ", " is "));
      how_.constants.emplace_back(part, numbers.back());
    } else {
      return false;
    }
    return true;
  }

  void assume_own_constants(const std::string& slices) {
    const std::size_t axis = axis_in(slices);
    const Part is_listed = part_in(slices);
    for (std::size_t i = 0; i < product_.places.size(); ++i) {
      const Place& first = product_.places[i];
      if (!is_listed(first) || first[0] + first[1] + first[2] != first[axis]) continue;
      how_.constants.emplace_back([=](const Place& at) { return at[axis] == first[axis]; },
                                  output_.get(i));
    }
  }

  void expect_place(const Pattern& pattern) {
    const auto& [name, text] = pattern;
    const auto expect_only = [&](const Part& part) {
      EXPECT_EQ(count_wrong([&](const Place& at) { return !part(at); }), 0);
    };
    if (name == "one-tile" || name == "one-element") {
      expect_only(part_in(between(text, "only ", " is ")));
    } else if (name == "periodic") {
      const std::int64_t period = numbers_in(text).front();
      const Part residues = part_in(between(text, "only ", " ") + between(text, " is ", " are "));
      expect_only([&](const Place& at) {
        return residues({at[0] % period, at[1] % period, at[2] % period});
      });
    } else if (name == "partly-right") {
      const std::string words =
          std::regex_replace(text, std::regex("apart from that, | right.*"), "");
      EXPECT_EQ(count_wrong(part_in(words)), 0);
    } else if (name.starts_with("last-")) {
      expect_tails(text);
    } else if (name == "other-errors") {
      EXPECT_EQ(count_wrong([](const Place&) { return true; }), numbers_in(text).front());
    } else {
      ADD_FAILURE() << "no such fault was planted";
    }
  }

  /// Nothing else is wrong, and each tail is mostly wrong even where no other one is.
  void expect_tails(const std::string& text) {
    Place starts = product_.sizes;
    static const std::regex tail("(\\w+) from (\\d+)");
    for (std::sregex_iterator next(text.begin(), text.end(), tail), end; next != end; ++next) {
      starts[axis_in(next->str(1))] = std::stoll(next->str(2));
    }
    const auto tails_at = [&](const Place& at) {
      return (at[0] >= starts[0] ? 1 : 0) + (at[1] >= starts[1] ? 2 : 0) +
             (at[2] >= starts[2] ? 4 : 0);
    };
    EXPECT_EQ(count_wrong([&](const Place& at) { return tails_at(at) == 0; }), 0);
    for (const int alone : {1, 2, 4}) {
      const Part own = [&](const Place& at) { return tails_at(at) == alone; };
      EXPECT_GE(2 * count_wrong(own), std::ranges::count_if(product_.places, own));
    }
  }

  [[nodiscard]] std::int64_t count_wrong(const Part& part) const {
    std::int64_t wrong = 0;
    for (std::size_t i = 0; i < product_.places.size(); ++i) {
      const Place& at = product_.places[i];
      if (part(at) && product_.value(how_, at).value_or(output_.get(i)) != output_.get(i)) ++wrong;
    }
    return wrong;
  }

  const Product& product_;
  const Array& output_;
  Deviations how_;
};

TEST(Diagnosis, StatesOnlyWhatIsTrueOfTheOutput) {
  constexpr int trials = 200;
  int with_a_pattern = 0;
  std::set<std::string> stated;
  for (int seed = 0; seed < trials; ++seed) {
    std::mt19937 random(seed);
    const Product product(random);
    const Array output = faulty_output(product, random);
    const Evidence evidence{*product.operation, product.inputs, output};
    const Rules rules{Tolerance::integers};
    const Findings findings = compare(evidence, rules, all_blocks(product.operation->extent()));
    const auto patterns = diagnose(evidence, rules, findings, {Pass::integers}).patterns;
    std::string message = "seed " + std::to_string(seed);
    for (const Pattern& pattern : patterns) {
      message += "\n" + pattern.line();
      stated.insert(pattern.name);
    }
    SCOPED_TRACE(message);
    if (message.find("...") != std::string::npos) continue;  // A list that is cut short.
    Reader(product, output).read(patterns);
    with_a_pattern += patterns.empty() ? 0 : 1;
  }
  // Silence is always true.
  EXPECT_GT(with_a_pattern, trials * 3 / 4);
  EXPECT_THAT(stated,
              testing::IsSupersetOf({"terms-dropped", "batch-ignored", "shifted", "saturated",
                                     "constant-columns", "last-rows-and-columns", "one-tile",
                                     "periodic", "partly-right"}));
}

TEST(Diagnosis, FindsNoMistakeInNoiseWhateverTheProblem) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    for (const auto draw : {random_typed_gemm, random_general_conv, random_filter}) {
      const Case the_case{draw(seed)};
      const auto operation = operation_of(the_case.problem);
      const Arrays inputs = make_inputs(*operation, the_case, Pass::values);
      const Tensor tensor = operation->output();
      const Array noise = generate({"noise", tensor.element, tensor.shape}, Fill::uniform, seed);
      const Evidence evidence{*operation, inputs, noise};
      const Rules rules{Tolerance::worst_case};
      const Findings findings = compare(evidence, rules, all_blocks(operation->extent()));
      const Explanation explanation = explain(evidence, rules, findings, {});
      for (const Hypothesis& mistake : explanation.mistakes) {
        ADD_FAILURE() << mistake.pattern << " in " << case_id(the_case);
      }
    }
  }
}

}  // namespace
}  // namespace onegpu::app::test
