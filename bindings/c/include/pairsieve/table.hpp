// Part of pairsieve.hpp: tables and their builder.
#ifndef PAIRSIEVE_TABLE_HPP
#define PAIRSIEVE_TABLE_HPP

#include <memory>

#include "support.hpp"

namespace pairsieve {

using Shape = pairsieve_shape;

class FilterTable;

// Integers of any type, packed or as a member of each struct in an array.
class Column {
public:
    template <class Array, class T = detail::Integer<const Array>>
    Column(const Array &values) : raw{std::data(values), detail::type_of<T>(), 0}, len(detail::integers(values)) {}

    template <class Array, class T, class Struct>
    Column(const Array &structs, T Struct::*member)
        : raw{std::size(structs) ? &(std::data(structs)->*member) : nullptr, detail::type_of<T>(),
              sizeof(*std::data(structs))},
          len(std::size(structs)) {}

    // A temporary's items would be gone before the builder reads them.
    template <class Array, class... Member, class = std::enable_if_t<detail::owns_items<Array>>>
    Column(const Array &&temporary, Member...) = delete;

private:
    friend class FilterTable;
    friend class Query;
    pairsieve_column raw;
    std::size_t len;
};

struct Verdict {
    bool keep;
    std::uint32_t line; // PAIRSIEVE_LINE_*
};

// Tests one pair at a time, inline.
class View {
public:
    bool collides(std::int64_t a, std::int64_t b) const {
        std::uint8_t keep = 0;
        detail::check(pairsieve_view_collides(&raw_, a, b, &keep));
        return keep != 0;
    }

private:
    friend class FilterTable;
    explicit View(const pairsieve_view &raw) : raw_(raw) {}
    pairsieve_view raw_;
};

class FilterTable {
public:
    class Builder;
    static Builder builder();

    explicit FilterTable(const pairsieve_columns &columns)
        : handle_(detail::get<pairsieve_table *>(pairsieve_table_new, &columns)) {}
    FilterTable(const FilterTable &other)
        : handle_(detail::get<pairsieve_table *>(pairsieve_table_clone, other.get())) {}
    FilterTable(FilterTable &&) noexcept = default;
    FilterTable &operator=(FilterTable other) noexcept {
        handle_ = std::move(other.handle_);
        return *this;
    }

    const pairsieve_table *get() const noexcept { return handle_.get(); }
    pairsieve_table *get() noexcept { return handle_.get(); }

    std::size_t size() const { return detail::get<std::uint64_t>(pairsieve_table_len, get()); }
    Shape default_shape() const { return detail::get<Shape>(pairsieve_table_default_shape, get()); }
    Shape shape(std::int64_t index) const { return detail::get<Shape>(pairsieve_table_shape, get(), index); }
    bool is_excluded(std::int64_t a, std::int64_t b) const { return ask(pairsieve_table_is_excluded, a, b); }
    bool is_forced(std::int64_t a, std::int64_t b) const { return ask(pairsieve_table_is_forced, a, b); }
    bool are_bodies_excluded(std::int64_t a, std::int64_t b) const {
        return ask(pairsieve_table_are_bodies_excluded, a, b);
    }
    bool are_bodies_forced(std::int64_t a, std::int64_t b) const {
        return ask(pairsieve_table_are_bodies_forced, a, b);
    }
    bool collides(std::int64_t a, std::int64_t b) const { return ask(pairsieve_table_collides, a, b); }
    // Valid until the table is edited or destroyed.
    View view() const & { return View(detail::get<pairsieve_view>(pairsieve_table_view, get())); }
    View view() const && = delete;
    Verdict judge_pair(std::int64_t a, std::int64_t b) const {
        std::uint8_t keep = 0;
        auto line = detail::get<std::uint32_t>(pairsieve_table_judge_pair, get(), a, b, &keep);
        return {keep != 0, line};
    }

