/* Rewriting lists. A part's old contacts and its fresh edges are two streams in the same order, so
 * one merge gives the new lists, sorted, and what began and ended on the way.
 *
 * Both streams run flat across the lists, in batches. A loop for each list would mispredict its
 * length, and leave the hit kernel with too little to do. */
#include "base/sort.h"
#include "world/step.h"

enum {
    BATCH = 128,
    LIST_STRIDE = 16, /* An old list is queued this many contacts at a time, however short it is. */
    FRESH_BATCH = 64,
    KERNEL_PADDING = 8
};

typedef struct old_stream {
    aabb_bit_cursor_t slots;
    uint32_t self, next, end; /* The list that is being queued. */
    uint32_t count;
    uint32_t selves[BATCH + LIST_STRIDE + KERNEL_PADDING], others[BATCH + LIST_STRIDE + KERNEL_PADDING];
    uint32_t sources[BATCH + LIST_STRIDE];
    aabb_push_t pushes[BATCH + LIST_STRIDE + KERNEL_PADDING];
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

static uint32_t slot_of_rank(uint32_t rank) { return rank & ~AABB_RANK_DYNAMIC; }

static void find_hits(const collide_world_t *world, uint32_t *selves, uint32_t *others,
                      uint32_t count, aabb_push_t *pushes) {
    memset(selves + count, 0, KERNEL_PADDING * sizeof *selves);
    memset(others + count, 0, KERNEL_PADDING * sizeof *others);
    world->host.kernel->hits(world->boxes, selves, others, count, pushes);
}

/* ---- Old contacts ---- */

static bool still_holds(const collide_world_t *world, uint32_t self, collide_id_t other_id) {
    const uint32_t other = aabb_slot_of(other_id);
    return world->ids[self] == world->list_ids[self] && world->ids[other] == other_id &&
           aabb_takes_part(world, self) && aabb_takes_part(world, other) &&
           (world->flags[self] | world->flags[other]) & COLLIDE_DYNAMIC && aabb_sees(world, self, other) &&
           aabb_boxes_overlap(&world->boxes[self], &world->boxes[other]);
}

/* No contact of a restated collider survives. If it still holds, a fresh edge takes its place, and
 * it goes without an event. */
static void drop_restated(const collide_world_t *world, old_stream_t *old) {
    const collide_contact_t *contacts = world->contacts.data;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < old->count; i++) {
        const uint32_t self = slot_of_rank(old->selves[i]), other = slot_of_rank(old->others[i]);
        const uint32_t restated = (world->marks[self] | world->marks[other]) & AABB_RESTATED;
        const collide_id_t other_id = contacts[old->sources[i]].other;
        /* Most have been removed. Testing that with no branch leaves one that predicts well. */
        const uint32_t same_ids = (uint32_t)(world->ids[self] == world->list_ids[self]) &
                                  (uint32_t)(world->ids[other] == other_id);
        if (restated & same_ids && still_holds(world, self, other_id)) continue;
        old->selves[kept] = old->selves[i];
        old->others[kept] = old->others[i];
        old->sources[kept] = old->sources[i];
        old->pushes[kept] = old->pushes[i];
        old->pushes[kept++].overlaps &= ~restated;
    }
    old->count = kept;
}

/* Returns the marks of the lists' owners, combined. */
static uint32_t queue_lists(const collide_world_t *world, old_stream_t *old) {
    aabb_bit_cursor_t slots = old->slots;
    uint32_t self = old->self, next = old->next, end = old->end, count = 0;
    uint32_t marks = next == end ? 0 : world->marks[slot_of_rank(self)];
    while (count < BATCH) {
        if (next == end) {
            uint32_t slot;
            if (!aabb_bits_next(&slots, &slot)) break;
            self = aabb_past_rank(world, slot);
            marks |= world->marks[slot];
            next = world->lists[slot].first;
            end = next + world->lists[slot].count;
        }
        AABB_UNROLL for (uint32_t i = 0; i < LIST_STRIDE; i += LANE_COUNT) {
            const lanes_t offsets = lanes_set_bits(i, i + 1, i + 2, i + 3);
            lanes_store(&old->selves[count + i], lanes_splat_bits(self));
            lanes_store(&old->sources[count + i], lanes_add_bits(lanes_splat_bits(next), offsets));
        }
        const uint32_t taken = AABB_MIN(end - next, LIST_STRIDE);
        next += taken;
        count += taken;
    }
    old->slots = slots;
    old->self = self;
    old->next = next;
    old->end = end;
    old->count = count;
    return marks;
}

