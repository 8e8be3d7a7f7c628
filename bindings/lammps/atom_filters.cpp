#include "atom_filters.h"

#include <atom.h>
#include <comm.h>
#include <error.h>

#include <algorithm>

namespace pairsieve::lammps {

using namespace std::string_literals;

namespace {

const std::string field_names[] = {"category", "mask", "group", "body", "world", "static"};

} // namespace

int AtomFilters::parse(int count, char **words) {
    const std::string keyword = words[0];
    const auto expect = [&](int values) {
        if (count <= values) error->all(FLERR, "Fix pairsieve keyword " + keyword + " lacks a value");
        return 1 + values;
    };
    if (keyword == "molecule/intra" || keyword == "molecule/inter") {
        add(keyword == "molecule/intra" ? body : world, "mol", true);
        return 1;
    }
    if (keyword == "type") {
        const int used = expect(2), types = atom->ntypes + 1;
        int first[2], last[2];
        for (int side : {0, 1})
            LAMMPS_NS::utils::bounds(FLERR, words[1 + side], 1, atom->ntypes, first[side], last[side], error);
        types_interact_.resize(static_cast<std::size_t>(types) * types, true);
        for (int a = first[0]; a <= last[0]; a++)
            for (int b = first[1]; b <= last[1]; b++)
                types_interact_[a * types + b] = types_interact_[b * types + a] = false;
        return used;
    }
    const auto field = std::find(field_names, field_names + fields, keyword) - field_names;
    if (field == fields) return 0;
    const int used = expect(1);
    add(static_cast<Field>(field), words[1], false);
    return used;
}

void AtomFilters::add(Field field, const std::string &source, bool has_id_0) {
    if (source != "mol" && source != "type" && source.rfind("i_", 0) != 0)
        error->all(FLERR, "Fix pairsieve takes " + field_names[field] + " from mol, type or i_NAME, not " + source);
    for (const Column &column : columns_)
        if (column.field == field) error->all(FLERR, "Fix pairsieve is given " + field_names[field] + " twice");
    columns_.push_back({field, source, has_id_0});
}

void AtomFilters::check() {
    for (Column &column : columns_) {
        const bool is_bits = column.field == category || column.field == mask;
        if (is_bits && !types_interact_.empty())
            error->all(FLERR, "Fix pairsieve cannot combine the type keyword with a category or mask"s);
        if (is_bits && group_bit_ != 1) error->all(FLERR, "Fix pairsieve needs group all for a category or mask"s);
        if (column.source == "mol" && !atom->molecule_flag)
            error->all(FLERR, "Fix pairsieve needs atoms with molecule IDs"s);
        if (column.source[0] != 'i') continue;
        int is_real = 0, width = 0;
        column.property = atom->find_custom(column.source.c_str() + 2, is_real, width);
        if (column.property < 0 || is_real || width)
            error->all(FLERR, "Fix pairsieve finds no integer property " + column.source + "; see fix property/atom");
    }
}

std::int64_t AtomFilters::value(const Column &column, int index) const {
    // To the rule, -1 is no body and every world.
    const bool is_id = column.field == body || column.field == world;
    if (!(atom->mask[index] & group_bit_)) return is_id ? -1 : 0;
    const std::int64_t stored = column.property >= 0      ? atom->ivector[column.property][index]
                                : column.source[0] == 'm' ? atom->molecule[index]
                                                          : atom->type[index];
    if (column.has_id_0) return stored < 0 ? stored - 1 : stored;
    // 0 is what an atom has until the input sets it.
    return is_id && stored == 0 ? -1 : stored;
}

FilterTable AtomFilters::table() {
    // A property may have gone or moved since the run was set up.
    check();
    const int count = atom->nlocal + atom->nghost;
    std::vector<std::int64_t> values[fields];
    auto builder = FilterTable::builder();

    // LAMMPS sends only doubles, and a property reaches ghosts only if its own fix was told so.
    // It sends by its last exchange, which may have had more atoms than there are now.
    std::vector<double> sent(atom->nmax);
    std::vector<double *> rows(atom->nmax);
    for (int i = 0; i < atom->nmax; i++) rows[i] = &sent[i];
    for (const Column &column : columns_) {
        for (int i = 0; i < atom->nlocal; i++) sent[i] = static_cast<double>(value(column, i));
        comm->forward_comm_array(1, rows.data());
        values[column.field].assign(sent.begin(), sent.begin() + count);
        using Builder = FilterTable::Builder;
        constexpr decltype(&Builder::masks) setters[] = {&Builder::categories, &Builder::masks,  &Builder::groups,
                                                         &Builder::bodies,     &Builder::worlds, &Builder::statics};
        (builder.*setters[column.field])(values[column.field]);
    }

    // Without any column, the layers still give the table its length.
    std::vector<int> layers(count, 0);
    if (!types_interact_.empty()) {
        for (int i = 0; i < count; i++) layers[i] = atom->mask[i] & group_bit_ ? atom->type[i] : 0;
        builder.layers(layers).layer_matrix(atom->ntypes + 1, types_interact_);
    } else if (columns_.empty()) {
        builder.groups(layers);
    }
    return builder.build();
}

} // namespace pairsieve::lammps
