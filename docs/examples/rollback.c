/* Rollback netcode in small. One peer hears the other's input late, so it guesses, and when the
 * guess was wrong it loads a snapshot and plays those frames again. Both end with one checksum. */
#include <aabb/move.h>
#include <aabb/snapshot.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAME_COUNT = 200, DELAY = 5, HISTORY = DELAY + 1 };

/* Ids survive a load. Your own state, such as the score, you save beside the snapshot. */
typedef struct peer {
    collide_world_t *world;
    collide_id_t runner;
    int score;
} peer_t;

typedef struct save {
    void *bytes;
    size_t size;
    int score;
} save_t;

static void require(bool ok) {
    if (!ok) exit(EXIT_FAILURE);
}

static peer_t open_peer(void) {
    peer_t peer = {collide_world_create(&(collide_options_t){.dimensions = 2}), COLLIDE_NONE, 0};
    collide_collider_t runner = {
        .box = aabb_from_rect((aabb_rect_t){0, 0, 1, 1}), .mask = 1, .flags = COLLIDE_DYNAMIC};
    require(collide_world_add(peer.world, &runner, &peer.runner) == COLLIDE_OK);
    for (int32_t x = -40; x < 40; x += 2) {
        const collide_collider_t coin = {
            .box = aabb_from_cell(x, 0, 0, (aabb_vec_t){0.5f, 0.5f, 0}), .layers = 1};
        require(collide_world_add(peer.world, &coin, NULL) == COLLIDE_OK);
    }
    /* From here on a save holds only what differs from this, however large the level. */
    require(collide_world_step(peer.world) == COLLIDE_OK);
    require(collide_world_set_baseline(peer.world) == COLLIDE_OK);
    return peer;
}

static void play_frame(peer_t *peer, float input) {
    collide_move_t move;
    collide_world_move(peer->world, peer->runner, (aabb_vec_t){input, 0, 0}, &(collide_mover_t){0},
                       &move, NULL, 0);
    collide_world_step(peer->world);
    const collide_contacts_t coins = collide_world_contacts(peer->world, peer->runner);
    for (size_t i = 0; i < coins.count; i++, peer->score++)
        collide_world_remove(peer->world, coins.items[i].other);
}

static void save_peer(const peer_t *peer, save_t *save) {
    free(save->bytes);
    save->size = collide_world_save_changes_size(peer->world);
    save->bytes = malloc(save->size);
    save->score = peer->score;
    require(collide_world_save_changes(peer->world, save->bytes, save->size) == COLLIDE_OK);
}

static void load_peer(peer_t *peer, const save_t *save) {
    require(collide_world_load(peer->world, save->bytes, save->size) == COLLIDE_OK);
    peer->score = save->score;
}

static float true_input(int frame) {
    return frame >= FRAME_COUNT - 2 * DELAY ? 0 : frame / 17 % 3 ? 0.3f : -0.4f;
}

int main(void) {
    peer_t prompt = open_peer(), late = open_peer();
    save_t saves[HISTORY] = {{0}};
    float guess = 0;
    int rollbacks = 0;
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        play_frame(&prompt, true_input(frame));

        int first = frame;
        if (frame >= DELAY && true_input(frame - DELAY) != guess) {
            first = frame - DELAY;
            guess = true_input(first);
            load_peer(&late, &saves[first % HISTORY]);
            rollbacks++;
        }
        for (int replayed = first; replayed <= frame; replayed++) {
            save_peer(&late, &saves[replayed % HISTORY]);
            play_frame(&late, guess);
        }
    }
    const bool agree = collide_world_changes_checksum(prompt.world) ==
                           collide_world_changes_checksum(late.world) &&
                       prompt.score == late.score;
    printf("after %d rollbacks and %d coins, the peers %s\n", rollbacks, late.score,
           agree ? "agree" : "DIFFER");
    for (int i = 0; i < HISTORY; i++) free(saves[i].bytes);
    collide_world_destroy(prompt.world);
    collide_world_destroy(late.world);
    return !(agree && rollbacks && late.score);
}
