//! Lines of play.

use std::fmt;
use std::mem;
use std::ops::Not;

use crate::{Error, Game, Meter};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, crate::Position)]
pub enum Player {
    /// The player who moves first.
    First,
    /// The other one.
    Second,
}

impl Player {
    /// Who moves after this player has made a step that does or does not move `again`.
    #[inline]
    pub(crate) fn after(self, again: bool) -> Self {
        if again { self } else { !self }
    }
}

impl Not for Player {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::First => "first",
            Self::Second => "second",
        })
    }
}

/// One move in a line of play.
pub struct Ply<G: Game> {
    player: Player,
    position: G::Position,
    mv: G::Move,
    gain: G::Value,
}

impl<G: Game> Ply<G> {
    /// Who moves. Whoever opens the line is [`Player::First`].
    pub fn player(&self) -> Player {
        self.player
    }

    /// The position before the move.
    pub fn position(&self) -> &G::Position {
        &self.position
    }

    /// The move.
    pub fn mv(&self) -> &G::Move {
        &self.mv
    }

    /// What the move gains, as in [`Step::points`](crate::Step::points).
    pub fn gain(&self) -> G::Value {
        self.gain
    }
}

impl<G: Game> Clone for Ply<G> {
    fn clone(&self) -> Self {
        Self { position: self.position.clone(), mv: self.mv.clone(), ..*self }
    }
}

impl<G: Game> fmt::Debug for Ply<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ply")
            .field("player", &self.player)
            .field("position", &self.position)
            .field("mv", &self.mv)
            .field("gain", &self.gain)
            .finish()
    }
}

/// Who hears of each move.
pub(crate) enum Record<'a, G: Game> {
    Plies(&'a mut dyn FnMut(Ply<G>) -> Result<(), Error>),
    Moves(&'a mut dyn FnMut(G::Move) -> Result<(), Error>),
}

/// A game in progress, on which [`Solver::line`](crate::Solver::line) plays its moves.
pub struct Playout<'a, G: Game> {
    game: &'a G,
    position: G::Position,
    player: Player,
    record: Record<'a, G>,
    /// Whether it needs a solver that measures distances.
    pub(crate) is_fastest: bool,
}

impl<'a, G: Game> Playout<'a, G> {
    pub(crate) fn new(game: &'a G, position: G::Position, record: Record<'a, G>) -> Self {
        Self { game, position, player: Player::First, record, is_fastest: false }
    }

    pub(crate) fn game(&self) -> &'a G {
        self.game
    }

    /// The position that play has reached.
    pub fn position(&self) -> &G::Position {
        &self.position
    }

    /// Plays `mv`, which must be legal.
    #[inline]
    pub fn play(&mut self, mv: G::Move, meter: &mut Meter) -> Result<(), Error> {
        meter.tick(1)?;
        let record = match &mut self.record {
            Record::Plies(record) => record,
            Record::Moves(record) => {
                let _ = self.game.play_in_place(&mut self.position, &mv);
                return record(mv);
            }
        };
        let step = self.game.play(&self.position, &mv);
        let (player, gain) = (self.player, step.points());
        self.player = player.after(step.is_again());
        let position = mem::replace(&mut self.position, step.into_next());
        record(Ply { player, position, mv, gain })
    }
}
