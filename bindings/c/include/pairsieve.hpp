// pairsieve for C++17: owning handles, typed lists and exceptions over pairsieve.h, whose rules hold.
// The manual is docs/c.md.
//
// An array is anything with std::data and std::size: a std::vector, a std::span, a built-in array or
// a pairsieve::span. Builders, lists and queries borrow their arrays.
#ifndef PAIRSIEVE_HPP
#define PAIRSIEVE_HPP

#include "pairsieve/finder.hpp"
#include "pairsieve/sieve.hpp"
#include "pairsieve/tracker.hpp"

namespace pairsieve {

namespace detail {

inline std::vector<std::string> names(const char *(*name_of)(std::uint32_t)) {
    std::vector<std::string> all;
    while (const char *name = name_of(static_cast<std::uint32_t>(all.size()))) all.emplace_back(name);
    return all;
}

} // namespace detail

inline std::vector<std::string> engines() { return detail::names(pairsieve_engine_name); }
inline std::vector<std::string> available_backends() { return detail::names(pairsieve_backend_name); }

} // namespace pairsieve

#endif
