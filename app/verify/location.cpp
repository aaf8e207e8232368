#include "verify/location.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

namespace onegpu::app {
namespace {

constexpr std::uint64_t longest_period = 1024;

struct Tally {
  std::uint64_t checked = 0, wrong = 0;

  void add(Mark mark) {
    checked += mark == Mark::unchecked ? 0 : 1;
    wrong += mark == Mark::wrong ? 1 : 0;
  }
  /// A faulty element can be right by chance, so no pattern asks for all of them.
  [[nodiscard]] bool wrong_in(double share) const {
    return wrong > 0 && static_cast<double>(wrong) >= share * static_cast<double>(checked);
  }
};

/// Calls `visit(coordinates, mark)` for each element.
template <typename Visit>
void each_mark(const Marks& marks, Visit visit) {
  Shape at(marks.shape.size());
  for (const Mark mark : marks.elements) {
    if (mark != Mark::unchecked) visit(at, mark);
    for (std::size_t axis = at.size(); axis-- > 0;) {
      if (++at[axis] < marks.shape[axis]) break;
      at[axis] = 0;
    }
  }
}

/// The marks at each position of one axis, over all the other axes.
struct Profile {
  std::vector<Tally> tallies;
  std::uint64_t first = 0, last = 0;  ///< The outermost positions with a wrong element.

  /// The start of the run at the end in which most elements are wrong.
  [[nodiscard]] std::uint64_t tail() const {
    std::uint64_t start = tallies.size();
    while (start > 0 && tallies[start - 1].wrong_in(0.6)) --start;
    return start > 0 ? start : tallies.size();
  }
};

std::vector<Profile> profiles_of(const Marks& marks) {
  std::vector<Profile> profiles;
  for (const std::uint64_t length : marks.shape)
    profiles.push_back({std::vector<Tally>(length), length});
  each_mark(marks, [&](const Shape& at, Mark mark) {
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
      Profile& profile = profiles[axis];
      profile.tallies[at[axis]].add(mark);
      if (mark != Mark::wrong) continue;
      profile.first = std::min(profile.first, at[axis]);
      profile.last = std::max(profile.last, at[axis]);
    }
  });
  return profiles;
}

std::string box_text(const std::vector<Profile>& profiles) {
  std::vector<std::string> ranges;
  ranges.reserve(profiles.size());
  for (const Profile& p : profiles) {
    ranges.push_back(p.first == p.last ? std::to_string(p.first)
                                       : fmt::format("{}..{}", p.first, p.last));
  }
  return fmt::format("[{}]", fmt::join(ranges, ", "));
}

class Locator {
 public:
  Locator(const Marks& marks, const Tensor& tensor)
      : marks_(marks), tensor_(tensor), profiles_(profiles_of(marks)) {
    for (const Mark mark : marks.elements) all_.add(mark);
  }

  [[nodiscard]] const Tally& all() const { return all_; }

  /// The region, if it holds all wrong elements and is wrong in at least this share.
  [[nodiscard]] std::optional<Pattern> region(const std::vector<Region>& regions,
                                              double share) const {
    for (const Region& region : regions) {
      Tally inside;
      for (std::uint64_t i = 0; i < marks_.elements.size(); ++i) {
        if (region.contains(i)) {
          inside.add(marks_.elements[i]);
        } else if (marks_.elements[i] == Mark::wrong) {
          break;
        }
      }
      if (explains(inside, share)) return Pattern{region.pattern, region.explanation};
    }
    return {};
  }

  [[nodiscard]] std::optional<Pattern> tails() const {
    Shape starts;
    std::vector<std::string> words;
    std::vector<std::string> parts;
    for (std::size_t axis = 0; axis < profiles_.size(); ++axis) {
      starts.push_back(profiles_[axis].tail());
      if (starts.back() == marks_.shape[axis]) continue;
      words.push_back(axis_word(axis));
      parts.push_back(fmt::format("{} from {}", words.back(), starts.back()));
    }
    const Tally inside =
        tally([&](const Shape& at) { return !std::ranges::equal(at, starts, std::less<>()); });
    if (!explains(inside, 0.6)) return {};
    return Pattern{fmt::format("last-{}", fmt::join(words, "-and-")),
                   fmt::format("only the {} are wrong", fmt::join(parts, " and the "))};
  }

