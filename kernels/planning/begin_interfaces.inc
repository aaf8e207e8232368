// From here to end_interfaces.inc, a shader's .inc file inside a struct declares that struct's
// members. planning/slot.hpp has their types.
// NOLINTBEGIN(*-macro-parentheses)
#define VALUE(name, value) static constexpr std::uint32_t name = value;
#define CONSTANT(id, name, value) ConstantSlot<id, #name> name{std::uint64_t{value}};
#define BEGIN_ARGUMENTS
#define ADDRESS(name) AddressSlot name{};
#define WORD(name) WordSlot<#name> name{};
#define REAL(name) RealSlot name{};
#define END_ARGUMENTS
// NOLINTEND(*-macro-parentheses)
