//! Compares the rules' `split` and `canonical` with a search that uses neither.

use std::ops::ControlFlow;

use foldhash::HashSet;
use game_core::Error;

use super::parts::{Parts, STEPS_A_MOVE, Splitting, within};
use crate::forms::Forms;
use crate::{Partizan, Side};

/// So many games are played at random, and their last positions are compared, as far as the steps last.
const GAMES: u64 = 8;
const LONGEST_GAME: usize = 20_000;
const MOST_MOVES: usize = 64;
const STEPS_A_POSITION: u64 = 150 * STEPS_A_MOVE;
const POSITIONS_A_GAME: usize = 12;
/// A game with no more positions than this has them all compared.
const FEW_POSITIONS: usize = 256;

/// Whether they may be used. It is an error if they change the form of a position.
pub(super) fn splitting<R: Partizan>(rules: &R, forms: &mut Forms) -> Result<Splitting, Error> {
    let starts = rules.summands(&rules.start()).unwrap_or_else(|| vec![rules.start()]);
    let starts: Vec<_> = starts.into_iter().filter(|own| rules.may_simplify(own)).collect();
    let (mut plain, mut split) = (Parts::new(Splitting::Dropped), Parts::new(Splitting::Used));
    let mut has_compared = false;
    let changes = |own: &R::Position| {
        rules.split(own).is_some_and(|all| all.iter().ne([own]))
            || rules.canonical(own.clone()) != *own
    };
    let mut lists = Vec::new();
    if let Some(all) = all_if_few(rules, &starts) {
        lists.push(all.into_iter().filter(changes).collect::<Vec<_>>());
    } else {
        for (start, seed) in starts.iter().cycle().zip(0..GAMES.max(starts.len() as u64)) {
            let last_first = random_game(rules, start, seed, forms)?.into_iter().rev();
            lists.push(last_first.filter(changes).take(POSITIONS_A_GAME).collect());
        }
    }
    for list in &lists {
        for position in list {
            let mut form = |parts: &mut Parts<R::Position>| {
                within(STEPS_A_POSITION, forms, |forms| {
                    let pieces = parts.of(rules, position.clone(), forms)?;
                    parts.form_of_all(rules, &pieces, forms)
                })
            };
            let Some(whole) = form(&mut plain)? else { break };
            let Some(in_parts) = form(&mut split)? else { break };
            if whole != in_parts {
                let [whole, in_parts] = [whole, in_parts].map(|id| crate::Form::of(forms, id));
                let fault = format!(
                    "its form is {}, but by `split` and `canonical` it is {}; give only parts that do not affect each other, and twins in which each side has the same moves",
                    whole?, in_parts?
                );
                return Err(Error::broken(
                    &format_args!("{}", rules.debug_position(position)),
                    fault,
                ));
            }
            has_compared = true;
        }
    }
    Ok(if has_compared || starts.is_empty() { Splitting::Used } else { Splitting::Dropped })
}

/// Where about the first `most` moves of each side lead.
fn after<R: Partizan>(rules: &R, position: &R::Position, most: usize) -> Vec<R::Position> {
    let mut all = Vec::new();
    for (side, most) in Side::BOTH.into_iter().zip([most, 2 * most]) {
        let _ = rules.moves(position, side, |_, next| {
            all.push(next);
            if all.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }
    all
}

/// The positions that play reaches from the `starts`, each after those that it leads to, unless they are many.
fn all_if_few<R: Partizan>(rules: &R, starts: &[R::Position]) -> Option<Vec<R::Position>> {
    let (mut all, mut seen, mut path) =
        (Vec::new(), HashSet::default(), vec![(None, starts.to_vec())]);
    while let Some((_, waiting)) = path.last_mut() {
        match waiting.pop() {
            None => all.extend(path.pop()?.0),
            Some(_) if seen.len() > FEW_POSITIONS => return None,
            Some(next) if seen.insert(next.clone()) => {
                path.push((Some(next.clone()), after(rules, &next, MOST_MOVES)));
            }
            Some(_) => {}
        }
    }
    Some(all)
}

/// The last positions of a game in which either side moves at any time. With an odd `seed` it goes on in
/// one of the parts whenever there are several, which leads to other small positions.
fn random_game<R: Partizan>(
    rules: &R,
    start: &R::Position,
    seed: u64,
    forms: &mut Forms,
) -> Result<Vec<R::Position>, Error> {
    let (mut line, mut next, mut state) = (Vec::new(), Some(start.clone()), seed);
    let mut pick = |mut all: Vec<R::Position>| {
        // Knuth's generator of MMIX.
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (!all.is_empty()).then(|| all.swap_remove((state >> 33) as usize % all.len()))
    };
    for _ in 0..LONGEST_GAME {
        let Some(position) = next else { break };
        let mut parts =
            (seed % 2 == 1).then(|| rules.split(&position)).flatten().unwrap_or_default();
        parts.retain(|own| !after(rules, own, 1).is_empty());
        let part = pick(parts);
        next = pick(after(rules, part.as_ref().unwrap_or(&position), MOST_MOVES));
        forms.allowance.spend(STEPS_A_MOVE, 0)?;
        line.push(position);
        if line.len() > 1024 {
            line.drain(..512);
        }
    }
    Ok(line)
}
