/* Rewriting lists. A part's old contacts and its fresh edges are two streams in the same order, so
 * one merge gives the new lists, sorted, and what began and ended on the way.
 *
 * Both streams run flat across the lists, in batches. A loop for each list would mispredict its
 * length, and leave the hit kernel with too little to do. */
#include "base/sort.h"
#include "world/step.h"

enum {
    BATCH = 128,
    LIST_STRIDE = 8, /* An old list is queued this many contacts at a time, however short it is. */
    FRESH_BATCH = 64,
    KERNEL_PADDING = 8,
    STREAM_AHEAD = 4096,      /* Bytes, so that the next batch loads while this one is written. */
    REPLACED = AABB_PUSH_OPEN /* As the state of an old contact's push. */
};

typedef struct old_stream {
    aabbi_bit_cursor_t slots;
    uint32_t self;
    collide_range_t rest; /* Of a long list. */
    uint32_t count;
    uint32_t selves[BATCH + LIST_STRIDE + KERNEL_PADDING],
        others[BATCH + LIST_STRIDE + KERNEL_PADDING];
    uint32_t sources[BATCH + LIST_STRIDE];
    aabbi_push_t pushes[BATCH + LIST_STRIDE + KERNEL_PADDING];
} old_stream_t;

typedef struct fresh_stream {
    const uint64_t *unread, *end;
    uint32_t next, count;
    uint64_t edges[FRESH_BATCH + 1]; /* After the last comes one that sorts behind all. */
    collide_contact_t contacts[FRESH_BATCH];
} fresh_stream_t;

typedef struct output {
    collide_contact_t *staged;
    uint32_t *ends;
    uint32_t at;
    uint64_t *began, *ended; /* The next of each. `ended` goes backward. */
} output_t;

/* NOLINTBEGIN(clang-analyzer-core.uninitialized.*): it loses count of a branchless append. */

static uint32_t slot_of_rank(uint32_t rank) { return rank & ~AABB_RANK_DYNAMIC; }

static void find_hits(const collide_world_t *world, uint32_t *selves, uint32_t *others,
                      uint32_t count, aabbi_push_t *pushes) {
    if (!count) return;
    for (uint32_t i = count; i < count + KERNEL_PADDING; i++) {
        selves[i] = selves[0];
        others[i] = others[0];
    }
    if (!world->index.kernel->hits(world->boxes, selves, others, count, pushes)) return;
    for (uint32_t i = 0; i < count; i++) {
        if (pushes[i].state != AABB_PUSH_OPEN) continue;
        const aabb_box_t *self = &world->boxes[selves[i]], *other = &world->boxes[others[i]];
        pushes[i].hit = aabbi_hit_between(
            self, other, aabbi_rank(world, selves[i]) > aabbi_rank(world, others[i]));
        pushes[i].state = aabbi_boxes_overlap(self, other) ? AABB_PUSH_FOUND : AABB_PUSH_APART;
    }
}

/* ---- Old contacts ---- */

static bool still_holds(const collide_world_t *world, uint32_t self, collide_id_t other_id) {
    const uint32_t other = aabbi_slot_of(other_id);
    return world->ids[self] == world->list_ids[self] && world->ids[other] == other_id &&
           aabbi_takes_part(world, self) && aabbi_takes_part(world, other) &&
           (world->flags[self] | world->flags[other]) & COLLIDE_DYNAMIC &&
           aabbi_sees(world, self, other) &&
           aabbi_boxes_overlap(&world->boxes[self], &world->boxes[other]);
}

/* No contact of a restated collider survives. If it still holds, a fresh edge takes its place, and
 * it goes without an event. */
static void drop_restated(const collide_world_t *world, old_stream_t *old) {
    const collide_contact_t *contacts = world->contacts.data;
    uint32_t restated[BATCH + LIST_STRIDE], restated_count = 0;
    for (uint32_t i = 0; i < old->count; i++) {
        restated[restated_count] = i;
        restated_count +=
            (world->marks[old->selves[i]] | world->marks[old->others[i]]) & AABB_RESTATED;
    }
    bool any_replaced = false;
    for (uint32_t k = 0; k < restated_count; k++) {
        const uint32_t i = restated[k];
        const bool is_replaced =
            still_holds(world, old->selves[i], contacts[old->sources[i]].other);
        old->pushes[i].state = is_replaced ? REPLACED : AABB_PUSH_APART;
        any_replaced |= is_replaced;
    }
    if (!any_replaced) return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < old->count; i++) {
        old->selves[kept] = old->selves[i];
        old->others[kept] = old->others[i];
        old->sources[kept] = old->sources[i];
        old->pushes[kept] = old->pushes[i];
        kept += old->pushes[i].state != REPLACED;
    }
    old->count = kept;
}

AABB_INLINE void queue_stride(old_stream_t *old, size_t at, uint32_t self, uint32_t source) {
    AABB_UNROLL
    for (uint32_t i = 0; i < LIST_STRIDE; i += LANE_COUNT) {
        const lanes_t offsets = lanes_set_bits(i, i + 1, i + 2, i + 3);
        lanes_store(&old->selves[at + i], lanes_splat_bits(self));
        lanes_store(&old->sources[at + i], lanes_add_bits(lanes_splat_bits(source), offsets));
    }
}

