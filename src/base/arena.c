#include "base/arena.h"

#include "base/mem.h"

enum { FIRST_BLOCK = 32 << 10, LATER_BLOCK = 1 << 20 };

struct arena_block {
    struct arena_block *older;
    size_t size;
    char bytes[];
};

void *arena_take_new_block(struct arena *arena, size_t size) {
    size_t usual = arena->blocks ? LATER_BLOCK : FIRST_BLOCK;
    size_t room = size > usual ? size : usual;
    struct arena_block *block = mem_resize(NULL, sizeof *block + room, 1);
    *block = (struct arena_block){arena->blocks, room};
    *arena = (struct arena){block, block->bytes + size, room - size};
    return block->bytes;
}

void arena_clear(struct arena *arena) {
    struct arena_block *block = arena->blocks;
    for (struct arena_block *older; block && (older = block->older); block = older) {
        free(block);
    }
    *arena = block ? (struct arena){block, block->bytes, block->size} : (struct arena){0};
}

void arena_free(struct arena *arena) {
    arena_clear(arena);
    free(arena->blocks);
    *arena = (struct arena){0};
}
