#include "verify/blind_spots.hpp"

#include "verify/blocks.hpp"

namespace onegpu::app {
namespace {

/// A mistake that shows in fewer than one element of so many can well show in none.
constexpr std::uint64_t rarest_showing = 16;

/// What a kernel that has no other fault would give. Only the blocks are defined.
Array output_of(const Mistake& mistake, const Operation& operation, const Arrays& inputs,
                const std::vector<Block>& blocks, const Rules& rules) {
  Arrays misread = clone(inputs);
  mistake.misread(misread);
  const auto reference = operation.reference(misread);
  Array output(operation.output().element, operation.output().shape);
  Expected expected;
  for (const Block& block : blocks) {
    if (rules.checkpoint) rules.checkpoint();
    const bool exact = rules.tolerance == Tolerance::none;
    reference->evaluate(block, exact ? Tolerance::none : Tolerance::worst_case, expected);
    for (std::uint64_t at = 0; at < block.size(); ++at) {
      output.set(operation.extent().index(block, at / block.columns, at % block.columns),
                 static_cast<float>(expected.values[at]));
    }
  }
  return output;
}

}  // namespace

std::vector<Pattern> blind_spots(const Operation& operation, const Arrays& inputs,
                                 const Rules& rules) {
  const std::vector<Block> blocks = sample_blocks(operation.extent(), 0, 0, {});
  std::vector<Pattern> unseen;
  for (const Mistake& mistake : operation.subtle_mistakes()) {
    const Array output = output_of(mistake, operation, inputs, blocks, rules);
    const Findings findings = compare({operation, inputs, output}, rules, blocks);
    if (findings.mismatches * rarest_showing < findings.checked) {
      unseen.push_back({mistake.pattern, mistake.explanation});
    }
  }
  return unseen;
}

}  // namespace onegpu::app
