/* The plain loops that the rules of shapes.py race. Each prints its answer and its seconds. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef long long number;

#define LOWEST (-(1LL << 62))
#define IMPROVE(best, worth) do { number own = (worth); if (own > best) best = own; } while (0)

static number coin(number i) { return i * i % 1009 % 100 + 1; }

static number *coins(number n) {
    number *row = malloc(n * sizeof *row);
    for (number i = 0; i < n; i++) row[i] = coin(i);
    return row;
}

static number heap_and_turn(number n, const number *row) {
    static const int takes[2][3] = {{1, 3, 4}, {2, 3, 5}};
    char (*wins)[2] = calloc(n + 1, 2);
    for (number heap = 0; heap <= n; heap++)
        for (int turn = 0; turn < 2; turn++)
            for (int k = 0; k < 3 && !wins[heap][turn]; k++)
                wins[heap][turn] = takes[turn][k] <= heap && !wins[heap - takes[turn][k]][1 - turn];
    return wins[n][0] ? 1 : -1;
}

static number heap_and_last_take(number n, const number *row) {
    char (*wins)[5] = calloc(n + 1, 5);
    for (number heap = 0; heap <= n; heap++)
        for (int last = 0; last < 5; last++)
            for (int take = 1; take < 5 && take <= heap && !wins[heap][last]; take++)
                wins[heap][last] = take != last && !wins[heap - take][take];
    return wins[n][0] ? 1 : -1;
}

static number digits(number n, const number *row) {
    char *wins = calloc(n + 1, 1);
    for (number heap = 1; heap <= n; heap++)
        for (number rest = heap; rest && !wins[heap]; rest /= 10)
            wins[heap] = rest % 10 && !wins[heap - rest % 10];
    return wins[n] ? 1 : -1;
}

static number mask_and_vertex(number n, const number *row) {
    number *margins = calloc(n << n, sizeof *margins);
    for (number mask = (1LL << n) - 1; mask >= 0; mask--)
        for (number v = 0; v < n; v++) {
            number best = LOWEST;
            for (number u = 0; u < n; u++)
                if (u != v && (u + v) % 4 && !(mask >> u & 1))
                    IMPROVE(best, row[u] - margins[(mask | 1LL << u) * n + u]);
            margins[mask * n + v] = best == LOWEST ? 0 : best;
        }
    return margins[n];
}

static number either_end(number n, const number *row) {
    number *margins = calloc(n + 1, sizeof *margins);
    for (number len = 1; len <= n; len++)
        for (number i = 0; i + len <= n; i++) {
            number best = row[i] - margins[i + 1];
            IMPROVE(best, row[i + len - 1] - margins[i]);
            margins[i] = best;
        }
    return margins[0];
}

static number extra_turns(number n, const number *row) {
    number *margins = calloc(n + 1, sizeof *margins);
    for (number len = 1; len <= n; len++)
        for (number i = 0; i + len <= n; i++) {
            number left = row[i], right = row[i + len - 1];
            number best = left + (left % 5 ? -margins[i + 1] : margins[i + 1]);
            IMPROVE(best, right + (right % 5 ? -margins[i] : margins[i]));
            margins[i] = best;
        }
    return margins[0];
}

static number euclid(number n, const number *row) {
    char *wins = calloc((n + 1) * (n + 1), 1);
    for (number a = 1; a <= n; a++)
        for (number b = 1; b <= n; b++) {
            char *own = &wins[a * (n + 1) + b];
            for (number rest = a - b; rest >= 0 && !*own; rest -= b) *own = !wins[rest * (n + 1) + b];
            for (number rest = b - a; rest >= 0 && !*own; rest -= a) *own = !wins[a * (n + 1) + rest];
        }
    return wins[n * (n + 1) + n * 5 / 8] ? 1 : -1;
}

static number divisors(number n, const number *row) {
    number *margins = calloc(n + 1, sizeof *margins);
    for (number heap = 2; heap <= n; heap++) {
        number best = LOWEST;
        for (number d = 1; d * d <= heap; d++)
            if (heap % d == 0) IMPROVE(best, d - margins[heap - d]);
        margins[heap] = best;
    }
    return margins[n];
}

static number wide_products(number n, const number *row) {
    number *margins = calloc(n + 1, sizeof *margins);
    for (number heap = 1; heap <= n; heap++) {
        number best = LOWEST;
        for (number take = 1; take <= 2 && take <= heap; take++) {
            number scrambled = (__int128)(heap + take) * 987654321987654321 % 1000000000000000009;
            IMPROVE(best, scrambled % 100 - margins[heap - take]);
        }
        margins[heap] = best;
    }
    return margins[n];
}

static number knight(number n, const number *row) {
    static const int steps[4][2] = {{-2, 1}, {-2, -1}, {1, -2}, {-1, -2}};
    char *wins = calloc(n * n, 1);
    for (number sum = 0; sum <= 2 * n - 2; sum++)
        for (number x = sum < n ? 0 : sum - n + 1; x < n && x <= sum; x++)
            for (int k = 0; k < 4 && !wins[x * n + sum - x]; k++) {
                number a = x + steps[k][0], b = sum - x + steps[k][1];
                wins[x * n + sum - x] = a >= 0 && a < n && b >= 0 && b < n && !wins[a * n + b];
            }
    return wins[n * n - 1] ? 1 : -1;
}

static number halve_or_count_bits(number n, const number *row) {
    number *margins = calloc(n + 1, sizeof *margins);
    for (number heap = 1; heap <= n; heap++) {
        number best = heap % 7 - margins[heap / 2];
        IMPROVE(best, 3 - margins[heap - __builtin_popcountll(heap)]);
        IMPROVE(best, -margins[heap - 1]);
        margins[heap] = best;
    }
    return margins[n];
}

static number passes_left(number n, const number *row) {
    number (*margins)[4][4] = calloc(n + 1, sizeof *margins);
    for (number i = n - 1; i >= 0; i--)
        for (int sum = 0; sum <= 6; sum++)
            for (int mine = sum < 4 ? 0 : sum - 3; mine < 4 && mine <= sum; mine++) {
                number best = row[i] - 50 - margins[i + 1][sum - mine][mine];
                if (mine) IMPROVE(best, -margins[i][sum - mine][mine - 1]);
                margins[i][mine][sum - mine] = best;
            }
    return margins[0][3][3];
}

#define NAMED(loop) {#loop, loop}

int main(int count, char **arguments) {
    struct { const char *name; number (*loop)(number, const number *); } loops[] = {
        NAMED(heap_and_turn), NAMED(heap_and_last_take), NAMED(digits), NAMED(mask_and_vertex),
        NAMED(either_end), NAMED(extra_turns), NAMED(euclid), NAMED(divisors), NAMED(wide_products),
        NAMED(knight), NAMED(halve_or_count_bits), NAMED(passes_left),
    };
    for (size_t k = 0; count == 3 && k < sizeof loops / sizeof *loops; k++) {
        if (strcmp(loops[k].name, arguments[1])) continue;
        number n = atoll(arguments[2]), *row = coins(n < 1000000 ? n : 1000000);
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        number answer = loops[k].loop(n, row);
        clock_gettime(CLOCK_MONOTONIC, &end);
        printf("%lld %.9f\n", answer, end.tv_sec - start.tv_sec + (end.tv_nsec - start.tv_nsec) / 1e9);
        return 0;
    }
    return 2;
}