static bool read_old(const collide_world_t *world, old_stream_t *old) {
    const collide_contact_t *contacts = world->contacts.data;
    uint32_t marks = queue_lists(world, old);
    const uint32_t count = old->count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = aabb_slot_of(contacts[old->sources[i]].other);
        marks |= world->marks[other];
        old->others[i] = aabb_past_rank(world, other);
    }
    find_hits(world, old->selves, old->others, count, old->pushes);
    if (marks & AABB_RESTATED) drop_restated(world, old);
    return count;
}

/* ---- Fresh edges ---- */

static bool begins(const collide_world_t *world, uint32_t self, uint32_t other) {
    const uint32_t restated = (world->marks[self] | world->marks[other]) & AABB_RESTATED;
    return !restated || world->ids[self] != world->list_ids[self] ||
           world->ids[other] != world->list_ids[other] || !aabb_was_listed(world, self, other);
}

static AABB_NOINLINE void read_fresh(const collide_world_t *world, fresh_stream_t *fresh) {
    const uint32_t count = (uint32_t)AABB_MIN(fresh->end - fresh->unread, FRESH_BATCH);
    uint32_t selves[FRESH_BATCH + KERNEL_PADDING], others[FRESH_BATCH + KERNEL_PADDING];
    aabb_push_t pushes[FRESH_BATCH];
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t edge = fresh->edges[i] = *fresh->unread++;
        const uint32_t other = slot_of_rank((uint32_t)edge);
        selves[i] = aabb_rank(world, aabb_edge_self(edge));
        others[i] = (uint32_t)edge;
        fresh->contacts[i].other = world->ids[other];
        fresh->contacts[i].other_user = world->users[other];
        fresh->contacts[i].other_layers = world->layers[other];
    }
    find_hits(world, selves, others, count, pushes);
    for (uint32_t i = 0; i < count; i++) {
        fresh->contacts[i].hit = pushes[i].hit;
        fresh->contacts[i].began = begins(world, slot_of_rank(selves[i]), slot_of_rank(others[i]));
    }
    fresh->edges[count] = UINT64_MAX;
    fresh->next = 0;
    fresh->count = count;
}

/* ---- Merging ---- */

/* Writes the fresh edges that sort before `limit`, and returns the next. */
AABB_INLINE uint64_t write_fresh(const collide_world_t *world, fresh_stream_t *fresh, uint64_t limit,
                                 output_t *output) {
    while (fresh->edges[fresh->next] < limit) {
        const uint32_t self = aabb_edge_self(fresh->edges[fresh->next]);
        const collide_contact_t *contact = &fresh->contacts[fresh->next];
        output->staged[output->at] = *contact;
        *output->began = aabb_edge(self, output->at);
        output->began += contact->began;
        output->ends[self] = ++output->at;
        if (++fresh->next == fresh->count) read_fresh(world, fresh);
    }
    return fresh->edges[fresh->next];
}

AABB_INLINE void merge(const collide_world_t *world, const old_stream_t *old, fresh_stream_t *fresh,
                       output_t *output) {
    const collide_contact_t *contacts = world->contacts.data;
    uint64_t ended[BATCH + LIST_STRIDE], next_fresh = fresh->edges[fresh->next];
    uint32_t ended_count = 0;
    for (uint32_t i = 0, count = old->count; i < count; i++) {
        const uint32_t self = slot_of_rank(old->selves[i]), source = old->sources[i];
        const uint64_t edge = aabb_edge(self, old->others[i]);
        if (next_fresh < edge) next_fresh = write_fresh(world, fresh, edge, output);

        /* It is written both as kept and as ended, and then only one of the two advances. */
        const uint32_t holds = old->pushes[i].overlaps;
        collide_contact_t *contact = &output->staged[output->at];
        memcpy(contact, &contacts[source], offsetof(collide_contact_t, hit));
        lanes_store((char *)contact + offsetof(collide_contact_t, hit), aabb_xyz(lanes_load(&old->pushes[i])));
        ended[ended_count] = aabb_edge(self, source);
        ended_count += 1 - holds;
        output->at += holds;
        output->ends[self] = output->at;
    }
    for (uint32_t i = 0; i < ended_count; i++) *--output->ended = ended[i];
}