static AABB_NOINLINE void queue_lists(const collide_world_t *world, old_stream_t *old) {
    const collide_range_t *lists = world->lists;
    const aabb_box_t *boxes = world->boxes;
    const uint32_t *ends = world->scratch;
    size_t count = 0;
    for (;;) {
        for (; old->rest.count && count < BATCH;) {
            const uint32_t taken = AABB_MIN(old->rest.count, LIST_STRIDE);
            queue_stride(old, count, old->self, old->rest.first);
            old->rest = (collide_range_t){old->rest.first + taken, old->rest.count - taken};
            count += taken;
        }
        aabbi_bit_cursor_t slots = old->slots;
        for (uint32_t slot; count < BATCH && aabbi_bits_next(&slots, &slot);) {
            const collide_range_t list = lists[slot];
            AABB_PREFETCH_ROWS(lists, slot);
            AABB_PREFETCH_ROWS(boxes, slot);
            AABB_PREFETCH_ROWS(ends, slot);
            if (AABB_UNLIKELY(list.count > LIST_STRIDE)) {
                old->self = slot;
                old->rest = list;
                break;
            }
            queue_stride(old, count, slot, list.first);
            count += list.count;
        }
        old->slots = slots;
        if (count >= BATCH || !old->rest.count) break;
    }
    old->count = (uint32_t)count;
}

/* Queues the next batch, and starts loading the other boxes. */
static void queue_old(const collide_world_t *world, old_stream_t *old) {
    const collide_contact_t *contacts = world->contacts.data;
    const aabb_box_t *boxes = world->boxes;
    queue_lists(world, old);
    for (size_t i = 0, count = old->count; i < count; i++) {
        const uint32_t other = aabbi_slot_of(contacts[old->sources[i]].other);
        old->others[i] = other;
        aabbi_prefetch_box(&boxes[other]);
    }
}

static bool read_old(const collide_world_t *world, old_stream_t *old) {
    queue_old(world, old);
    if (!old->count) return false;
    find_hits(world, old->selves, old->others, old->count, old->pushes);
    if (world->restated_count) drop_restated(world, old);
    return true;
}

/* ---- Fresh edges ---- */

static bool begins(const collide_world_t *world, uint32_t self, uint32_t other) {
    const uint32_t restated = (world->marks[self] | world->marks[other]) & AABB_RESTATED;
    return !restated || world->ids[self] != world->list_ids[self] ||
           world->ids[other] != world->list_ids[other] || !aabbi_was_listed(world, self, other);
}

static AABB_NOINLINE void read_fresh(const collide_world_t *world, fresh_stream_t *fresh) {
    const uint32_t count = (uint32_t)AABB_MIN(fresh->end - fresh->unread, FRESH_BATCH);
    uint32_t selves[FRESH_BATCH + KERNEL_PADDING], others[FRESH_BATCH + KERNEL_PADDING];
    aabbi_push_t pushes[FRESH_BATCH];
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t edge = fresh->edges[i] = *fresh->unread++;
        const uint32_t other = slot_of_rank((uint32_t)edge);
        selves[i] = aabbi_edge_self(edge);
        others[i] = other;
        aabbi_prefetch_box(&world->boxes[other]);
        aabbi_prefetch_box(&world->boxes[selves[i]]);
        fresh->contacts[i].other = world->ids[other];
        fresh->contacts[i].other_user = world->users[other];
        fresh->contacts[i].other_layers = world->layers[other];
    }
    find_hits(world, selves, others, count, pushes);
    for (uint32_t i = 0; i < count; i++) {
        fresh->contacts[i].hit = pushes[i].hit;
        fresh->contacts[i].began = begins(world, selves[i], others[i]);
    }
    fresh->edges[count] = UINT64_MAX;
    fresh->next = 0;
    fresh->count = count;
}

/* ---- Merging ---- */

/* Writes the fresh edges that sort before `limit`, from `at` on, and returns where they end. */
AABB_INLINE size_t write_fresh(const collide_world_t *world, fresh_stream_t *fresh, uint64_t limit,
                               output_t *output, size_t at) {
    while (fresh->edges[fresh->next] < limit) {
        const uint32_t self = aabbi_edge_self(fresh->edges[fresh->next]);
        const collide_contact_t *contact = &fresh->contacts[fresh->next];
        output->staged[at] = *contact;
        *output->began = aabbi_edge(self, (uint32_t)at);
        output->began += contact->began;
        output->ends[self] = (uint32_t)++at;
        if (++fresh->next == fresh->count) read_fresh(world, fresh);
    }
    return at;
}

