//! The searches that prune: with bounds, without room, far down and on cycles.

use std::ops::{ControlFlow, RangeInclusive};

use game_core::{
    Error, Game, Limits, Minimax, Negamax, Outcome, Solution, Step, Value, check_rules,
};
use proptest::prelude::*;

use crate::common::{Graph, again_if, number, outcome_graphs, scored_graphs, seeded};

/// A graph whose positions own memory, and lie so far apart on the stack that every few plies of a
/// search move to the heap.
struct Bulky<V> {
    graph: Graph<V>,
    bounds: Vec<RangeInclusive<V>>,
    owned: usize,
}

impl<V: Value> Game for Bulky<V> {
    type Position = usize;
    type Move = usize;
    type Value = V;

    fn start(&self) -> usize {
        self.graph.start()
    }
    fn moves(&self, node: &usize, visit: impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<()> {
        let ballast = std::hint::black_box([0_u8; 12_000]);
        let flow = self.graph.moves(node, visit);
        std::hint::black_box(&ballast);
        flow
    }
    fn play(&self, node: &usize, edge: &usize) -> Step<usize, V> {
        self.graph.play(node, edge)
    }
    fn end(&self, node: &usize) -> V {
        self.graph.end(node)
    }
    fn value_bounds(&self, &node: &usize) -> Option<RangeInclusive<V>> {
        self.bounds.get(node).cloned()
    }
    fn allocated_bytes(&self, node: &usize) -> usize {
        self.owned * (1 + node % 3)
    }
}

fn pruned<G: Game>(game: &G, bytes: u64) -> Result<Solution<'_, G>, Error> {
    Negamax::new(game).alpha_beta(true).limits(&Limits::new().memory(bytes)).solve()
}

fn assert_like_minimax<V: Value>(game: &Bulky<V>, solution: Result<Solution<'_, Bulky<V>>, Error>) {
    let (mut got, mut expected) = (solution.unwrap(), Minimax::new(game).solve().unwrap());
    for node in (0..game.graph.steps.len()).rev() {
        assert_eq!(got.value_of(&node), expected.value_of(&node));
        assert_eq!(got.best_moves_of(&node, 9), expected.best_moves_of(&node, 9));
    }
}

/// Bounds that are true, and loose by `slack` on either side.
fn bounded(graph: Graph<i32>, slack: &[(i32, i32)], owned: usize) -> Bulky<i32> {
    let bounds = (0..graph.steps.len()).zip(slack).map(|(node, (below, above))| {
        graph.value(node) as i32 - below..=graph.value(node) as i32 + above
    });
    Bulky { bounds: bounds.collect(), graph, owned }
}

fn slack() -> impl Strategy<Value = Vec<(i32, i32)>> {
    prop::collection::vec((0..4, 0..4), 0..120)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_table_of_a_few_entries_is_exact(
        scored in scored_graphs(-4..=4_i64), plain in outcome_graphs(), bytes in 5000..7000_u64,
    ) {
        assert_eq!(number(pruned(&scored, bytes)?.value()), scored.value(scored.start()));
        assert_eq!(number(pruned(&plain, bytes)?.value()), plain.value(plain.start()));
    }

    #[test]
    fn true_bounds_change_no_answer(
        graph in scored_graphs(prop_oneof![9 => -4..=4, 1 => -9_000_000..9_000_000]),
        slack in slack(),
        owned in prop_oneof![Just(0), 1..60_usize],
        bytes in prop_oneof![6000..9000_u64, Just(1 << 30)],
    ) {
        let game = bounded(graph, &slack, owned);
        assert_like_minimax(&game, pruned(&game, bytes));
        check_rules(&game)?;
    }

    #[test]
    fn draws_are_exact_where_positions_own_memory(graph in outcome_graphs(), bytes in 6000..9000_u64) {
        let game = Bulky { graph, bounds: Vec::new(), owned: 40 };
        assert_like_minimax(&game, Negamax::new(&game).solve());
        assert_like_minimax(&game, pruned(&game, bytes));
    }

    #[test]
    fn check_rules_finds_a_false_bound(graph in scored_graphs(-4..=4_i32), is_above: bool) {
        let mut game = bounded(graph, &[(0, 0); 90], 0);
        let node = game.graph.steps[game.start()].last().map_or(game.start(), |step| *step.next());
        let value = game.graph.value(node) as i32;
        game.bounds[node] = if is_above { value + 1..=99 } else { -99..=value - 1 };
        let error = check_rules(&game).unwrap_err().to_string();
        assert!(error.starts_with(&format!("in position {node}: ")) && error.contains("value_bounds"), "{error}");
    }

    #[test]
    fn a_ring_is_an_error_however_small_the_table(
        ring in prop::collection::vec((-3..=3_i32, any::<bool>()), 1..20), bytes in 5000..9000_u64,
    ) {
        let step = |(node, &(gain, again))| vec![again_if(Step::to((node + 1) % ring.len()).gain(gain), again)];
        let steps = (0_usize..).zip(&ring).map(step).collect();
        let graph = Graph { steps, ends: vec![0; ring.len()], width: 1, reach: 1 };
        let game = Bulky { graph, bounds: vec![-99..=99; ring.len()], owned: 0 };
        assert!(matches!(pruned(&game, bytes), Err(Error::Cycle { .. })));
    }
}

