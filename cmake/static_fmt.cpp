// The part of fmt 9 that its shared library holds. Compiled once here, it saves some seconds in
// every file that formats text, and the tool still needs no shared library for it.
#include <fmt/format-inl.h>

namespace detail = fmt::detail;  // NOLINT(misc-unused-alias-decls): the instantiations use it

template detail::locale_ref::locale_ref(const std::locale&);
template std::locale detail::locale_ref::get<std::locale>() const;
template char detail::decimal_point_impl<char>(detail::locale_ref);
template detail::thousands_sep_result<char> detail::thousands_sep_impl<char>(detail::locale_ref);
template detail::dragonbox::decimal_fp<float> detail::dragonbox::to_decimal(float) noexcept;
template detail::dragonbox::decimal_fp<double> detail::dragonbox::to_decimal(double) noexcept;
