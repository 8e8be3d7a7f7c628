#include "check.hpp"

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <string>

#include "reference.hpp"

namespace {

using Ids = std::vector<std::int64_t>;

// Rows travel a batch at a time, so that rank 0 never holds more than its own pairs and one batch.
constexpr std::size_t batch_rows = 4096;

Ids owned_ids(const LocalParticles& particles) {
    Ids ids(particles.owned);
    for (std::size_t index = 0; index < ids.size(); index++) ids[index] = particles.all[index].id;
    return ids;
}

// For each row from `first`, its length and then its partners' ids in order.
Ids pack_batch(const LocalParticles& particles, const NeighborList& kept, std::size_t first) {
    Ids batch;
    for (std::size_t row = first; row < std::min(first + batch_rows, particles.owned); row++) {
        const std::int64_t start = kept.offsets[row], end = kept.offsets[row + 1];
        batch.push_back(end - start);
        for (auto k = start; k < end; k++) batch.push_back(particles.all[kept.entries[k]].id);
        std::sort(batch.end() - (end - start), batch.end());
    }
    return batch;
}

void send_to_root(const Ids& ids, MPI_Comm ranks) {
    MPI_Ssend(ids.data(), static_cast<int>(ids.size()), MPI_INT64_T, 0, 0, ranks);
}

Ids receive_from(int rank, MPI_Comm ranks) {
    MPI_Status status;
    int count;
    MPI_Probe(rank, 0, ranks, &status);
    MPI_Get_count(&status, MPI_INT64_T, &count);
    Ids ids(count);
    MPI_Recv(ids.data(), count, MPI_INT64_T, rank, 0, ranks, MPI_STATUS_IGNORE);
    return ids;
}

class Checker {
public:
    explicit Checker(const Scene& scene) : reference_(scene), owners_(scene.size(), nobody) {}

    // `batch_from(first)` gives the batch that starts at that row.
    template <class BatchFrom>
    void check_rank(int rank, const Ids& owned, BatchFrom batch_from) {
        for (std::int64_t id : owned) {
            if (owners_.at(id) != nobody) throw std::runtime_error("particle " + std::to_string(id) + " has two owners");
            owners_[id] = rank;
        }
        for (std::size_t row = 0; row < owned.size();) {
            const Ids batch = batch_from(row);
            for (auto length = batch.begin(); length != batch.end(); length += 1 + *length)
                check_row(owned.at(row++), Ids(length + 1, length + 1 + *length));
        }
    }

    Tally finish() const {
        const auto orphan = std::find(owners_.begin(), owners_.end(), nobody);
        if (orphan != owners_.end())
            throw std::runtime_error("particle " + std::to_string(orphan - owners_.begin()) + " has no owner");
        return tally_;
    }

private:
    static constexpr int nobody = -1;

    void check_row(std::int64_t id, const Ids& kept) {
        Ids expected;
        for (const Candidate& candidate : reference_.candidates(id)) {
            const bool across = owners_[candidate.partner] != owners_[id];
            tally_.across_by_body += across && candidate.reason == Reason::body;
            tally_.across_by_group += across && candidate.reason == Reason::group;
            if (candidate.keep) expected.push_back(candidate.partner);
        }
        if (kept == expected) return;

        Ids wrong;
        std::set_symmetric_difference(kept.begin(), kept.end(), expected.begin(), expected.end(),
                                      std::back_inserter(wrong));
        throw std::runtime_error("rank " + std::to_string(owners_[id]) + " and the reference disagree on particles " +
                                 std::to_string(id) + " and " + std::to_string(wrong.front()));
    }

    Reference reference_;
    std::vector<int> owners_;
    Tally tally_;
};

}  // namespace

Tally check(const Scene& scene, const LocalParticles& particles, const NeighborList& kept, MPI_Comm ranks) {
    int me, count;
    MPI_Comm_rank(ranks, &me);
    MPI_Comm_size(ranks, &count);
    auto own_batch = [&](std::size_t first) { return pack_batch(particles, kept, first); };

    if (me != 0) {
        send_to_root(owned_ids(particles), ranks);
        for (std::size_t first = 0; first < particles.owned; first += batch_rows) send_to_root(own_batch(first), ranks);
        return {};
    }

    Checker checker(scene);
    checker.check_rank(0, owned_ids(particles), own_batch);
    for (int rank = 1; rank < count; rank++)
        checker.check_rank(rank, receive_from(rank, ranks), [&](std::size_t) { return receive_from(rank, ranks); });
    return checker.finish();
}
