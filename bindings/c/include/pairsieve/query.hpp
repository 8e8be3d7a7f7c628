// Part of pairsieve.hpp: what a finder searches.
#ifndef PAIRSIEVE_QUERY_HPP
#define PAIRSIEVE_QUERY_HPP

#include "table.hpp"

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

// A float or a double for each shape.
class Radii {
public:
    template <class A, class T = detail::Element<A>>
    Radii(A &&values) : raw_{std::data(values), detail::real_type_of<T>(), 0}, len_(std::size(values)) {
        detail::borrow<A>();
    }

    // A member of each struct in an array.
    template <class A, class T, class Struct>
    Radii(A &&structs, T Struct::*member)
        : raw_{std::size(structs) ? &(std::data(structs)->*member) : nullptr, detail::real_type_of<T>(),
               sizeof(detail::Element<A>)},
          len_(std::size(structs)) {
        detail::borrow<A>();
    }

private:
    friend class Query;
    pairsieve_column raw_;
    std::size_t len_;
};

// It copies cells and cutoffs, and borrows all other arrays.
class Query {
public:
    // Boxes that overlap or touch.
    static Query boxes(Coordinates lower, Coordinates upper) {
        Query query(PAIRSIEVE_BOXES, lower);
        query.check_bounds(lower, upper);
        query.raw_.lower = lower.raw_;
        query.raw_.upper = upper.raw_;
        return query;
    }

    // Points that are at most `cutoff` apart.
    static Query points(Coordinates positions, double cutoff) {
        Query query(PAIRSIEVE_POINTS, positions);
        query.raw_.cutoff = cutoff;
        return query;
    }

    // Centres that are at most the sum of their radii apart.
    static Query spheres(Coordinates centres, Radii radii) {
        Query query(PAIRSIEVE_SPHERES, centres);
        query.raw_.radii = radii.raw_;
        query.reach_len_ = radii.len_;
        return query;
    }

    // Points that are at most cutoffs[a][b] apart, for their types a and b. `cutoffs` is an array of rows.
    template <class A> static Query typed_points(Coordinates positions, Column types, const A &cutoffs) {
        Query query(PAIRSIEVE_TYPED_POINTS, positions);
        query.raw_.types = types.raw;
        query.reach_len_ = types.len;
        query.raw_.cutoffs_len = std::size(cutoffs);
        append_square(query.cutoffs_, cutoffs, std::size(cutoffs), "`cutoffs` must be a square matrix");
        return query;
    }

    // Only pairs of one of the query's shapes and one of these. A table, radii and types list those, and then these.
    [[nodiscard]] Query against_points(Coordinates positions) const {
        Query copy = against(positions, raw_.kind != PAIRSIEVE_BOXES);
        copy.raw_.other_points = positions.raw_;
        return copy;
    }

    [[nodiscard]] Query against_boxes(Coordinates lower, Coordinates upper) const {
        Query copy = against(lower, raw_.kind == PAIRSIEVE_BOXES);
        check_bounds(lower, upper);
        copy.raw_.other_lower = lower.raw_;
        copy.raw_.other_upper = upper.raw_;
        return copy;
    }

    // An array of the cell's vectors.
    template <class A>
    [[nodiscard]] Query in_cell(const A &vectors, std::array<bool, 3> periodic = {true, true, true}) const {
        Query copy = with_cells(&pairsieve_query::cell, periodic);
        append_square(copy.cells_, vectors, raw_.dimensions, misshapen_cell);
        return copy;
    }

    // A rectangular cell, as an array of its lengths.
    template <class A>
    [[nodiscard]] Query in_cell_of_lengths(const A &lengths, std::array<bool, 3> periodic = all_axes) const {
        detail::require(std::size(lengths) == raw_.dimensions, misshapen_cell);
        Query copy = with_cells(&pairsieve_query::cell_lengths, periodic);
        copy.cells_.assign(std::begin(lengths), std::end(lengths));
        return copy;
    }

    // Systems that do not meet. System s has the shapes from offsets[s] up to offsets[s + 1].
    [[nodiscard]] Query in_systems(Column offsets) const {
        detail::require(offsets.len > 0, "`systems` needs one more offset than there are systems");
        return with(&pairsieve_query::systems, offsets.raw).with(&pairsieve_query::systems_len, offsets.len - 1);
    }

    // The offsets of the same systems in the second set.
    [[nodiscard]] Query others_in_systems(Column offsets) const {
        detail::require(offsets.len > 0, "`other_systems` needs one more offset than there are systems");
        Query copy = with(&pairsieve_query::other_systems, offsets.raw);
        copy.other_systems_len_ = offsets.len;
        return copy;
    }

    // An array with a cell for each system.
    template <class A> [[nodiscard]] Query in_cells(const A &cells, std::array<bool, 3> periodic = all_axes) const {
        return in_cells(cells, std::vector<std::array<bool, 3>>(std::size(cells), periodic));
    }

