/* The expert's DPs for the games of ranges.py. Each gives the margin, 1 or -1, or a Grundy value. */
#include <limits.h>
#include <stdlib.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

static long *sums_of(long n, const long *coins) {
    long *sums = calloc(n + 1, sizeof(long));
    for (long i = 0; i < n; i++) sums[i + 1] = sums[i] + coins[i];
    return sums;
}

/* A monotone queue. Its keys fall from head to tail, and so do its indices. */
typedef struct { long index, key; } Entry;
typedef struct { Entry *head, *tail; } Queue;

static void push(Queue *queue, long index, long key) {
    while (queue->tail > queue->head && queue->tail[-1].key <= key) queue->tail--;
    *queue->tail++ = (Entry){index, key};
}

static long greatest_up_to(Queue *queue, long last) {
    while (queue->tail > queue->head && queue->head->index > last) queue->head++;
    return queue->tail > queue->head ? queue->head->key : LONG_MIN;
}

long take_for_a_fee(long n, const long *coins) {
    long *sums = sums_of(n, coins), margin = 0;
    Entry *room = malloc(n * sizeof(Entry));
    Queue queue = {room, room};
    for (long i = n - 1; i >= 0; i--) {
        push(&queue, i + 1, sums[i + 1] - margin);
        margin = greatest_up_to(&queue, i + n / 5) - sums[i] - 50;
    }
    free(sums), free(room);
    return margin;
}

long stone_game_viii(long n, const long *stones) {
    long *sums = sums_of(n, stones), margin = sums[n];
    for (long j = n - 1; j >= 1; j--) margin = MAX(margin, sums[j] - margin);
    free(sums);
    return margin;
}

long either_end(long n, const long *coins) {
    long *sums = sums_of(n, coins), *by_end = calloc(n + 1, sizeof(long)), margin = 0;
    for (long i = n - 1; i >= 0; i--) {
        long by_start = -sums[i];
        by_end[i + 1] = sums[i + 1];
        for (long j = i + 1; j <= n; j++) {
            margin = MAX(by_end[j] - sums[i], by_start + sums[j]);
            by_end[j] = MAX(by_end[j], sums[i] - margin);
            by_start = MAX(by_start, -sums[j] - margin);
        }
    }
    free(sums), free(by_end);
    return margin;
}

/* Row i has a margin for each m up to where every take is legal. */
static long **rows_of(long n) {
    long **rows = malloc((n + 1) * sizeof(long *)), *room = calloc((n / 2 + 2) * (n / 2 + 2) + n, sizeof(long));
    for (long i = 0; i <= n; i++) rows[i] = room, room += (n - i + 1) / 2 + 1;
    return rows;
}
#define AT(i, m) rows[i][MIN(m, (n - (i) + 1) / 2)]

long stone_game_ii(long n, const long *piles) {
    long *sums = sums_of(n, piles), **rows = rows_of(n), most = (n + 1) / 2;
    Entry *room = malloc((most + 1) * (n + 1) * sizeof(Entry));
    Queue *small = malloc((most + 1) * sizeof(Queue));
    for (long m = 1; m <= most; m++) small[m] = (Queue){room + m * (n + 1), room + m * (n + 1)};
    for (long i = n - 1; i >= 0; i--) {
        for (long m = 1; m <= most; m++) push(&small[m], i + 1, sums[i + 1] - AT(i + 1, m));
        Queue large = {room, room};
        for (long m = (n - i + 1) / 2, x = n - i; m >= 1; m--) {
            for (; x > m; x--) push(&large, x, sums[i + x] - AT(i + x, x));
            long few = greatest_up_to(&small[m], i + m), many = greatest_up_to(&large, 2 * m);
            rows[i][m] = MAX(few, many) - sums[i];
        }
    }
    long margin = rows[0][1];
    free(sums), free(rows[0]), free(rows), free(room), free(small);
    return margin;
}

long usaco_coin_game(long n, const long *coins) {
    long *sums = sums_of(n, coins), **rows = rows_of(n);
    for (long i = n - 1; i >= 0; i--)
        for (long k = 1, best = LONG_MIN; k <= n - i; k++) {
            best = MAX(best, sums[i + k] - AT(i + k, k));
            rows[i][(k + 1) / 2] = best - sums[i];
        }
    long margin = rows[0][1];
    free(sums), free(rows[0]), free(rows);
    return margin;
}

