//! Patterns of the games that are written in Rust.

use std::sync::Arc;

use game_core::planning::Method;
use game_core::{Abilities, Candidate, Error, Game, Grid, Limits, Outcome, Point, Solution};
use game_rules::{Edge, Move, Rules};
use num_bigint::BigInt;

use crate::{
    Adapter, DEFAULT_TIME, Definition, Finding, OfGame, Pattern, Shape, Subject, WinningMove,
};
use crate::{candidate_of, examine};

/// Seeks a pattern for rules on one to four integers, and tries to prove it for all natural numbers; or,
/// where the rules do not allow that, for the positions around those that play reaches. The [crate's front page](crate) has an example.
///
/// It gives up after the time of the `limits`, or else after 10 seconds. If it has not even a
/// conjecture then, that is [`Error::NotApplicable`], with the reason.
pub fn find<const N: usize>(rules: &Rules<N, Outcome>, limits: &Limits) -> Result<Pattern, Error> {
    pattern_of(&subject_of_rules(rules, N), limits)
}

/// Like [`find`], from the positions of a grid whose lowest corner is 0. The prover cannot read such
/// rules, so the pattern is always a conjecture.
pub fn guess<G: Grid<Value = Outcome>>(game: &G, limits: &Limits) -> Result<Pattern, Error> {
    let highest = game.corners()[1].coordinates();
    let shortest = highest.iter().min().map_or(0, |&last| last.clamp(0, i128::from(u32::MAX)));
    let subject = OfGame {
        game,
        follows_start: false,
        shape: Shape::of_integers(highest.len()),
        definition: Err(Error::not_applicable(
            "only rules from the builder of `game-rules` can be proved",
        )),
        longest_side: shortest as i64 + 1,
        position: |game, numbers| {
            let [low, high] = game.corners().map(|corner| corner.coordinates());
            let numbers: Vec<_> = numbers.iter().map(|&number| i128::from(number)).collect();
            let is_inside =
                (0..numbers.len()).all(|axis| (low[axis]..=high[axis]).contains(&numbers[axis]));
            Point::from_coordinates(&numbers).filter(|cell| is_inside && game.is_position(cell))
        },
        numbers: |cell, numbers| {
            numbers.extend(cell.coordinates().into_iter().map(|own| own as i64))
        },
    };
    pattern_of(&subject, limits)
}

/// Like [`Rules::solve`], but where a table or a search would take long, it tries to prove a pattern.
pub fn solve<const N: usize>(
    rules: &Rules<N, Outcome>,
) -> Result<Solution<'_, Rules<N, Outcome>>, Error> {
    rules.planner().prefer(candidate()).solve()
}

/// The solver `pattern`, for [`Planner::prefer`](game_core::Planner::prefer) or a `Description`.
pub fn candidate<const N: usize>() -> Candidate<'static, Rules<N, Outcome>> {
    candidate_of(Arc::new(OfRules), Method::Proof, Abilities::empty())
}

fn pattern_of(subject: &dyn Subject, limits: &Limits) -> Result<Pattern, Error> {
    match examine(subject, limits, limits.time_allowed().unwrap_or(DEFAULT_TIME))? {
        Finding::Pattern(pattern) => Ok(pattern),
        Finding::Nothing { reason, .. } => Err(Error::not_applicable(reason)),
        Finding::Wrong(_) => Err(Error::not_applicable("the formula is wrong")),
    }
}

/// That of rules which use only their first `axes` coordinates, and keep the others at 0.
pub fn subject_of_rules<const N: usize>(
    rules: &Rules<N, Outcome>,
    axes: usize,
) -> OfGame<'_, Rules<N, Outcome>> {
    OfGame {
        game: rules,
        follows_start: true,
        shape: Shape::of_integers(axes),
        definition: Ok(Definition::of_tree(rules.tree(), axes)),
        longest_side: i64::MAX,
        position: |_, numbers| {
            Some(std::array::from_fn(|axis| numbers.get(axis).map_or(0, |&own| own)))
        },
        numbers: |position, numbers| numbers.extend(position),
    }
}

/// The move of `rules` that a pattern has `found` in `position`.
pub fn move_of_rules<const N: usize>(
    rules: &Rules<N, Outcome>,
    position: &[i64; N],
    found: &WinningMove,
) -> Result<Move<N>, Error> {
    let numbers = found.name_numbers.as_ref().map(|name| found.to.iter().chain(name));
    let numbers: Option<Vec<i64>> =
        numbers.and_then(|all| all.map(|own| own.try_into().ok()).collect());
    Ok(rules.move_of(Edge::new(&numbers.ok_or_else(|| Error::overflow(position))?, 0, false)))
}

struct OfRules;

impl<const N: usize> Adapter<Rules<N, Outcome>> for OfRules {
    fn subject<'g>(&self, rules: &'g Rules<N, Outcome>) -> Result<Box<dyn Subject + 'g>, Error> {
        Ok(Box::new(subject_of_rules(rules, N)))
    }

    fn numbers(&self, _: &Rules<N, Outcome>, position: &[i64; N]) -> Option<Vec<BigInt>> {
        Some(position.map(BigInt::from).into())
    }

    fn move_of(
        &self,
        rules: &Rules<N, Outcome>,
        position: &[i64; N],
        found: &WinningMove,
    ) -> Result<<Rules<N, Outcome> as Game>::Move, Error> {
        move_of_rules(rules, position, found)
    }
}
