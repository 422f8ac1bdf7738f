//! Plays a solution out, and writes down its line.

use std::collections::VecDeque;

use game_core::{Error, Game, Limits, Meter, Player, Ply, Solution, Value};

use super::has_moves;
use crate::description::Engines;
use crate::reports::Recorder;
use crate::{Description, Line, LineKind, NamedMove, Totals, Verdict};

/// A shortened line keeps this many turns at its start, and at its end.
const HEAD: u64 = 12;
const TAIL: usize = 6;

/// How much of a line to write down.
#[derive(Clone, Copy)]
pub(super) struct Keep {
    pub(super) line: LineKind,
    pub(super) has_details: bool,
}

impl Keep {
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
pub(super) fn transcribe<G: Game<Value: Verdict>>(
    description: &Description<G>,
    game: &G,
    solution: &mut Solution<'_, G>,
    keep: Keep,
    limits: &Limits,
) -> Result<(Line, Totals), Error> {
    let credit = |ply: &Ply<G>| {
        let (player, gain) = description.credit(game, ply.position(), ply.player(), ply.gain());
        (player, gain.margin())
    };
    let mut recorder = Recorder::new(G::Value::HAS_POINTS, &Meter::new(limits));
    let record = |recorder: &mut Recorder, ply: &Ply<G>| {
        let (player, gain) = credit(ply);
        recorder.push(player, &keep.name(description, game, ply.position(), ply.mv()), gain)
    };
    let head = if keep.line == LineKind::Whole { u64::MAX } else { HEAD };

    // A ply is written down, or left out, once it drops out of the tail.
    let mut tail = VecDeque::with_capacity(TAIL);
    let mut dropped = 0;
    let mut totals = Totals::default();
    let mut written = Ok(());
    solution.for_each_ply(|ply| {
        if tail.len() == TAIL
            && let Some(oldest) = tail.pop_front()
        {
            let (player, gain) = credit(&oldest);
            totals.credit(player, gain);
            if dropped < head && written.is_ok() {
                written = record(&mut recorder, &oldest);
            }
            dropped += 1;
        }
        tail.push_back(ply);
    })?;
    written?;
    recorder.skip(dropped.saturating_sub(head), totals);
    for ply in &tail {
        let (player, gain) = credit(ply);
        totals.credit(player, gain);
        record(&mut recorder, ply)?;
    }

    let (last, mover) = match tail.back() {
        Some(ply) => {
            let step = game.play(ply.position(), ply.mv());
            let mover = if step.is_again() { ply.player() } else { !ply.player() };
            (step.into_next(), mover)
        }
        None => (game.start(), Player::First),
    };
    let repeats = has_moves(game, &last);
    if !repeats {
        let (player, end) = description.credit(game, &last, mover, game.end(&last));
        totals.credit(player, end.margin());
    }
    Ok((recorder.finish(repeats), totals))
}