  [[nodiscard]] std::optional<Pattern> tile() const {
    const Tally inside = tally([&](const Shape& at) {
      return std::ranges::equal(at, profiles_, [](std::uint64_t position, const Profile& profile) {
        return profile.first <= position && position <= profile.last;
      });
    });
    if (!explains(inside, 0.7)) return {};
    return Pattern{all_.wrong == 1 ? "one-element" : "one-tile",
                   fmt::format("only {}{} is wrong", tensor_.name, box_text(profiles_))};
  }

  [[nodiscard]] std::optional<Pattern> periodic() const {
    for (std::size_t axis = profiles_.size(); axis-- > 0;) {
      const std::vector<Tally>& tallies = profiles_[axis].tallies;
      for (std::uint64_t period = 2; period <= std::min(longest_period, tallies.size() / 2);
           ++period) {
        const Shape residues = repeating_residues(tallies, period);
        if (residues.empty()) continue;
        return Pattern{"periodic", fmt::format("only {} whose index modulo {} is {} are wrong",
                                               axis_word(axis), period, listed(residues))};
      }
    }
    return {};
  }

 private:
  template <typename Inside>
  [[nodiscard]] Tally tally(Inside inside) const {
    Tally result;
    each_mark(marks_, [&](const Shape& at, Mark mark) {
      if (inside(at)) result.add(mark);
    });
    return result;
  }

  [[nodiscard]] bool explains(const Tally& part, double share) const {
    return part.wrong == all_.wrong && part.checked < all_.checked && part.wrong_in(share);
  }

  [[nodiscard]] std::string axis_word(std::size_t axis) const {
    if (!tensor_.axes.empty()) return tensor_.axes.at(axis);
    const std::size_t from_end = marks_.shape.size() - 1 - axis;
    if (from_end < 2) return from_end == 0 ? "columns" : "rows";
    return "batches";
  }

  /// The residues that have wrong elements, if nearly all their positions do and others have none.
  static Shape repeating_residues(const std::vector<Tally>& tallies, std::uint64_t period) {
    std::vector<Tally> classes(period);
    for (std::uint64_t i = 0; i < tallies.size(); ++i) {
      if (tallies[i].checked > 0)
        classes[i % period].add(tallies[i].wrong > 0 ? Mark::wrong : Mark::right);
    }
    Shape residues;
    bool some_right = false;
    for (std::uint64_t residue = 0; residue < period; ++residue) {
      const Tally& tally = classes[residue];
      some_right = some_right || (tally.wrong == 0 && tally.checked > 0);
      if (tally.wrong == 0) continue;
      if (tally.wrong < 2 || !tally.wrong_in(0.9)) return {};
      residues.push_back(residue);
    }
    return some_right ? residues : Shape{};
  }

  static std::string listed(const Shape& residues) {
    constexpr std::size_t most = 8;
    if (residues.size() > 2 && residues.back() - residues.front() + 1 == residues.size()) {
      return fmt::format("{}..{}", residues.front(), residues.back());
    }
    const auto shown = std::span(residues).first(std::min(most, residues.size()));
    return fmt::format("{}{}", fmt::join(shown, ", "), residues.size() > most ? ", ..." : "");
  }

  const Marks& marks_;
  const Tensor& tensor_;
  std::vector<Profile> profiles_;
  Tally all_;
};

}  // namespace

std::string bounding_box(const Marks& marks) { return box_text(profiles_of(marks)); }

std::optional<Pattern> locate(const Marks& marks, const Tensor& tensor,
                              const std::vector<Region>& regions) {
  const Locator locator(marks, tensor);
  if (locator.all().wrong == 0) return {};
  // The most telling first: a region that is wrong throughout, before one that only holds them.
  std::optional<Pattern> pattern = locator.region(regions, 0.7);
  if (!pattern && locator.all().wrong > 1) pattern = locator.tails();
  if (!pattern) pattern = locator.tile();
  if (!pattern) pattern = locator.region(regions, 0.25);
  return pattern ? pattern : locator.periodic();
}

}  // namespace onegpu::app
