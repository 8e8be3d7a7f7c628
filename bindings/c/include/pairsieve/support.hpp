// Part of pairsieve.hpp: errors, and the arrays that calls take.
#ifndef PAIRSIEVE_SUPPORT_HPP
#define PAIRSIEVE_SUPPORT_HPP

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "../pairsieve.h"

namespace pairsieve {

class Error : public std::runtime_error {
public:
    Error(pairsieve_status status, const std::string &message) : runtime_error(message), status_(status) {}
    pairsieve_status status() const noexcept { return status_; }

private:
    pairsieve_status status_;
};

// A pointer and a length, for code that has no std::span.
template <class T> class span {
public:
    constexpr span(T *data, std::size_t size) noexcept : data_(data), size_(size) {}
    constexpr T *data() const noexcept { return data_; }
    constexpr std::size_t size() const noexcept { return size_; }
    constexpr T *begin() const noexcept { return data_; }
    constexpr T *end() const noexcept { return data_ + size_; }
    constexpr T &operator[](std::size_t index) const noexcept { return data_[index]; }

private:
    T *data_;
    std::size_t size_;
};

namespace detail {

[[noreturn]] inline void fail(pairsieve_status status) { throw Error(status, pairsieve_last_error()); }

inline void check(pairsieve_status status) {
    if (status != PAIRSIEVE_OK) fail(status);
}

// Calls a C function, and returns what it writes through its last argument.
template <class Result, class Function, class... Arguments> Result get(Function function, Arguments... arguments) {
    Result result{};
    check(function(arguments..., &result));
    return result;
}

inline void require(bool holds, const char *message) {
    if (!holds) throw Error(PAIRSIEVE_BAD_ARGUMENT, message);
}

inline void check_len(const char *name, std::size_t len, std::size_t expected) {
    if (len == expected) return;
    throw Error(PAIRSIEVE_BAD_ARGUMENT, std::string(name) + " has length " + std::to_string(len) +
                                            ", but should have " + std::to_string(expected));
}

template <class T> constexpr std::uint32_t type_of() {
    if constexpr (std::is_enum_v<T>) {
        return type_of<std::underlying_type_t<T>>();
    } else {
        static_assert(std::is_integral_v<T> && sizeof(T) <= 8, "the array must hold integers");
        constexpr bool is_signed = std::is_signed_v<T>;
        switch (sizeof(T)) {
        case 1: return is_signed ? PAIRSIEVE_I8 : PAIRSIEVE_U8;
        case 2: return is_signed ? PAIRSIEVE_I16 : PAIRSIEVE_U16;
        case 4: return is_signed ? PAIRSIEVE_I32 : PAIRSIEVE_U32;
        default: return is_signed ? PAIRSIEVE_I64 : PAIRSIEVE_U64;
        }
    }
}

// What an array holds, and the integer that this is made of: both const if the array is.
template <class Array> using Element = std::remove_pointer_t<decltype(std::data(std::declval<Array &>()))>;
template <class T> struct Flat { using type = std::remove_extent_t<T>; };
template <class T, std::size_t N> struct Flat<std::array<T, N>> { using type = T; };
template <class T, std::size_t N> struct Flat<const std::array<T, N>> { using type = const T; };
template <class Array> using Integer = typename Flat<Element<Array>>::type;

template <class Array> constexpr std::size_t width = sizeof(Element<Array>) / (sizeof(Integer<Array>));
template <class Array> std::size_t integers(const Array &array) { return std::size(array) * width<Array>; }

template <class A, class B> constexpr bool same_type = type_of<A>() == type_of<B>();
template <class... Arrays> constexpr bool writable = (!std::is_const_v<Element<Arrays>> && ...);

template <class T> constexpr bool is_vector = false;
template <class T, class Allocator> constexpr bool is_vector<std::vector<T, Allocator>> = true;

template <class T> constexpr bool owns_items = is_vector<T> || std::is_array_v<T>;
template <class T, std::size_t N> constexpr bool owns_items<std::array<T, N>> = true;

// A temporary's items would be gone before the list, query or builder that borrows them is used.
template <class... Arrays> constexpr void borrow() {
    static_assert((!owns_items<std::remove_const_t<Arrays>> && ...), "a temporary array cannot be borrowed");
}

constexpr bool has_rows(std::uint32_t layout) {
    return layout == PAIRSIEVE_OFFSETS || layout == PAIRSIEVE_PADDED || layout == PAIRSIEVE_POINTERS;
}

// An output that is a vector grows before a call and is trimmed after it. Other arrays stay as they are.
template <class Array> void grow(Array &array, std::size_t size) {
    if constexpr (is_vector<Array>) array.resize(std::max(array.size(), size));
}
template <class Array> void trim(Array &array, std::size_t size) {
    if constexpr (is_vector<Array>) array.resize(size);
}

template <class Loop> void run_loop(void *loop, std::uint32_t count, pairsieve_task task, void *data) noexcept {
    try {
        (*static_cast<Loop *>(loop))(count, [=]() noexcept { task(data); });
    } catch (...) {
        // The calling thread does whatever the loop has left undone, so the call still succeeds.
    }
}

// Gives `loop` to a handle, which needs the result for as long as it uses the loop.
template <class Set, class Handle, class Loop>
std::shared_ptr<void> lend_loop(Set set, Handle *handle, Loop loop, std::uint32_t threads) {
    auto kept = std::make_shared<Loop>(std::move(loop));
    check(set(handle, run_loop<Loop>, kept.get(), threads));
    return kept;
}

struct Free {
    void operator()(pairsieve_table *table) const noexcept { pairsieve_table_free(table); }
    void operator()(pairsieve_sieve *sieve) const noexcept { pairsieve_sieve_free(sieve); }
    void operator()(pairsieve_finder *finder) const noexcept { pairsieve_finder_free(finder); }
    void operator()(pairsieve_tracker *tracker) const noexcept { pairsieve_tracker_free(tracker); }
};

} // namespace detail

} // namespace pairsieve

#endif
