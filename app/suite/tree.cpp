#include "suite/tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "model/text.hpp"
#include "suite/limits.hpp"

namespace onegpu::app {
namespace {

constexpr std::size_t text_bytes_a_node = 32;

std::uint32_t small(std::size_t size) { return static_cast<std::uint32_t>(size); }

void refuse_duplicates(const std::vector<Member>& members) {
  std::vector<std::size_t> order(members.size());
  std::iota(order.begin(), order.end(), 0);
  const auto key = [&](std::size_t i) { return std::string_view(members[i].key.text); };
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(key(i), i); });
  const auto twice = std::ranges::adjacent_find(order, {}, key);
  if (twice == order.end()) return;
  fail(members[twice[1]].key.place,
       fmt::format("duplicate key {}, first given on line {}", in_quotes(key(*twice)),
                   members[*twice].key.place.line));
}

/// Puts in the place of "<<" the members of its maps that are not there yet.
void merge_in(std::vector<Member>& members) {
  const auto merge = std::ranges::find(members, "<<", [](const Member& m) { return m.key.text; });
  if (merge == members.end()) return;
  const Node from = merge->value;
  members.erase(merge);
  std::set<std::string> keys;
  for (const Member& member : members) keys.insert(member.key.text);
  for (const Node& map : from.is(NodeKind::list) ? from.items() : std::vector{from}) {
    for (Member& member : map.members()) {
      if (keys.insert(member.key.text).second) members.push_back(std::move(member));
    }
  }
}

}  // namespace

bool Node::is(NodeKind kind) const { return tree_->nodes_[index_].kind == kind; }

Place Node::place() const {
  const auto& node = tree_->nodes_[index_];
  return {tree_->source_, node.line, node.column};
}

void Node::expect(NodeKind kind, std::string_view what) const {
  constexpr std::array<std::string_view, 4> found{"nothing", "a single value", "a list", "a map"};
  if (is(kind)) return;
  fail(place(), fmt::format("expected {}, but found {}", what,
                            found.at(static_cast<std::size_t>(tree_->nodes_[index_].kind))));
}

Word Node::word() const {
  expect(NodeKind::scalar, "a single value");
  const auto& node = tree_->nodes_[index_];
  return {std::string(trim(std::string_view(tree_->text_).substr(node.begin, node.size))), place()};
}

std::vector<Node> Node::children() const {
  const auto& node = tree_->nodes_[index_];
  std::vector<Node> nodes;
  nodes.reserve(node.size);
  for (const std::uint32_t link : std::span(tree_->links_).subspan(node.begin, node.size)) {
    nodes.emplace_back(*tree_, link);
  }
  return nodes;
}

std::vector<Node> Node::items() const {
  expect(NodeKind::list, "a list");
  return children();
}

std::vector<Member> Node::members() const {
  expect(NodeKind::map, "keys with values");
  const std::vector<Node> nodes = children();
  std::vector<Member> members;
  members.reserve(nodes.size() / 2);
  for (std::size_t i = 0; i + 1 < nodes.size(); i += 2) {
    Word key = nodes[i].word();
    members.push_back({{canonical_word(key.text), key.place}, nodes[i + 1], std::move(key.text)});
  }
  refuse_duplicates(members);
  merge_in(members);
  return members;
}

const Member* find_member(std::span<const Member> members, std::string_view key) {
  const auto found =
      std::ranges::find_if(members, [&](const auto& m) { return m.key.text == key; });
  return found == members.end() ? nullptr : &*found;
}

void Tree::attach(std::uint32_t index, std::size_t new_weight, const Place& place) {
  weight_ += new_weight;
  if (weight_ > limits::nodes) {
    fail(place, fmt::format("the file holds more than the limit of {} keys and values, with its "
                            "aliases expanded",
                            limits::nodes));
  }
  if (open_.size() + nodes_[index].depth > limits::nesting) {
    fail(place, fmt::format("aliases nest deeper than the limit of {}", limits::nesting));
  }
  pending_.push_back(index);
  if (open_.empty()) return;
  Stored& parent = open_.back();
  parent.weight += nodes_[index].weight;
  parent.depth = std::max(parent.depth, static_cast<std::uint8_t>(nodes_[index].depth + 1));
  if (pending_.size() - parent.begin > limits::cases) {
    fail(place, fmt::format("this list is longer than the limit of {} cases", limits::cases));
  }
}

std::uint32_t Tree::store(const Stored& node, std::size_t new_weight) {
  nodes_.push_back(node);
  const std::uint32_t index = small(nodes_.size() - 1);
  attach(index, new_weight, {source_, node.line, node.column});
  return index;
}

std::uint32_t Tree::add_null(const Place& place) { return store({place.line, place.column}, 1); }

std::uint32_t Tree::add_scalar(std::string_view text, const Place& place) {
  const std::uint32_t weight = small(1 + text.size() / text_bytes_a_node);
  const std::uint32_t begin = small(text_.size());
  text_ += text;
  return store({place.line, place.column, begin, small(text.size()), weight, NodeKind::scalar},
               weight);
}

void Tree::open(NodeKind kind, const Place& place) {
  if (open_.size() >= limits::nesting) {
    fail(place, fmt::format("lists and maps nest deeper than the limit of {}", limits::nesting));
  }
  open_.push_back({place.line, place.column, small(pending_.size()), 0, 1, kind, 1});
}

std::uint32_t Tree::close() {
  Stored node = open_.back();
  open_.pop_back();
  const auto first_child = pending_.begin() + node.begin;
  node.begin = small(links_.size());
  links_.insert(links_.end(), first_child, pending_.end());
  node.size = small(links_.size() - node.begin);
  pending_.erase(first_child, pending_.end());
  return store(node, 1);
}

void Tree::alias(std::uint32_t index, const Place& place) {
  attach(index, nodes_[index].weight, place);
}

std::vector<Node> Tree::documents() const {
  std::vector<Node> nodes;
  for (const std::uint32_t index : pending_) nodes.emplace_back(*this, index);
  return nodes;
}

}  // namespace onegpu::app