    // With an array of flags for each system.
    template <class A, class P> [[nodiscard]] Query in_cells(const A &cells, const P &periodic) const {
        detail::check_len("periodic", std::size(periodic), std::size(cells));
        Query copy = with_cells(&pairsieve_query::cells, {});
        for (const auto &cell : cells) append_square(copy.cells_, cell, raw_.dimensions, misshapen_cell);
        for (const auto &flags : periodic) {
            detail::require(std::size(flags) >= raw_.dimensions, "`periodic` needs a flag for each axis");
            for (std::size_t axis = 0; axis < 3; ++axis)
                copy.cells_periodic_.push_back(axis < raw_.dimensions && flags[axis]);
        }
        return copy;
    }

    // Touching, or lying exactly at the cutoff, is no pair.
    [[nodiscard]] Query strict() const { return with(&pairsieve_query::is_strict, 1u); }

    // All but the first `count` shapes are ghosts.
    [[nodiscard]] Query owned(std::size_t count) const {
        detail::require(count <= raw_.len, "`owned` is more than the number of shapes");
        return with(&pairsieve_query::ghosts, raw_.len - count);
    }

    // In place of the default of 10^9. UINT64_MAX is no limit.
    [[nodiscard]] Query max_pairs(std::uint64_t limit) const {
        detail::require(limit > 0, "`max_pairs` must be positive");
        return with(&pairsieve_query::max_pairs, limit);
    }

    [[nodiscard]] Query excluding_nearest_image_only() const {
        return with(&pairsieve_query::excludes_nearest_image_only, std::uint8_t{1});
    }

    [[nodiscard]] Query one_based() const { return with(&pairsieve_query::base, std::uint32_t{1}); }

private:
    friend class Finder;

    using CellField = const double *pairsieve_query::*;
    static constexpr std::array<bool, 3> all_axes{true, true, true};
    static constexpr const char *misshapen_cell = "the cell must have as many dimensions as the points";

    Query(std::uint32_t kind, const Coordinates &shapes) {
        raw_.size = sizeof raw_;
        raw_.kind = kind;
        raw_.dimensions = shapes.dimensions_;
        raw_.real_type = shapes.real_type_;
        raw_.len = shapes.len_;
        if (kind != PAIRSIEVE_BOXES) raw_.points = shapes.raw_;
    }

    template <class T, class Value> Query with(T pairsieve_query::*field, Value value) const {
        Query copy = *this;
        copy.raw_.*field = value;
        return copy;
    }

    bool is_like(const Coordinates &shapes) const {
        return shapes.real_type_ == raw_.real_type && shapes.dimensions_ == raw_.dimensions;
    }

    void check_bounds(const Coordinates &lower, const Coordinates &upper) const {
        detail::check_len("upper", upper.len_, lower.len_);
        detail::require(is_like(upper), "the lower and upper bounds must have the same type and dimensions");
    }

    Query against(const Coordinates &others, bool is_same_kind) const {
        detail::require(is_same_kind && is_like(others),
                        "the second set must be like the first: boxes or points, of the same type and dimensions");
        return with(&pairsieve_query::has_others, 1u).with(&pairsieve_query::others_len, others.len_);
    }

    Query with_cells(CellField field, std::array<bool, 3> periodic) const {
        Query copy = *this;
        copy.cell_field_ = field;
        copy.cells_.clear();
        copy.cells_periodic_.clear();
        for (std::size_t axis = 0; axis < 3; ++axis)
            copy.raw_.periodic[axis] = axis < raw_.dimensions && periodic[axis];
        return copy;
    }

    template <class A>
    static void append_square(std::vector<double> &values, const A &rows, std::size_t side, const char *problem) {
        detail::require(std::size(rows) == side, problem);
        for (const auto &row : rows) {
            detail::require(std::size(row) == side, problem);
            values.insert(values.end(), std::begin(row), std::end(row));
        }
    }

    // Checks the lengths that C cannot see. The result points into this query.
    pairsieve_query to_c() const {
        pairsieve_query raw = raw_;
        if (raw.kind == PAIRSIEVE_SPHERES) detail::check_len("radii", reach_len_, raw.len + raw.others_len);
        if (raw.kind == PAIRSIEVE_TYPED_POINTS) detail::check_len("types", reach_len_, raw.len + raw.others_len);
        if (cell_field_ == &pairsieve_query::cells || other_systems_len_)
            detail::require(raw.systems.data, "`in_cells` and `others_in_systems` need `in_systems`");
        if (other_systems_len_) detail::check_len("other_systems", other_systems_len_, raw.systems_len + 1);
        if (cell_field_ == &pairsieve_query::cells)
            detail::check_len("cells", cells_periodic_.size() / 3, raw.systems_len);
        if (!cutoffs_.empty()) raw.cutoffs = cutoffs_.data();
        if (!cells_periodic_.empty()) raw.cells_periodic = cells_periodic_.data();
        if (raw.periodic[0] || raw.periodic[1] || raw.periodic[2] || raw.cells_periodic)
            raw.*cell_field_ = cells_.data();
        return raw;
    }

    pairsieve_query raw_{};
    std::size_t reach_len_ = 0, other_systems_len_ = 0;
    std::vector<double> cutoffs_, cells_;
    CellField cell_field_ = &pairsieve_query::cell; // the one that takes `cells_`
    std::vector<std::uint8_t> cells_periodic_;
};

} // namespace pairsieve

#endif