static void reverse(uint64_t *items, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        const uint64_t item = items[i];
        items[i] = items[count - 1 - i];
        items[count - 1 - i] = item;
    }
}

static uint32_t count_resized(const collide_world_t *world, uint32_t number) {
    aabb_bit_cursor_t touched = aabb_bits_cursor(world->touched, number, number + 1);
    uint32_t total = 0, first = world->parts[number].staged_first;
    for (uint32_t slot; aabb_bits_next(&touched, &slot); first = world->staged_ends[slot]) {
        const uint32_t count = world->staged_ends[slot] - first;
        total += count == world->lists[slot].count ? 0 : count;
    }
    return total;
}

static void stage_part(void *data, uint32_t number, uint32_t worker) {
    (void)worker;
    const aabb_step_t *step = data;
    const collide_world_t *world = step->world;
    aabb_part_t *part = &world->parts[number];
    if (!part->old_count && !part->fresh_count) return;

    uint64_t *edges = (uint64_t *)world->edges.data + part->fresh_first;
    output_t output = {world->staged.data, world->staged_ends, part->staged_first, edges,
                       aabb_ended_edges(world, part)};
    aabb_sort(edges, (void *)(output.staged + output.at), part->fresh_count);
    if (step->touches_all) world->touched[number] = world->listing[number];

    old_stream_t old;
    old.slots = aabb_bits_cursor(world->touched, number, number + 1);
    old.self = old.next = old.end = 0;
    for (uint32_t i = 0; i < part->fresh_count; i++) aabb_bits_add(world->touched, aabb_edge_self(edges[i]));
    fresh_stream_t fresh;
    fresh.unread = edges;
    fresh.end = edges + part->fresh_count;
    read_fresh(world, &fresh);
    while (read_old(world, &old)) merge(world, &old, &fresh, &output);
    (void)write_fresh(world, &fresh, UINT64_MAX, &output);

    part->staged_count = output.at - part->staged_first;
    part->began_count = (uint32_t)(output.began - edges);
    part->ended_count = (uint32_t)(aabb_ended_edges(world, part) - output.ended);
    reverse(output.ended, part->ended_count);
    if (!step->touches_all) part->resized_count = count_resized(world, number);
}

void aabb_touch(collide_world_t *world, uint32_t slot) {
    if (!aabb_bits_has(world->listing, slot) || aabb_bits_has(world->touched, slot)) return;
    aabb_bits_add(world->touched, slot);
    world->parts[slot / AABB_PAGE_SIZE].old_count += world->lists[slot].count;
}

bool aabb_stage_lists(aabb_step_t *step) {
    collide_world_t *world = step->world;
    step->old_count = step->staged_end = 0;
    for (uint32_t number = 0; number < step->part_count; number++) {
        aabb_part_t *part = &world->parts[number];
        if (step->touches_all) part->old_count = part->held;
        part->staged_first = step->staged_end;
        step->staged_end += part->old_count + part->fresh_count;
        step->old_count += part->old_count;
    }
    /* If the last try did not fit, leave room for a few more like it. */
    const uint64_t size = (step->staged_end + 2 * (uint64_t)step->resized_count) * sizeof(collide_contact_t);
    if (!aabb_buffer_reserve(&world->host.allocator, &world->staged, size, aabb_headroom(size)))
        return false;

    aabb_workers_run(&world->host.workers, step->staged_end, stage_part, step, step->part_count);
    step->staged_count = step->resized_count = 0;
    for (uint32_t number = 0; number < step->part_count; number++) {
        step->staged_count += world->parts[number].staged_count;
        step->resized_count += world->parts[number].resized_count;
    }
    return true;
}
