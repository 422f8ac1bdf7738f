//! The planner: its answers, and its record of what ran.

use std::ops::ControlFlow;
use std::time::Duration;

use game_core::planning::{Effort, Forecast, Measure, Method, Purpose};
use game_core::{
    Abilities, Candidate, Error, Game, Limits, Meter, Negamax, Outcome, Planner, Solution, Solver,
    Step, Value, solve,
};
use proptest::prelude::*;

use crate::common::{Graph, cyclic_graphs, fixed_point, outcome_graphs, scored_graphs, seeded};

/// Each solver that was tried, with whether it has answered.
fn record<G: Game>(solution: &Solution<'_, G>) -> Vec<(String, bool)> {
    solution
        .attempts()
        .iter()
        .map(|attempt| (attempt.solver().into(), attempt.has_answered()))
        .collect()
}

fn assert_each_candidate_agrees<V: Value>(graph: &Graph<V>) {
    graph.assert_solved_by(solve(graph).unwrap());
    let others = [Candidate::alpha_beta(), Candidate::minimax()];
    for candidate in Candidate::engines().into_iter().chain(others) {
        // Grundy values need normal play.
        if !candidate.abilities().contains(Abilities::GRUNDY) {
            let name = candidate.name().to_owned();
            // A helper runs only for distances, as playing needs them.
            let purpose = if candidate.is_helper() { Purpose::Play } else { Purpose::Moves };
            let planner = Planner::among(graph, vec![candidate; 2]).purpose(purpose);
            let solution = planner.solve().unwrap();
            assert_eq!(record(&solution), [(name, true)]);
            graph.assert_solved_by(solution);
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_candidate_agrees_with_a_brute_force(scored in scored_graphs(-9..9_i64), outcomes in outcome_graphs()) {
        assert_each_candidate_agrees(&scored);
        assert_each_candidate_agrees(&outcomes);
    }

    #[test]
    fn cycles_need_no_choice_of_engine(graph in cyclic_graphs()) {
        let mut solution = solve(&graph)?;
        for (node, &(outcome, distance)) in fixed_point(&graph).iter().enumerate() {
            prop_assert_eq!((solution.value_of(&node)?, solution.distance_of(&node)?), (outcome, distance));
        }
    }
}

/// A heap, and the heaps that its moves lead to.
struct Heap(u64, fn(u64) -> Vec<u64>);

impl Game for Heap {
    type Position = u64;
    type Move = u64;
    type Value = Outcome;

    fn start(&self) -> u64 {
        self.0
    }
    fn moves(&self, &heap: &u64, visit: impl FnMut(u64) -> ControlFlow<()>) -> ControlFlow<()> {
        (self.1)(heap).into_iter().try_for_each(visit)
    }
    fn play(&self, _: &u64, &next: &u64) -> Step<u64, Outcome> {
        Step::to(next)
    }
    fn end(&self, _: &u64) -> Outcome {
        Outcome::Loss
    }
}

fn one_or_two(heap: u64) -> Vec<u64> {
    (heap.saturating_sub(2)..heap).collect()
}

#[test]
fn a_cycle_is_met_once() {
    let solution = solve(&Heap(0, |place| vec![(place + 1) % 5])).unwrap();
    assert_eq!(record(&solution), [("negamax".into(), false), ("retrograde".into(), true)]);
    assert!(solution.explain().to_string().contains("play can return to position"));
}

#[test]
fn a_forced_win_is_found_although_other_lines_never_end() {
    let game = Heap(3, |heap| match heap {
        0 => vec![],
        1..=3 => vec![heap + 3, 0],
        _ => vec![heap + 3],
    });
    let limits = Limits::new().memory(1 << 30);
    let mut solution = Planner::new(&game).limits(&limits).solve().unwrap();
    assert_eq!((solution.value(), solution.optimal_move(&3)), (Outcome::Win, Ok(Some(0))));
    assert!(record(&solution).contains(&("retrograde".into(), true)));
}

#[test]
fn later_questions_get_the_solver_that_they_need() -> Result<(), Error> {
    let game = Heap(10, one_or_two);
    let mut solution =
        Planner::new(&game).prefer(Candidate::of_value("formula", |_| Outcome::Win)).solve()?;
    assert_eq!(
        (solution.best_moves()?, solution.distance()?, solution.grundy_of(&11)?),
        (vec![9], Some(7), Some(2))
    );
    assert_eq!(
        record(&solution),
        ["formula", "negamax", "distance", "grundy"].map(|name| (name.into(), true))
    );
    Ok(())
}

/// It says that it would take an hour, and lets others try for this long.
struct Patient(Duration);

impl Solver<Heap> for Patient {
    fn value_of(&mut self, _: &Heap, &heap: &u64, _: &mut Meter) -> Result<Outcome, Error> {
        Ok(Outcome::win_if(heap % 3 != 0))
    }

    fn forecast(&mut self, _: &Heap, _: &u64, _: &mut Meter) -> Result<Option<Forecast>, Error> {
        Ok(Some(Forecast::new(Duration::from_hours(1), self.0)))
    }
}

#[test]
fn a_slow_solver_lets_a_search_try_first() -> Result<(), Error> {
    for (heap, patience, chosen) in [(30, 60_000, "negamax"), (3 << 40, 1, "slow")] {
        let patience = Duration::from_millis(patience);
        let slow = Candidate::new("slow", Method::Table, Abilities::MOVES, move |_, _| {
            Ok(Box::new(Patient(patience)))
        });
        let game = Heap(heap, one_or_two);
        let solution = Planner::new(&game).prefer(slow).solve()?;
        assert_eq!(
            (solution.value(), solution.explain().chosen().unwrap().solver()),
            (Outcome::Loss, chosen)
        );
    }
    Ok(())
}

#[test]
fn a_solution_on_trial_stops_with_the_trial() -> Result<(), Error> {
    let patience = Duration::from_millis(1);
    let slow = Candidate::new("slow", Method::Table, Abilities::MOVES, move |_, _| {
        Ok(Box::new(Patient(patience)))
    });
    let search =
        Candidate::of_solution("search", Method::Search, Abilities::MOVES, |game, limits| {
            Negamax::new(game).limits(limits).solve()
        });
    let (game, limits) = (Heap(3 << 40, one_or_two), Limits::new().time(Duration::from_secs(20)));
    let solution = Planner::among(&game, vec![slow, search]).limits(&limits).solve()?;
    assert_eq!(solution.explain().chosen().unwrap().solver(), "slow");
    assert!(solution.stats().positions() < 1 << 20);
    Ok(())
}

#[test]
fn a_solve_within_the_rules_shares_the_clock() {
    let outer = Heap(1, |_| {
        let endless = solve(&Heap(0, |heap| vec![heap + 1])).map(drop);
        game_core::raise(endless.unwrap_err())
    });
    let limits = Limits::new().time(Duration::from_millis(30));
    assert_eq!(Planner::new(&outer).limits(&limits).solve().map(drop), Err(Error::TimeLimit));
}

#[test]
fn a_line_counts_against_the_memory_limit() -> Result<(), Error> {
    let game = Heap(10_000_000, one_or_two);
    let formula = Candidate::new("formula", Method::HandWritten, Abilities::MOVES, |_, _| {
        Ok(Box::new(Patient(Duration::ZERO)))
    });
    let mut solution =
        Planner::among(&game, vec![formula]).limits(&Limits::new().memory(1 << 20)).solve()?;
    assert!(matches!(solution.line(), Err(Error::MemoryLimit { .. })));
    Ok(())
}

#[test]
fn the_fastest_win_comes_first_where_a_slower_one_leads_back() -> Result<(), Error> {
    // From 1, the move to 2 keeps the win, since its only answer leads back.
    let game = Heap(1, |heap| match heap {
        1 => vec![2, 0],
        2 => vec![1],
        _ => vec![],
    });
    let mut solution = solve(&game)?;
    assert_eq!((solution.best_moves()?, solution.optimal_move(&1)?), (vec![0, 2], Some(0)));
    Ok(())
}

#[test]
fn a_measure_gets_no_more_than_its_effort() -> Result<(), Error> {
    let game = Heap(100_000, one_or_two);
    let mut solution = solve(&game)?;
    let mut distance = |heap, effort| solution.measure(&heap, Measure::Distance, effort);
    assert_eq!(distance(10, Effort::AtHand), Ok(None));
    assert_eq!(distance(100_000, Effort::Unnoticed), Err(Error::TrialOver));
    assert_eq!(distance(10, Effort::Unnoticed), Ok(Some(7)));
    assert_eq!(distance(100_000, Effort::Any), Ok(Some(66_667)));
    Ok(())
}

#[test]
fn a_list_has_the_measures_that_were_found_for_it() -> Result<(), Error> {
    let (game, mut listed) = (Heap(4, one_or_two), Vec::new());
    let mut solution = solve(&game)?;
    for measure in [Measure::Distance, Measure::Grundy] {
        solution.measure(&4, measure, Effort::ForLists)?;
    }
    solution.for_each_position(|entry| {
        listed.push((*entry.position(), entry.distance().zip(entry.grundy())));
        ControlFlow::Continue(())
    })?;
    listed.sort_unstable();
    let expected = [(0, 0), (1, 1), (1, 2), (2, 0), (3, 1)].map(Some);
    assert_eq!(listed, (0..).zip(expected).collect::<Vec<_>>());
    Ok(())
}

#[test]
fn one_winning_move_takes_no_search_for_a_second() -> Result<(), Error> {
    let game = Heap(1, |heap| match heap {
        0 => vec![],
        1 => vec![0, 2],
        _ => vec![heap + 1],
    });
    let limits = Limits::new().memory(64 << 20);
    assert_eq!(Planner::new(&game).limits(&limits).solve()?.optimal_move(&1)?, Some(0));
    Ok(())
}

#[test]
fn a_game_can_be_played_with_no_solver_of_distances() -> Result<(), Error> {
    let (game, searches) = (Heap(4, one_or_two), [Candidate::alpha_beta(), Candidate::minimax()]);
    let mut solution = Planner::among(&game, searches.into()).purpose(Purpose::Play).solve()?;
    assert_eq!(solution.optimal_move(&4)?, Some(3));
    Ok(())
}
