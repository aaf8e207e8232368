#include "verify/location.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "verify/axes.hpp"
#include "verify/right_parts.hpp"
#include "verify/tally.hpp"

namespace onegpu::app {
namespace {

constexpr std::uint64_t longest_period = 1024;

/// The marks at each position of one axis, over all the other axes.
struct Profile {
  std::vector<Tally> tallies;
  std::uint64_t first = 0, last = 0;  ///< The outermost positions with a wrong element.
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

std::string box_around(const std::vector<Profile>& profiles) {
  Shape first;
  Shape last;
  for (const Profile& profile : profiles) {
    first.push_back(profile.first);
    last.push_back(profile.last);
  }
  return box_text(first, last);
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
        const Mark mark = marks_.elements[i];
        if (mark == Mark::unchecked) continue;
        const bool is_inside = region.contains(i);
        if (is_inside) inside.add(mark);
        const bool is_too_large =
            share * static_cast<double>(inside.checked) > static_cast<double>(all_.wrong);
        if (is_too_large || (!is_inside && mark == Mark::wrong)) break;
      }
      if (!explains(inside, share)) continue;
      const std::string rest = region.rest.empty() ? "" : "; " + region.rest + " is right";
      return Pattern{region.pattern, region.explanation + rest};
    }
    return {};
  }

  /// A region that holds all wrong elements, however few of its own they are.
  [[nodiscard]] std::optional<Pattern> right_outside(std::vector<Region> regions) const {
    std::erase_if(regions, [](const Region& one) { return one.rest.empty(); });
    return all_.wrong < 8 ? std::nullopt : region(regions, 0);
  }

  [[nodiscard]] std::optional<Pattern> tails() const {
    // One axis's wrong end makes every position of another look partly wrong. So each is looked at
    // apart from the others' ends, until none of them moves.
    Shape starts = marks_.shape;
    bool moved = true;
    for (int round = 0; round < 3 && moved; ++round) {
      const Shape before = starts;
      for (std::size_t axis = 0; axis < starts.size(); ++axis) starts[axis] = tail_of(axis, starts);
      moved = starts != before;
    }
    const auto is_in_a_tail = [&](const Shape& at) {
      return !std::ranges::equal(at, starts, std::less<>());
    };
    if (moved || !explains(tally(marks_, is_in_a_tail), 0.6)) return {};
    std::vector<std::string> words;
    std::vector<std::string> parts;
    for (std::size_t axis = 0; axis < starts.size(); ++axis) {
      if (starts[axis] == marks_.shape[axis]) continue;
      words.push_back(axis_word(tensor_, axis));
      parts.push_back(fmt::format("{} from {}", words.back(), starts[axis]));
    }
    return Pattern{fmt::format("last-{}", fmt::join(words, "-and-")),
                   fmt::format("only the {} are wrong", fmt::join(parts, " and the "))};
  }

  [[nodiscard]] std::optional<Pattern> tile() const {
    const Tally inside = tally(marks_, [&](const Shape& at) {
      return std::ranges::equal(at, profiles_, [](std::uint64_t position, const Profile& profile) {
        return profile.first <= position && position <= profile.last;
      });
    });
    if (!explains(inside, 0.7) || (all_.wrong > 1 && 2 * inside.checked > all_.checked)) return {};
    return Pattern{all_.wrong == 1 ? "one-element" : "one-tile",
                   fmt::format("only {}{} is wrong", tensor_.name, box_around(profiles_))};
  }

  [[nodiscard]] std::optional<Pattern> periodic() const {
    for (std::size_t axis = profiles_.size(); axis-- > 0;) {
      const std::vector<Tally>& tallies = profiles_[axis].tallies;
      for (std::uint64_t period = 2; period <= std::min(longest_period, tallies.size() / 2);
           ++period) {
        const Shape residues = repeating_residues(tallies, period);
        if (residues.empty()) continue;
        return Pattern{"periodic", fmt::format("only {} whose index modulo {} is {} are wrong",
                                               axis_word(tensor_, axis), period, listed(residues))};
      }
    }
    return {};
  }

 private:
  /// The start of the run at the axis's end in which most elements are wrong; else its length.
  [[nodiscard]] std::uint64_t tail_of(std::size_t axis, Shape ends) const {
    const std::uint64_t length = ends[axis] = marks_.shape[axis];
    if (length == 1 || profiles_[axis].last + 1 < length) return length;
    std::vector<Tally> tallies(length);
    each_mark(marks_, [&](const Shape& at, Mark mark) {
      if (std::ranges::equal(at, ends, std::less<>())) tallies[at[axis]].add(mark);
    });
    std::uint64_t start = length;
    while (start > 0 && tallies[start - 1].wrong_in(0.6)) --start;
    return start > 0 ? start : length;
  }

  [[nodiscard]] bool explains(const Tally& part, double share) const {
    return part.wrong == all_.wrong && part.checked < all_.checked && part.wrong_in(share);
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

  const Marks& marks_;
  const Tensor& tensor_;
  std::vector<Profile> profiles_;
  Tally all_;
};

}  // namespace

std::string bounding_box(const Marks& marks) { return box_around(profiles_of(marks)); }

std::optional<Pattern> locate(const Marks& marks, const Tensor& tensor,
                              const std::vector<Region>& regions) {
  const Locator locator(marks, tensor);
  if (locator.all().wrong == 0) return {};
  // The most telling first: a region that is wrong throughout, before one that only holds them.
  std::optional<Pattern> pattern = locator.region(regions, 0.7);
  if (!pattern && locator.all().wrong > 1) pattern = locator.tails();
  if (!pattern) pattern = locator.tile();
  if (!pattern) pattern = locator.region(regions, 0.25);
  if (!pattern) pattern = locator.periodic();
  if (!pattern) pattern = locator.right_outside(regions);
  return pattern ? pattern : right_part(marks, tensor);
}

}  // namespace onegpu::app
