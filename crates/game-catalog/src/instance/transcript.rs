//! Plays a solution out, and writes down its line.

use std::collections::VecDeque;

use game_core::{Error, Game, Limits, Meter, Player, Solution, Value};

use super::question::{LineKind, Question};
use super::typed::has_moves;
use crate::reports::Recorder;
use crate::{Description, Line, NamedMove, Totals};

/// A shortened line keeps this many turns at its start, and at its end.
const HEAD: u64 = 12;
const TAIL: usize = 6;

/// How much of a line to write down.
#[derive(Clone, Copy)]
pub(super) struct Keep {
    line: LineKind,
    has_details: bool,
}

impl Keep {
    pub(super) fn of(question: &Question) -> Self {
        Self { line: question.line, has_details: question.has_details }
    }

    pub(super) fn name<G: Game>(
        self,
        description: &Description<G>,
        game: &G,
        position: &G::Position,
        mv: &G::Move,
    ) -> NamedMove {
        if self.has_details {
            description.named_move(game, position, mv)
        } else {
            NamedMove { name: (description.move_name)(game, mv), detail: None }
        }
    }
}

/// The line of `solution`, and the totals once the last position's own value is added.
pub(super) fn transcribe<G: Game>(
    description: &Description<G>,
    game: &G,
    solution: &mut Solution<'_, G>,
    keep: Keep,
    limits: &Limits,
) -> Result<(Line, Totals), Error> {
    let recorder = Recorder::new(G::Value::HAS_POINTS, &Meter::new(limits));
    let (position, mover, totals) = (game.start(), Player::First, Totals::default());
    let mut scribe = Scribe { description, game, keep, recorder, position, mover, totals };
    let head = if keep.line == LineKind::Whole { u64::MAX } else { HEAD };

    // A move is written down, or left out, once it drops out of the tail.
    let (mut tail, mut dropped) = (VecDeque::with_capacity(TAIL), 0);
    solution.for_each_move(|mv| {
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
    let repeats = has_moves(game, &position);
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
    keep: Keep,
    recorder: Recorder,
    position: G::Position,
    mover: Player,
    totals: Totals,
}

impl<G: Game> Scribe<'_, G> {
    #[inline]
    fn play(&mut self, mv: &G::Move, is_written: bool) -> Result<(), Error> {
        let Self { description, game, position, mover, .. } = self;
        let name = is_written.then(|| self.keep.name(description, game, position, mv));
        let taker = description.taker.as_ref().map_or(*mover, |taker| taker(game, position));
        let step = game.play_in_place(position, mv);
        let gain = if taker == *mover { step.points() } else { -step.points() }.margin();
        *mover = if step.is_again() { *mover } else { !*mover };
        self.totals.credit(taker, gain);
        name.map_or(Ok(()), |name| self.recorder.push(taker, &name, gain))
    }
}