long wythoff(long n) {
    char *columns = calloc(n + 1, 1), *diagonals = calloc(2 * n + 1, 1), is_lost = 0;
    for (long a = 0; a <= n; a++)
        for (long b = 0, row = 0; b <= n; b++)
            if ((is_lost = !(row || columns[b] || diagonals[n + a - b]))) row = columns[b] = diagonals[n + a - b] = 1;
    free(columns), free(diagonals);
    return is_lost ? -1 : 1;
}

long three_heaps(long n) {
    long side = n + 1, wide = 2 * n + 1;
    char *along_a = calloc(side, side), *along_b = calloc(side, side), *slanting = calloc(wide, wide), is_lost = 0;
    for (long a = 0; a <= n; a++)
        for (long b = 0; b <= n; b++)
            for (long c = 0, row = 0; c <= n; c++) {
                char *first = &along_a[b * side + c], *second = &along_b[a * side + c];
                char *third = &slanting[(n + b - a) * wide + n + c - a];
                if ((is_lost = !(row || *first || *second || *third))) row = *first = *second = *third = 1;
            }
    free(along_a), free(along_b), free(slanting);
    return is_lost ? -1 : 1;
}

long up_to_the_root(long n) {
    long last_lost = 0;
    for (long heap = 1, root = 0; heap <= n; heap++) {
        root += (root + 1) * (root + 1) <= heap;
        if (heap - root > last_lost) last_lost = heap;
    }
    return last_lost == n ? -1 : 1;
}

/* A segment tree over the values has the least of their last heaps. */
long at_most_half(long n) {
    long leaves = 1, value = 0;
    while (leaves <= n / 2 + 1) leaves *= 2;
    int *last = calloc(2 * leaves, sizeof(int));
    for (long heap = 0; heap <= n; heap++) {
        long node = 1;
        while (node < leaves) node = 2 * node + (last[2 * node] > heap - heap / 2);
        value = node - leaves;
        for (last[node] = heap + 1; node /= 2;) last[node] = MIN(last[2 * node], last[2 * node + 1]);
    }
    free(last);
    return value;
}

/* A monotone stack, which is searched for the first square within reach. */
long jumps(long n, const long *squares) {
    Entry *room = malloc(n * sizeof(Entry));
    Queue stack = {room, room};
    long margin = 0;
    for (long i = n - 2; i >= 0; i--) {
        push(&stack, i + 1, squares[i + 1] - 2 * (i + 1) - margin);
        Entry *low = stack.head, *high = stack.tail - 1;
        while (low < high) {
            Entry *middle = low + (high - low) / 2;
            if (middle->index <= i + 100 * squares[i]) high = middle; else low = middle + 1;
        }
        margin = low->key + 2 * i;
    }
    free(room);
    return margin;
}

long rook(long n, const long *squares) {
    long side = 0, margin = 0;
    while ((side + 1) * (side + 1) <= n) side++;
    long *below = malloc(side * sizeof(long));
    for (long column = 0; column < side; column++) below[column] = LONG_MIN;
    for (long row = side - 1; row >= 0; row--) {
        long right = LONG_MIN;
        for (long column = side - 1; column >= 0; column--) {
            margin = MAX(right, below[column]);
            if (margin == LONG_MIN) margin = 0;
            right = MAX(right, squares[row * side + column] - margin);
            below[column] = MAX(below[column], squares[row * side + column] - margin);
        }
    }
    free(below);
    return margin;
}

long a_third_to_a_half(long n, const long *unused) {
    int *lost_below = calloc(n + 2, sizeof(int)), is_won = 0;
    for (long heap = 0; heap <= n; heap++) {
        long first = heap - heap / 2, last = heap - MAX(1, heap / 3);
        is_won = first <= last && lost_below[last + 1] > lost_below[first];
        lost_below[heap + 1] = lost_below[heap] + !is_won;
    }
    free(lost_below);
    return is_won ? 1 : -1;
}
