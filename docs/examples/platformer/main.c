/* The platformer's window. Arrows run, space jumps, and down crouches or drops.
 * With `--script FILE.bmp` it plays itself, checks the outcome and saves a screenshot. */
#include <SDL.h>
#include <stdio.h>

#include "game.h"

enum { FRAME_MILLISECONDS = 16, SCREENSHOT_FRAME = 300 };

static void fill(SDL_Renderer *renderer, aabb_rect_t rect, uint32_t color) {
    SDL_SetRenderDrawColor(renderer, (Uint8)(color >> 16), (Uint8)(color >> 8), (Uint8)color, 255);
    SDL_RenderFillRectF(renderer, &(SDL_FRect){rect.x, rect.y, rect.width, rect.height});
}

static void draw_collider(SDL_Renderer *renderer, const game_t *game, collide_id_t id,
                          aabb_box_t box, uint64_t layers) {
    const aabb_rect_t rect = aabb_to_rect(box);
    const uint32_t color = id == game->ferry  ? 0x4FB3D9
                           : layers == PLAYER ? 0xF2545B
                           : layers == COIN   ? 0xFFC93C
                           : layers == CRATE  ? 0xA9743F
                           : layers == LEDGE  ? 0xC98B52
                                              : 0x46557A;
    fill(renderer, rect, color - (color >> 2 & 0x3F3F3F));
    fill(renderer, (aabb_rect_t){rect.x + 1, rect.y, rect.width - 2, rect.height - 2}, color);
    for (int eye = 0; layers == PLAYER && eye < 2; eye++)
        fill(renderer, (aabb_rect_t){rect.x + 7 + 6 * (float)eye, rect.y + 6, 3, 6}, 0xFFFFFF);
    const aabb_vec_t above = {rect.x + 1, rect.y - 1, 0};
    if (layers == SOLID && id != game->ferry && rect.y > 0 &&
        !collide_world_query_point(game->world, above, &(collide_filter_t){.mask = SOLID}, &id, 1,
                                   NULL))
        fill(renderer, (aabb_rect_t){rect.x, rect.y, rect.width, 4}, 0x6FCF7F); /* Grass. */
}

/* The world is the only record of where things are, so it is drawn straight from its columns. */
static void draw(SDL_Renderer *renderer, const game_t *game) {
    for (uint32_t row = 0; row < ROWS; row++)
        fill(renderer, (aabb_rect_t){0, (float)(row * TILE), COLUMNS * TILE, TILE},
             0x141A2E + row * 0x010203);
    const collide_view_t view = collide_world_view(game->world);
    for (size_t slot = 0; slot < view.slots; slot++)
        if (view.ids[slot] != COLLIDE_NONE)
            draw_collider(renderer, game, view.ids[slot], view.boxes[slot], view.layers[slot]);
    for (int coin = 0; coin < game->coins; coin++)
        fill(renderer, (aabb_rect_t){(float)(48 + 18 * coin), 16, 12, 12},
             coin < game->coins_taken ? 0xFFC93C : 0x333C5A);
}

static int read_keys(void) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    return (keys[SDL_SCANCODE_LEFT] ? LEFT : 0) | (keys[SDL_SCANCODE_RIGHT] ? RIGHT : 0) |
           (keys[SDL_SCANCODE_SPACE] || keys[SDL_SCANCODE_UP] ? JUMP : 0) |
           (keys[SDL_SCANCODE_DOWN] ? DROP : 0);
}

static void play(SDL_Renderer *renderer, game_t *game) {
    Uint32 next_frame = SDL_GetTicks();
    for (SDL_Event event;;) {
        while (SDL_PollEvent(&event))
            if (event.type == SDL_QUIT ||
                (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
                return;
        for (; SDL_TICKS_PASSED(SDL_GetTicks(), next_frame); next_frame += FRAME_MILLISECONDS)
            game_frame(game, read_keys());
        draw(renderer, game);
        SDL_RenderPresent(renderer);
        SDL_Delay(1);
    }
}

static bool save_screenshot(SDL_Renderer *renderer, const char *path) {
    const Uint32 format = SDL_PIXELFORMAT_RGB24;
    SDL_Surface *image = SDL_CreateRGBSurfaceWithFormat(0, COLUMNS * TILE, ROWS * TILE, 24, format);
    const bool ok =
        image && SDL_RenderReadPixels(renderer, NULL, format, image->pixels, image->pitch) == 0 &&
        SDL_SaveBMP(image, path) == 0;
    SDL_FreeSurface(image);
    return ok;
}

/* Up the stairs, over on the ferry, into the crate, and up and down through both ledges. */
static bool play_script(SDL_Renderer *renderer, game_t *game, const char *path) {
    static const int script[][2] = {{RIGHT, 98}, {0, 148}, {RIGHT, 20}, {0, 100}, {RIGHT, 72},
                                    {JUMP, 1},   {0, 45},  {JUMP, 1},   {0, 45},  {DROP, 45}};
    bool ok = true;
    for (size_t i = 0; i < SDL_arraysize(script); i++) {
        for (int held = 0; held < script[i][1]; held++) {
            game_frame(game, script[i][0]);
            draw(renderer, game);
            if (game->frame == SCREENSHOT_FRAME) ok = save_screenshot(renderer, path);
            SDL_RenderPresent(renderer);
        }
    }
    collide_collider_t player = {0};
    collide_world_get(game->world, game->player, &player);
    printf("%d of %d coins, %d stairs, %d frames on the ferry and %d on ledges; feet at %g, %g\n",
           game->coins_taken, game->coins, game->steps_climbed, game->frames_on_ferry,
           game->frames_on_ledges, player.box.min.x, player.box.max.y);
    return ok && game->coins_taken == game->coins && game->steps_climbed == 12 &&
           game->frames_on_ferry > 100 && game->frames_on_ledges > 20 && game->frames_pushing > 5 &&
           player.box.max.y == 8 * TILE;
}

int main(int argc, char **argv) {
    SDL_Window *window;
    SDL_Renderer *renderer;
    game_t game;
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(COLUMNS * TILE, ROWS * TILE, 0, &window, &renderer) != 0 ||
        !game_open(&game)) {
        SDL_Log("cannot start: %s", SDL_GetError());
        return 1;
    }
    SDL_SetWindowTitle(window, "libaabb: arrows run, space jumps, down drops");
    bool ok = true;
    if (argc == 3 && SDL_strcmp(argv[1], "--script") == 0) {
        ok = play_script(renderer, &game, argv[2]);
    } else {
        play(renderer, &game);
    }
    collide_world_destroy(game.world);
    SDL_Quit();
    return !ok;
}
