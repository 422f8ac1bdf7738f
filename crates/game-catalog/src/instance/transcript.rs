//! Plays a solution out, and writes down its line.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use game_core::{Error, Game, Limits, Meter, Player, Solution, Value};

use super::question::{LineKind, Question};
use crate::reports::Recorder;
use crate::{Description, Line, NamedMove, Totals};

/// A shortened line keeps this many turns at its start, and at its end.
const HEAD: u64 = 12;
const TAIL: usize = 6;

/// The fastest line from `start`, and the totals once the last position's own value is added.
pub(super) fn transcribe<G: Game>(
    description: &Description<G>,
    game: &G,
    solution: &mut Solution<'_, G>,
    start: &G::Position,
    &Question { line, has_details, .. }: &Question,
    limits: &Limits,
) -> Result<(Line, Totals), Error> {
    let recorder = Recorder::new(G::Value::HAS_POINTS, &Meter::new(limits));
    let (position, mover, totals) = (start.clone(), Player::First, Totals::default());
    let mut scribe = Scribe { description, game, has_details, recorder, position, mover, totals };
    let head = if line == LineKind::Whole { u64::MAX } else { HEAD };

    // A move is written down, or left out, once it drops out of the tail.
    let (mut tail, mut dropped) = (VecDeque::with_capacity(TAIL), 0);
    solution.for_each_fastest_move(start, |mv| {
        if tail.len() == TAIL
            && let Some(oldest) = tail.pop_front()
        {
            scribe.play(&oldest, dropped < head)?;
            dropped += 1;
        }
        tail.push_back(mv);
        Ok(())
    })?;
    scribe.recorder.skip(dropped.saturating_sub(head), scribe.totals);
    tail.iter().try_for_each(|mv| scribe.play(mv, true))?;

    let Scribe { recorder, position, mover, mut totals, .. } = scribe;
    let mut repeats = false;
    let _ = game.moves(&position, |_| {
        repeats = true;
        ControlFlow::Break(())
    });
    if !repeats {
        let (player, end) = description.credit(game, &position, mover, game.end(&position));
        totals.credit(player, end.margin());
    }
    Ok((recorder.finish(repeats), totals))
}

/// Follows a line a few moves behind its solver.
struct Scribe<'a, G: Game> {
    description: &'a Description<G>,
    game: &'a G,
    has_details: bool,
    recorder: Recorder,
    position: G::Position,
    mover: Player,
    totals: Totals,
}

impl<G: Game> Scribe<'_, G> {
    #[inline]
    fn play(&mut self, mv: &G::Move, is_written: bool) -> Result<(), Error> {
        let Self { description, game, position, mover, .. } = self;
        let name = is_written.then(|| {
            let detail = description.move_detail.as_ref().filter(|_| self.has_details);
            let name = (description.move_name)(game, mv);
            NamedMove { name, detail: detail.map(|of| of(game, position, mv)) }
        });
        let taker = description.taker.as_ref().map_or(*mover, |taker| taker(game, position));
        let step = game.play_in_place(position, mv);
        let gain = if taker == *mover { step.points() } else { -step.points() }.margin();
        *mover = if step.is_again() { *mover } else { !*mover };
        self.totals.credit(taker, gain);
        name.map_or(Ok(()), |name| self.recorder.push(taker, &name, gain))
    }
}
