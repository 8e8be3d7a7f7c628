// Part of pairsieve.hpp: what a finder searches.
#ifndef PAIRSIEVE_QUERY_HPP
#define PAIRSIEVE_QUERY_HPP

#include "support.hpp"

namespace pairsieve {

namespace detail {

template <class T> constexpr std::uint32_t real_type_of() {
    using Real = std::remove_const_t<T>;
    static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>, "coordinates are float or double");
    return std::is_same_v<Real, float> ? PAIRSIEVE_F32 : PAIRSIEVE_F64;
}

template <class Vector> constexpr std::size_t dimensions_of() {
    constexpr std::size_t dimensions = sizeof(Vector) / (sizeof(typename Flat<Vector>::type));
    static_assert(dimensions == 2 || dimensions == 3, "a vector is a std::array or a built-in array of 2 or 3 numbers");
    return dimensions;
}

} // namespace detail

// Points or bounds, of float or double, in 2 or 3 dimensions.
class Coordinates {
public:
    // An array of std::array<T, D> or of T[D].
    template <class A, class Vector = detail::Element<A>>
    Coordinates(A &&vectors) : Coordinates(in_vectors<Vector>(std::data(vectors), std::size(vectors), 0)) {
        detail::borrow<A>();
    }

    // Such a vector as a member of each struct in an array.
    template <class A, class Vector, class Struct>
    Coordinates(A &&structs, Vector Struct::*vector)
        : Coordinates(in_vectors<Vector>(first(structs, vector), std::size(structs), sizeof(detail::Element<A>))) {
        detail::borrow<A>();
    }

    // A member for each axis.
    template <class A, class T, class Struct>
    Coordinates(A &&structs, T Struct::*x, T Struct::*y, T Struct::*z = nullptr)
        : Coordinates({first(structs, x), first(structs, y), first(structs, z), sizeof(detail::Element<A>)},
                      detail::real_type_of<T>(), z ? 3 : 2, std::size(structs)) {
        detail::borrow<A>();
    }

    // An array for each axis.
    template <class X, class Y, class... Z, class = detail::Element<Y>>
    Coordinates(X &&x, Y &&y, Z &&...z)
        : Coordinates({std::data(x), std::data(y), nullptr, 0}, detail::real_type_of<detail::Element<X>>(),
                      2 + sizeof...(z), std::size(x)) {
        detail::borrow<X, Y, Z...>();
        using Real = const detail::Element<X>;
        static_assert(sizeof...(z) <= 1, "there are at most 3 axes");
        static_assert(
            (std::is_same_v<Real, const detail::Element<Y>> && ... && std::is_same_v<Real, const detail::Element<Z>>),
            "the axes must have one type");
        detail::check_len("y", std::size(y), len_);
        ((detail::check_len("z", std::size(z), len_), raw_.z = std::data(z)), ...);
    }

    // `len` shapes from the first one's x on, `stride` bytes apart or else packed.
    template <class T>
    static Coordinates strided(const T *x, std::size_t len, std::uint32_t dimensions, std::size_t stride = 0) {
        return Coordinates({x, nullptr, nullptr, stride}, detail::real_type_of<T>(), dimensions, len);
    }

private:
    friend class Query;

    Coordinates(pairsieve_coordinates raw, std::uint32_t real_type, std::uint32_t dimensions, std::size_t len)
        : raw_(raw), real_type_(real_type), dimensions_(dimensions), len_(len) {}

    template <class Vector> static Coordinates in_vectors(const void *x, std::size_t len, std::size_t stride) {
        using Real = typename detail::Flat<Vector>::type;
        return strided(static_cast<const Real *>(x), len, detail::dimensions_of<Vector>(), stride);
    }

    template <class A, class Member> static const void *first(const A &structs, Member member) {
        return member && std::size(structs) ? &(std::data(structs)->*member) : nullptr;
    }

    pairsieve_coordinates raw_;
    std::uint32_t real_type_, dimensions_;
    std::size_t len_;
};

// It borrows the coordinates, and copies the cell.
class Query {
public:
    // Boxes that overlap or touch.
    static Query boxes(Coordinates lower, Coordinates upper) {
        detail::check_len("upper", upper.len_, lower.len_);
        require(lower.real_type_ == upper.real_type_ && lower.dimensions_ == upper.dimensions_,
                "the lower and upper bounds must have the same type and dimensions");
        Query query(PAIRSIEVE_BOXES, lower);
        query.raw_.lower = lower.raw_;
        query.raw_.upper = upper.raw_;
        return query;
    }

    // Points that are at most `cutoff` apart.
    static Query points(Coordinates positions, double cutoff) {
        Query query(PAIRSIEVE_POINTS, positions);
        query.raw_.points = positions.raw_;
        query.raw_.cutoff = cutoff;
        return query;
    }

    // An array of the cell's vectors.
    template <class A>
    [[nodiscard]] Query in_cell(const A &vectors, std::array<bool, 3> periodic = {true, true, true}) const {
        constexpr std::size_t dimensions = detail::dimensions_of<detail::Element<const A>>();
        require(dimensions == raw_.dimensions && dimensions == std::size(vectors),
                "the cell must have as many dimensions as the points");
        Query copy = *this;
        for (std::size_t axis = 0; axis < dimensions; ++axis) {
            std::copy_n(std::data(std::data(vectors)[axis]), dimensions, &copy.cell_[axis * dimensions]);
            copy.raw_.periodic[axis] = periodic[axis];
        }
        return copy;
    }

    // All but the first `count` shapes are ghosts.
    [[nodiscard]] Query owned(std::size_t count) const {
        require(count <= raw_.len, "`owned` is more than the number of shapes");
        return with(&pairsieve_query::ghosts, raw_.len - count);
    }

    [[nodiscard]] Query max_pairs(std::uint64_t limit) const {
        require(limit > 0, "`max_pairs` must be positive");
        return with(&pairsieve_query::max_pairs, limit);
    }

    [[nodiscard]] Query excluding_nearest_image_only() const {
        return with(&pairsieve_query::excludes_nearest_image_only, std::uint8_t{1});
    }

    [[nodiscard]] Query one_based() const { return with(&pairsieve_query::base, std::uint32_t{1}); }

private:
    friend class Finder;

    Query(std::uint32_t kind, const Coordinates &shapes) {
        raw_.size = sizeof raw_;
        raw_.kind = kind;
        raw_.dimensions = shapes.dimensions_;
        raw_.real_type = shapes.real_type_;
        raw_.len = shapes.len_;
    }

    static void require(bool holds, const char *message) {
        if (!holds) throw Error(PAIRSIEVE_BAD_ARGUMENT, message);
    }

    template <class T> Query with(T pairsieve_query::*field, T value) const {
        Query copy = *this;
        copy.raw_.*field = value;
        return copy;
    }

    template <class Index, class Offset = Index> pairsieve_query for_outputs() const {
        static_assert(sizeof(Index) >= 4, "indices have 32 or 64 bits");
        static_assert(sizeof(Offset) == 8 || detail::same_type<Index, Offset>,
                      "offsets have the index type or 64 bits");
        pairsieve_query raw = raw_;
        raw.index_type = detail::type_of<Index>();
        raw.offset_type = detail::type_of<Offset>();
        if (raw.periodic[0] || raw.periodic[1] || raw.periodic[2]) raw.cell = cell_.data();
        return raw;
    }

    pairsieve_query raw_{};
    std::array<double, 9> cell_{};
};

} // namespace pairsieve

#endif
