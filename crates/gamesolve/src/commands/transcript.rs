//! A line of play, with running totals.

use std::collections::VecDeque;
use std::io::{self, Write};

use game_core::{Error, Game, Player, Ply, Solution, Value};
use serde::{Serialize, Serializer};

use crate::Description;
use crate::words::count;

/// A shortened line keeps this many turns at its start, and at its end.
const HEAD: usize = 12;
const TAIL: usize = 6;

/// Both players' points. Where a coin is scored more than once, they can pass 64 bits.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub(super) first: i128,
    pub(super) second: i128,
}

impl Totals {
    /// The totals that add up to `sum` and differ by `margin`.
    pub(super) fn sharing(sum: i64, margin: i64) -> Self {
        let first = i128::midpoint(sum.into(), margin.into());
        Self { first, second: i128::from(sum) - first }
    }

    #[inline]
    pub(super) fn add(&mut self, (player, gain): (Player, impl Value)) {
        let total = if player == Player::First { &mut self.first } else { &mut self.second };
        *total += i128::from(gain.margin().unwrap_or(0));
    }
}

pub(super) struct Transcript<'a, G: Game> {
    description: &'a Description<G>,
    game: &'a G,
    /// The first plies, or all of them.
    head: Vec<Ply<G>>,
    tail: VecDeque<Ply<G>>,
    plies: u64,
    /// The totals after the last ply, and once the last position's own value is added.
    played: Totals,
    pub(super) totals: Totals,
    /// Whether play stopped at a repeated position, where it could go on.
    repeats: bool,
}

/// One row of the table, and one item of the JSON list.
#[derive(Serialize)]
struct Turn {
    player: String,
    #[serde(rename = "move")]
    mv: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    gain: Option<i64>,
}

impl<'a, G: Game> Transcript<'a, G> {
    /// Plays out `solution`, keeping the `whole` line or only its ends.
    pub(super) fn new(
        description: &'a Description<G>,
        game: &'a G,
        solution: &mut Solution<'_, G>,
        whole: bool,
    ) -> Result<Self, Error> {
        let (mut head, mut tail, mut plies, mut played) =
            (Vec::new(), VecDeque::new(), 0, Totals::default());
        let credit =
            |ply: &Ply<G>| description.credit(game, ply.position(), ply.player(), ply.gain());
        if whole {
            head = solution.line()?;
            plies = head.len() as u64;
            for ply in &head {
                played.add(credit(ply));
            }
        } else {
            solution.for_each_ply(|ply| {
                played.add(credit(&ply));
                plies += 1;
                if head.len() < HEAD {
                    return head.push(ply);
                }
                if tail.len() == TAIL {
                    tail.pop_front();
                }
                tail.push_back(ply);
            })?;
        }

        let (last, mover) =
            tail.back().or(head.last()).map_or((game.start(), Player::First), |ply| {
                let step = game.play(ply.position(), ply.mv());
                let mover = if step.is_again() { ply.player() } else { !ply.player() };
                (step.into_next(), mover)
            });
        let (mut totals, repeats) = (played, super::has_moves(game, &last));
        if !repeats {
            totals.add(description.credit(game, &last, mover, game.end(&last)));
        }
        Ok(Self { description, game, head, tail, plies, played, totals, repeats })
    }

    fn credit(&self, ply: &Ply<G>) -> (Player, G::Value) {
        self.description.credit(self.game, ply.position(), ply.player(), ply.gain())
    }

    /// The cells of each row that is kept, beginning with the number of its turn.
    fn rows(&self) -> impl Iterator<Item = (u64, Vec<String>)> {
        let mut before_tail = self.played;
        for (player, gain) in self.tail.iter().map(|ply| self.credit(ply)) {
            before_tail.add((player, -gain));
        }
        let row = move |totals: &mut Totals, (turn, ply): (u64, &Ply<G>)| {
            let (player, gain) = self.credit(ply);
            totals.add((player, gain));
            let mv = self.description.move_text(self.game, ply.position(), ply.mv());
            let mut cells = vec![turn.to_string(), player.to_string(), mv];
            if gain.margin().is_some() {
                cells.extend([
                    gain.to_string(),
                    totals.first.to_string(),
                    totals.second.to_string(),
                ]);
            }
            Some((turn, cells))
        };
        let tail_turns = self.plies - self.tail.len() as u64 + 1..;
        (1..)
            .zip(&self.head)
            .scan(Totals::default(), row)
            .chain(tail_turns.zip(&self.tail).scan(before_tail, row))
    }

    /// Writes the table, in two passes so that a line of millions of turns is never held as text.
    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Some((_, first)) = self.rows().next() else { return Ok(()) };
        let titles = ["Turn", "Player", "Move", "Gain", "First", "Second"].map(String::from);
        let titles = &titles[..first.len()];
        let mut widths: Vec<_> = titles.iter().map(String::len).collect();
        for (_, cells) in self.rows() {
            widths
                .iter_mut()
                .zip(cells)
                .for_each(|(width, cell)| *width = cell.chars().count().max(*width));
        }
        let write_row = |out: &mut dyn Write, cells: &[String]| {
            let padded =
                cells.iter().zip(&widths).enumerate().map(
                    |(column, (cell, &width))| match column {
                        1 | 2 => format!("{cell:width$}"),
                        _ => format!("{cell:>width$}"),
                    },
                );
            writeln!(out, "{}", crate::words::joined(padded, "  ").trim_end())
        };

        writeln!(out)?;
        write_row(out, titles)?;
        let mut expected = 1;
        for (turn, cells) in self.rows() {
            if turn > expected {
                writeln!(
                    out,
                    "... {} left out; --line shows all ...",
                    count(turn - expected, "turn")
                )?;
            }
            write_row(out, &cells)?;
            expected = turn + 1;
        }
        if self.repeats {
            writeln!(out, "The position now repeats, and play could go on for ever.")?;
        } else if (self.totals.first, self.totals.second) != (self.played.first, self.played.second)
        {
            writeln!(
                out,
                "The last position makes it {} to {}.",
                self.totals.first, self.totals.second
            )?;
        }
        Ok(())
    }
}

impl<G: Game> Serialize for Transcript<'_, G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.head.iter().map(|ply| {
            let (player, gain) = self.credit(ply);
            let mv = (self.description.move_name)(self.game, ply.mv());
            Turn { player: player.to_string(), mv, gain: gain.margin() }
        }))
    }
}
