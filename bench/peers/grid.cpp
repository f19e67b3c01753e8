// What an expert would write by hand, given the world's bounds and settings tuned for each scene: a
// uniform grid for each kind of box (static or not, layer, size class, beam axis, crowd). It only
// counts pairs. Statics are sorted once. Sleepers are sorted now and then, and struck out as they
// wake.
#include <cstring>

#include "grid.hpp"
#include "peer.h"

namespace {

struct Tuning {
    const char *scene;
    Settings settings;
};

const Tuning tunings[] = {
    {"small", {2, 0.5f, Settings::FLAT}},      {"level", {2, 1, 0}},
    {"swarm", {1, 1, Settings::FIXED}},        {"flat", {0.75f, 2, Settings::FIXED}},
    {"pile", {0.5f, 0.125f, Settings::FIXED}}, {"mixed", {2, 0.5f, 0}},
    {"rods", {1, 0.25f, Settings::FLIP}},      {"clusters", {0.75f, 2, Settings::FIXED, 16}},
    {"bullets", {1, 4, Settings::FIXED}},      {"asleep", {1.5f, 1, 0}},
    {"churn", {0.25f, 2, Settings::FIXED}}};

struct Counter {
    virtual ~Counter() = default;
    virtual void frame() = 0;
    virtual size_t query(const scene_box_t & /*box*/) const { return 0; }
    size_t pairs = 0;
};

template <int D>
uint64_t kind_of(const scene_t *scene, uint32_t i, uint32_t crowd_size) {
    const float *size = scene->size[i];
    const auto axis = static_cast<uint64_t>(std::max_element(size, size + D) - size);
    uint64_t size_class = 0;
    while (size[axis] > std::ldexp(3.01f, 2 * static_cast<int>(size_class))) size_class++;
    const bool is_beam =
        size[axis] > 8 * size[(axis + 1) % D] && size[axis] > 8 * size[(axis + D - 1) % D];
    return scene->layers[i] << 32 | uint64_t{i / crowd_size} << 16 | size_class << 8 |
           (is_beam ? axis + 1 : 0) << 1 | (i < scene->statics);
}

template <int D>
struct Grids final : Counter {
    const scene_t *scene;
    std::vector<Grid<D>> grids;
    std::vector<std::pair<size_t, size_t>> joins; // The one that looks, and its target.

    Grids(const scene_t *of, const Settings &settings) : scene(of) {
        std::vector<uint64_t> kinds;
        for (uint32_t i = 0; i < scene->count; i++) {
            const uint64_t kind = kind_of<D>(scene, i, scene->count / settings.crowds);
            const auto g =
                static_cast<size_t>(std::find(kinds.begin(), kinds.end(), kind) - kinds.begin());
            if (g == kinds.size()) kinds.push_back(kind), grids.emplace_back();
            grids[g].include(scene, i);
        }
        const bool flips = settings.flags & Settings::FLIP;
        for (size_t a = 0; a < grids.size(); a++) {
            grids[a].shape(settings, grids[a].members.size(), grids[a].members.size());
            for (size_t b = 0; b <= a; b++) {
                if (!grids[a].meets(grids[b])) continue;
                const bool is_smaller = grids[a].members.size() < grids[b].members.size();
                const bool a_looks =
                    grids[b].is_static || (!grids[a].is_static && is_smaller != flips);
                joins.emplace_back(a_looks ? a : b, a_looks ? b : a);
                grids[joins.back().second].is_target = true;
            }
        }
        for (auto &grid : grids)
            if (grid.is_static) grid.sort(scene->box);
        frame();
    }

    void frame() override {
        for (auto &grid : grids)
            if (!grid.is_static && grid.is_target) grid.sort(scene->box);
        pairs = 0;
        for (const auto &join : joins) {
            const Grid<D> &own = grids[join.first], &target = grids[join.second];
            pairs += &own == &target ? own.within() : own.against(target, scene->box);
        }
    }

    size_t query(const scene_box_t &box) const override {
        size_t hits = 0;
        for (const auto &grid : grids)
            if (grid.reaches(box)) hits += grid.query(box);
        return hits;
    }
};

struct Sleepers final : Counter {
    static constexpr uint32_t AWAKE = UINT32_MAX;
    const scene_t *scene;
    Grid<3> asleep, awake;
    std::vector<uint32_t> places; // In `asleep`.
    size_t among_sleepers = 0, most_awake;

    Sleepers(const scene_t *of, const Settings &settings)
        : scene(of), places(of->count), most_awake(size_t{4} * of->movers) {
        for (uint32_t i = 0; i < scene->count; i++) asleep.include(scene, i);
        awake = asleep;
        asleep.shape(settings, scene->count, scene->count);
        awake.shape(settings, most_awake, most_awake + scene->movers);
        put_all_to_sleep();
    }

    void put_all_to_sleep() {
        asleep.sort(scene->box);
        pairs = among_sleepers = asleep.within();
        awake.members.clear();
        for (uint32_t j = 0; j < scene->count; j++) places[asleep.order[j]] = j;
    }

    void frame() override {
        if (awake.members.size() > most_awake) return put_all_to_sleep();
        for (uint32_t m = 0; m < scene->moved_count; m++) {
            const uint32_t i = scene->moved[m], j = places[i];
            if (j == AWAKE) continue;
            const scene_box_t old = asleep.box_at(j);
            asleep.lows[0][j] = INFINITY;
            places[i] = AWAKE;
            awake.members.push_back(i);
            among_sleepers -= asleep.query(old);
        }
        awake.sort(scene->box);
        pairs = among_sleepers + awake.within() + awake.against(asleep, scene->box);
    }
};

void *open_grid(const scene_t *scene) {
    Settings settings;
    for (const Tuning &tuning : tunings)
        if (std::strcmp(tuning.scene, scene->name) == 0) settings = tuning.settings;
    if (scene->movers * 2 < scene->count - scene->statics)
        return static_cast<Counter *>(new Sleepers(scene, settings));
    if (scene->dims == 2) return static_cast<Counter *>(new Grids<2>(scene, settings));
    return static_cast<Counter *>(new Grids<3>(scene, settings));
}

void close_grid(void *state) { delete static_cast<Counter *>(state); }
void frame(void *state) { static_cast<Counter *>(state)->frame(); }
tally_t pairs(void *state) { return {static_cast<Counter *>(state)->pairs, 0}; }

size_t query(void *state, aabb_box_t box) {
    return static_cast<Counter *>(state)->query(
        {{box.min.x, box.min.y, box.min.z}, {box.max.x, box.max.y, box.max.z}});
}

} // namespace

const peer_t peer_grid = {"grid", 0, open_grid, close_grid, frame, pairs, query, nullptr};
