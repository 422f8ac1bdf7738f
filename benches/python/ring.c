/* The ring of boards.py, by a search backwards from its ends. It returns 1, 0 or -1 for place 0. */
#include <stdlib.h>

enum { PLACES = 10000, MOVES = 3000 };

static int has_moves(int place) { return place % 1000 != 999; }
static int after(int place, int k) { return (place + 2 * k * k + (k == 7)) % PLACES; }

int ring(void) {
    int starts[PLACES + 2] = {0}, unlost[PLACES], value[PLACES] = {0}, queue[PLACES], queued = 0;
    for (int place = 0; place < PLACES; place++)
        for (int k = 1; k <= MOVES && has_moves(place); k++) starts[after(place, k) + 2]++;
    for (int place = 0; place < PLACES; place++) starts[place + 2] += starts[place + 1];
    int *sources = malloc(sizeof(int) * starts[PLACES + 1]);
    for (int place = 0; place < PLACES; place++) {
        for (int k = 1; k <= MOVES && has_moves(place); k++) sources[starts[after(place, k) + 1]++] = place;
        unlost[place] = MOVES;
        if (!has_moves(place)) value[queue[queued++] = place] = -1;
    }
    for (int done = 0; done < queued; done++)
        for (int to = queue[done], edge = starts[to]; edge < starts[to + 1]; edge++) {
            int from = sources[edge];
            if (!value[from] && (value[to] < 0 || !--unlost[from])) value[queue[queued++] = from] = -value[to];
        }
    free(sources);
    return value[0];
}
