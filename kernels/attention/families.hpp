// The families of attention. A tile of theirs is m rows by n keys, for heads of V up to k wide.
#pragma once

#include <string>

#include "attention/passes.hpp"
#include "families/table.hpp"

namespace onegpu::planning {

class AttentionFamily : public FamilyOf<Attention> {
 public:
  using FamilyOf::FamilyOf;

  [[nodiscard]] std::string shape_obstacle(const Tile& tile,
                                           const Attention& attention) const override {
    if (attention.value_dim <= tile.k) return {};
    return "takes a value_dim of at most " + std::to_string(tile.k);
  }
};

const AttentionFamily& attention_prompt();
const AttentionFamily& attention_split_kv();
const AttentionFamily& attention_plain();

const Table<AttentionFamily>& attention_table();

}  // namespace onegpu::planning
