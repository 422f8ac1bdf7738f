//! Grundy values and sums, against a search of the whole product.

use game_core::{Game, Grundy, Impartial, Negamax, Outcome, Step, Sum};
use proptest::prelude::*;

use crate::common::{Graph, outcome_graphs, seeded};

impl Impartial for Graph<Outcome> {}

fn normal_play() -> impl Strategy<Value = Graph<Outcome>> {
    outcome_graphs().prop_map(|mut graph| {
        graph.steps.iter_mut().flatten().for_each(|step| *step = Step::to(*step.next()));
        graph.ends.fill(Outcome::Loss);
        graph
    })
}

fn nim_heap(size: usize) -> Graph<Outcome> {
    let steps = (0..=size).map(|heap| (0..heap).map(Step::to).collect()).collect();
    Graph { steps, ends: vec![Outcome::Loss; size + 1], width: 1, reach: usize::MAX }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_game_equals_the_nim_heap_of_its_value(graph in normal_play()) {
        let value = Grundy::new(&graph).solve()?.value();
        let sum = Sum::new(graph, nim_heap(value as usize));
        assert_eq!(Negamax::new(&sum).solve()?.value(), Outcome::Loss);
    }

    #[test]
    fn a_sum_has_the_winning_move_of_its_product(a in normal_play(), b in normal_play(), c in normal_play()) {
        let sum = Sum::new(Sum::new(a, b), c);
        let (mut values, mut product) = (Grundy::new(&sum).solve()?, Negamax::new(&sum).solve()?);
        assert_eq!(Outcome::win_if(values.value() != 0), product.value());
        assert_eq!(values.winning_move()?.as_ref(), product.best_moves()?.first());
    }
}

#[test]
fn a_sum_is_solved_without_its_product_and_past_8_bits() {
    let sum = Sum::new(Sum::new(nim_heap(256), nim_heap(300)), nim_heap(1030));
    let values = Grundy::new(&sum).solve().unwrap();
    assert_eq!(values.value(), 0x100 ^ 0x12c ^ 0x406);
    assert!(values.stats().positions() < 1600);
}

#[test]
fn positions_of_one_game_add_up() {
    let game = nim_heap(9);
    let mut values = Grundy::new(&game).solve().unwrap();
    assert_eq!(values.value_of_sum(&[3, 4, 5]), Ok(2));
    let (part, mv) = values.winning_move_in_sum(&[4, 3, 5]).unwrap().unwrap();
    assert_eq!((part, game.play(&3, &mv).into_next()), (1, 1));
    assert_eq!(values.winning_move_in_sum(&[1, 4, 5]), Ok(None));
}

#[test]
fn misere_play_and_extra_turns_are_refused() {
    let (mut misere, mut extra_turn) = (nim_heap(3), nim_heap(3));
    misere.ends[0] = Outcome::Win;
    extra_turn.steps[2][1] = Step::to(1).again();
    for (game, cause) in [(misere, "need a loss"), (extra_turn, "alternating turns")] {
        assert!(Grundy::new(&game).solve().unwrap_err().to_string().contains(cause));
        assert!(
            Grundy::new(&Sum::new(nim_heap(2), game))
                .solve()
                .unwrap_err()
                .to_string()
                .contains(cause)
        );
    }
}