#[test]
fn a_result_outside_the_bounds_is_a_broken_rule() {
    let graph = Graph {
        steps: vec![vec![], vec![Step::to(0).gain(5)]],
        ends: vec![0, 0],
        width: 1,
        reach: 1,
    };
    let game = Bulky { graph, bounds: vec![0..=0, -1..=1], owned: 0 };
    assert!(matches!(pruned(&game, 1 << 20), Err(Error::BrokenRules { .. })));
    assert_eq!(Minimax::new(&game).solve().unwrap().value(), 5);
    assert_eq!(Negamax::new(&game).solve().unwrap().value(), 5);
}

/// Two counters, each lowered by 1 or 2; how the game ends is scattered, and a third are draws.
struct Scattered(u32);

impl Game for Scattered {
    type Position = [u32; 2];
    type Move = (usize, u32);
    type Value = Outcome;

    fn start(&self) -> [u32; 2] {
        [self.0; 2]
    }
    fn moves(
        &self,
        &[x, y]: &[u32; 2],
        visit: impl FnMut((usize, u32)) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let is_over = x < 2 || y < 2 || (x * 7919 + y * y) % 23 == 0;
        [(0, 1), (1, 2), (1, 1), (0, 2)].into_iter().filter(|_| !is_over).try_for_each(visit)
    }
    fn play(
        &self,
        &(mut counters): &[u32; 2],
        &(which, by): &(usize, u32),
    ) -> Step<[u32; 2], Outcome> {
        counters[which] -= by;
        let step = Step::to(counters);
        if counters[0] % 11 == 3 { step.again() } else { step }
    }
    fn end(&self, &[x, y]: &[u32; 2]) -> Outcome {
        [Outcome::Loss, Outcome::Draw, Outcome::Win][((x * x + 5 * y) % 3) as usize]
    }
}

/// Large enough for the tables to split into shards, to be joined, and to fill up.
#[test]
fn large_tables_agree_with_minimax() -> Result<(), Error> {
    let game = Scattered(400);
    let mut expected = Minimax::new(&game).solve()?;
    for mut solution in
        [Negamax::new(&game).solve()?, pruned(&game, 1 << 30)?, pruned(&game, 1 << 20)?]
    {
        for position in (0..400).flat_map(|x| (0..400).map(move |y| [x, y])) {
            assert_eq!(solution.value_of(&position)?, expected.value_of(&position)?);
        }
    }
    Ok(())
}

#[test]
fn a_draw_that_is_enough_ends_the_search() -> Result<(), Error> {
    // Every game is drawn, so the second player needs one reply to each move, and not all.
    let layers = 1 + 3 + 9 + 27;
    let children = |node: usize| {
        (1..=3).map(move |child| Step::to(layers - 1 - (3 * (layers - 1 - node) + child)))
    };
    let steps = (0..layers).map(|node| if node < 27 { vec![] } else { children(node).collect() });
    let tree =
        Graph { steps: steps.collect(), ends: vec![Outcome::Draw; layers], width: 1, reach: 1 };
    let solution = Negamax::new(&tree).solve()?;
    assert_eq!(solution.value(), Outcome::Draw);
    assert!(solution.stats().positions() < 25, "{:?}", solution.stats());
    Ok(())
}