    void set(std::int64_t index, std::uint64_t category, std::uint64_t mask, std::int64_t group) {
        detail::check(pairsieve_table_set(get(), index, category, mask, group));
    }
    void set_shape(std::int64_t index, const Shape &shape) {
        detail::check(pairsieve_table_set_shape(get(), index, &shape));
    }
    std::int64_t insert(const Shape &shape) { return detail::get<std::int64_t>(pairsieve_table_insert, get(), &shape); }
    void remove(std::int64_t index) { detail::check(pairsieve_table_remove(get(), index)); }
    void exclude(std::int64_t a, std::int64_t b) { detail::check(pairsieve_table_exclude(get(), a, b)); }
    void unexclude(std::int64_t a, std::int64_t b) { detail::check(pairsieve_table_unexclude(get(), a, b)); }
    void force(std::int64_t a, std::int64_t b) { detail::check(pairsieve_table_force(get(), a, b)); }
    void unforce(std::int64_t a, std::int64_t b) { detail::check(pairsieve_table_unforce(get(), a, b)); }
    void exclude_bodies(std::int64_t a, std::int64_t b) { detail::check(pairsieve_table_exclude_bodies(get(), a, b)); }
    void unexclude_bodies(std::int64_t a, std::int64_t b) {
        detail::check(pairsieve_table_unexclude_bodies(get(), a, b));
    }
    void force_bodies(std::int64_t a, std::int64_t b) { detail::check(pairsieve_table_force_bodies(get(), a, b)); }
    void unforce_bodies(std::int64_t a, std::int64_t b) { detail::check(pairsieve_table_unforce_bodies(get(), a, b)); }

private:
    template <class Question> bool ask(Question question, std::int64_t a, std::int64_t b) const {
        return detail::get<std::uint8_t>(question, get(), a, b) != 0;
    }

    std::unique_ptr<pairsieve_table, detail::Free> handle_;
};

// A field that no column gives has the engine's default.
class FilterTable::Builder {
public:
    Builder &engine(std::string name) {
        engine_ = std::move(name);
        return *this;
    }
    // Shapes and layers count from 1, here and in the table's own calls.
    Builder &one_based() {
        columns_.base = 1;
        return *this;
    }
    Builder &categories(Column values) { return field("category", columns_.category, values); }
    Builder &masks(Column values) { return field("mask", columns_.mask, values); }
    Builder &groups(Column values) { return field("group", columns_.group, values); }
    Builder &worlds(Column values) { return field("world", columns_.world, values); }
    Builder &bodies(Column values) { return field("body", columns_.body, values); }
    Builder &statics(Column values) { return field("static", columns_.is_static, values); }
    Builder &modes(Column values) { return field("mode", columns_.mode, values); }
    Builder &layers(Column values) { return field("layer", columns_.layer, values); }
    Builder &layer_matrix(std::size_t layers, Column flags) {
        detail::check_len("the layer matrix", flags.len, layers * layers);
        columns_.layer_matrix = flags.raw;
        columns_.layers_len = layers;
        return *this;
    }
    Builder &exclusions(Column pairs) {
        detail::check_len("the array of exclusions", pairs.len, pairs.len + pairs.len % 2);
        columns_.exclusions = pairs.raw;
        columns_.exclusions_len = pairs.len / 2;
        return *this;
    }

    FilterTable build() const {
        pairsieve_columns columns = columns_;
        columns.size = sizeof columns;
        columns.engine = engine_.empty() ? nullptr : engine_.c_str();
        return FilterTable(columns);
    }

private:
    Builder &field(const char *name, pairsieve_column &slot, Column values) {
        if (has_len_) detail::check_len(name, values.len, columns_.len);
        has_len_ = true;
        columns_.len = values.len;
        slot = values.raw;
        return *this;
    }

    pairsieve_columns columns_{};
    std::string engine_;
    bool has_len_ = false;
};

inline FilterTable::Builder FilterTable::builder() { return {}; }

} // namespace pairsieve

#endif
