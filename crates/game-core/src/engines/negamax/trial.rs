//! Whether alpha-beta beats the plain search of a scored game, tried on the end of one random game.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::frame::back_up;
use super::margins::Margins;
use crate::lane::Encoded;
use crate::of_game::WideOf;
use crate::search::{Walk, try_moves};
use crate::{Error, Game, Meter, Solver};

/// A longer game is no board game, and is left to the plain search.
const MOST_PLIES: usize = 1024;
/// A random move is one of the first so many.
const CHOICES: u32 = 64;
/// Far from the end no value is known, so bounds are compared with each other, this far from the line.
const PLIES_OF_BOUNDS: u32 = 2;
/// The plain search has the first of these times, and the second if that leaves the matter open.
const TIMES: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(20)];
/// Alpha-beta wins if it is no slower, and searches one position for every few of the plain search.
/// Times alone are too noisy.
const POSITIONS_TO_ONE: u64 = 4;
/// Fewer positions show nothing.
const LEAST_POSITIONS: u64 = 64;

/// The values of the last positions of a line, from its end back, and what they took.
struct Solved<V> {
    values: Vec<V>,
    positions: u64,
    time: Duration,
}

pub(super) struct Verdict {
    pub(super) is_quicker: bool,
    /// Whether the rules' bounds were compared with some values, and held for all.
    pub(super) have_bounds_held: bool,
}

/// `alpha_beta` builds a new solver, which reads the rules' bounds if it is told to.
pub(super) fn try_out<'g, G: Game>(
    game: &'g G,
    root: &G::Position,
    alpha_beta: &dyn Fn(bool, &Meter) -> Box<dyn Solver<G> + 'g>,
    meter: &mut Meter,
) -> Result<Verdict, Error> {
    let line = random_line(game, root, meter)?;
    let mut verdict = Verdict { is_quicker: false, have_bounds_held: false };
    let mut do_bounds_fit = true;
    for position in &line {
        do_bounds_fit &= bounds_fit(game, position, PLIES_OF_BOUNDS, meter)?;
    }
    for time in TIMES {
        let mut plain = Walk::<G, Margins>::new(game, None, meter)?;
        let all = from_the_end(game, &mut plain, &line, time, meter)?;
        let held = plain.results().filter_map(|(position, value)| {
            Some(game.value_bounds(position)?.contains(&G::Value::decode(value)))
        });
        verdict.have_bounds_held = held.min().unwrap_or(false) && do_bounds_fit;
        let mut rival = alpha_beta(verdict.have_bounds_held, meter);
        let same_line = &line[line.len() - all.values.len()..];
        let own = from_the_end(game, &mut *rival, same_line, time, meter)?;
        if own.values != all.values || own.positions > all.positions.max(LEAST_POSITIONS) {
            break;
        }
        verdict.is_quicker = own.time <= all.time
            && all.positions >= LEAST_POSITIONS.max(POSITIONS_TO_ONE * own.positions);
        if verdict.is_quicker {
            break;
        }
    }
    Ok(verdict)
}

/// Whether the bounds of `position` leave room for what those after its moves promise.
fn bounds_fit<G: Game>(
    game: &G,
    position: &G::Position,
    plies: u32,
    meter: &mut Meter,
) -> Result<bool, Error> {
    let wide = |position: &G::Position| {
        let bounds = game.value_bounds(position)?;
        Some([bounds.start(), bounds.end()].map(|bound| WideOf::<G>::from(bound.encode())))
    };
    let Some([least, most]) = wide(position).filter(|_| plies > 0) else { return Ok(true) };
    let (mut do_fit, mut may_reach_least, mut seen) = (true, false, 0);
    try_moves(game, position, |mv| {
        let (next, step) = game.play(position, &mv).split();
        let worth = wide(&next).map(|ends| ends.map(|end| back_up::<G>(step, end)));
        do_fit &= worth.is_none_or(|[a, b]| a.min(b) <= most)
            && bounds_fit(game, &next, plies - 1, meter)?;
        may_reach_least |= worth.is_none_or(|[a, b]| a.max(b) >= least);
        seen += 1;
        meter.tick(1)?;
        Ok(if seen < CHOICES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    Ok(do_fit && (may_reach_least || matches!(seen, 0 | CHOICES)))
}

/// The positions of a game, or none if it is too long.
fn random_line<G: Game>(
    game: &G,
    root: &G::Position,
    meter: &mut Meter,
) -> Result<Vec<G::Position>, Error> {
    let (mut line, mut generator) = (vec![root.clone()], Xoshiro256PlusPlus::seed_from_u64(0));
    while line.len() <= MOST_PLIES {
        let (position, mut chosen, mut seen) = (&line[line.len() - 1], None, 0);
        try_moves(game, position, |mv| {
            seen += 1;
            if generator.random_ratio(1, seen) {
                chosen = Some(mv);
            }
            meter.tick(1)?;
            Ok(if seen < CHOICES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        let Some(mv) = chosen else { return Ok(line) };
        meter.require((line.len() * game.allocated_bytes(position)) as u64)?;
        line.push(game.play(position, &mv).into_next());
    }
    Ok(Vec::new())
}

/// As many of the last positions of a `line` as `time` allows.
fn from_the_end<G: Game>(
    game: &G,
    solver: &mut dyn Solver<G>,
    line: &[G::Position],
    time: Duration,
    meter: &mut Meter,
) -> Result<Solved<G::Value>, Error> {
    let (started, before) = (Instant::now(), meter.positions());
    let mut found = Solved { values: Vec::new(), positions: 0, time: Duration::ZERO };
    let result = meter.within((time, u64::MAX), |meter| {
        line.iter().rev().try_for_each(|position| {
            found.values.push(solver.value_of(game, position, meter)?);
            (found.positions, found.time) = (meter.positions() - before, started.elapsed());
            Ok(())
        })
    });
    match result {
        Ok(_) | Err(Error::MemoryLimit { .. }) => meter.check().map(|()| found),
        Err(error) => Err(error),
    }
}