static AABB_NOINLINE void merge(const collide_world_t *world, const old_stream_t *old,
                                fresh_stream_t *fresh, output_t *output) {
    const collide_contact_t *contacts = world->contacts.data;
    collide_contact_t *staged = output->staged;
    uint32_t *ends = output->ends, ended[BATCH + LIST_STRIDE], *next_ended = ended;
    size_t at = output->at;
    for (size_t i = 0, count = old->count; i < count;) {
        const uint32_t first_self = old->selves[i];
        at =
            write_fresh(world, fresh,
                        aabbi_edge(first_self, aabbi_past_rank(world, old->others[i])), output, at);
        const uint32_t fresh_self = aabbi_edge_self(fresh->edges[fresh->next]);
        /* Each is written both as kept and as ended, and then only one of the two advances. A found
         * push is also a hit that did not begin. */
        do {
            const collide_contact_t *source = &contacts[old->sources[i]];
            const size_t is_apart = old->pushes[i].state;
            AABB_PREFETCH_PAST(source, STREAM_AHEAD);
            AABB_PREFETCH_PAST(&staged[at], STREAM_AHEAD);
            memcpy(&staged[at], source, offsetof(collide_contact_t, hit));
            memcpy((char *)&staged[at] + offsetof(collide_contact_t, hit), &old->pushes[i],
                   sizeof(aabbi_push_t));
            *next_ended = (uint32_t)i;
            next_ended += is_apart;
            at += 1 - is_apart;
            ends[old->selves[i]] = (uint32_t)at;
        } while (++i < count && old->selves[i] < fresh_self);
    }
    output->at = (uint32_t)at;
    for (const uint32_t *i = ended; i < next_ended; i++)
        *--output->ended = aabbi_edge(old->selves[*i], old->sources[*i]);
}

/* NOLINTEND(clang-analyzer-core.uninitialized.*) */

static void reverse(uint64_t *items, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        const uint64_t item = items[i];
        items[i] = items[count - 1 - i];
        items[count - 1 - i] = item;
    }
}

static uint32_t count_resized(const collide_world_t *world, uint32_t number) {
    aabbi_bit_cursor_t touched = aabbi_bits_cursor(world->touched, number, number + 1);
    uint32_t total = 0, first = world->parts[number].staged_first;
    for (uint32_t slot; aabbi_bits_next(&touched, &slot); first = world->scratch[slot]) {
        const uint32_t count = world->scratch[slot] - first;
        total += count == world->lists[slot].count ? 0 : count;
    }
    return total;
}

static void stage_part(void *data, uint32_t number, uint32_t worker) {
    (void)worker;
    const aabbi_step_t *step = data;
    const collide_world_t *world = step->world;
    aabbi_part_t *part = &world->parts[number];
    if (!part->old_count && !part->fresh_count) return;

    uint64_t *edges = (uint64_t *)world->edges.data + part->fresh_first;
    output_t output = {world->staged.data, world->scratch, part->staged_first, edges,
                       aabbi_ended_edges(world, part)};
    aabbi_sort(edges, (void *)(output.staged + output.at), part->fresh_count);
    if (step->touches_all) world->touched[number] = world->listing[number];

    old_stream_t old;
    old.slots = aabbi_bits_cursor(world->touched, number, number + 1);
    old.rest.count = 0;
    for (uint32_t i = 0; i < part->fresh_count; i++)
        aabbi_bits_add(world->touched, aabbi_edge_self(edges[i]));
    fresh_stream_t fresh;
    fresh.unread = edges;
    fresh.end = edges + part->fresh_count;
    read_fresh(world, &fresh);
    while (read_old(world, &old)) merge(world, &old, &fresh, &output);
    output.at = (uint32_t)write_fresh(world, &fresh, UINT64_MAX, &output, output.at);

    part->staged_count = output.at - part->staged_first;
    part->began_count = (uint32_t)(output.began - edges);
    part->ended_count = (uint32_t)(aabbi_ended_edges(world, part) - output.ended);
    reverse(output.ended, part->ended_count);
    if (!step->touches_all) part->resized_count = count_resized(world, number);
}

void aabbi_touch(collide_world_t *world, uint32_t slot) {
    if (!aabbi_bits_has(world->listing, slot) || aabbi_bits_has(world->touched, slot)) return;
    aabbi_bits_add(world->touched, slot);
    world->parts[slot / AABB_PAGE_SIZE].old_count += world->lists[slot].count;
}

bool aabbi_stage_lists(aabbi_step_t *step) {
    collide_world_t *world = step->world;
    step->old_count = step->staged_end = 0;
    for (uint32_t number = 0; number < step->part_count; number++) {
        aabbi_part_t *part = &world->parts[number];
        if (step->touches_all) part->old_count = part->held;
        part->staged_first = step->staged_end;
        step->staged_end += part->old_count + part->fresh_count;
        step->old_count += part->old_count;
    }
    /* If the last try did not fit, leave room for a few more like it. */
    const uint64_t size =
        (step->staged_end + 2 * (uint64_t)step->resized_count) * sizeof(collide_contact_t);
    if (!aabbi_buffer_reserve(&world->host.allocator, &world->staged, size, aabbi_headroom(size)))
        return false;

    aabbi_workers_run(&world->host.workers, step->staged_end, stage_part, step, step->part_count);
    step->staged_count = step->resized_count = 0;
    for (uint32_t number = 0; number < step->part_count; number++) {
        step->staged_count += world->parts[number].staged_count;
        step->resized_count += world->parts[number].resized_count;
    }
    return true;
}
