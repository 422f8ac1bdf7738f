//! Single positions and moves, for a front end that walks through a game.

use std::any::Any;
use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::Duration;

use game_core::{Game, Player, Position, Solution};

use super::{Typed, has_moves};
use crate::description::{Engines, Origin};
use crate::{Error, Instance, NamedMove, Verdict, Worth};

/// A win/lose game that fits in this is played by distance: wins are quick, and losses long.
const DISTANCE_BYTES: u64 = 16 << 20;
/// Few positions can have very many moves, so a game with a solver of its own waits only this long.
const DISTANCE_TIME: Duration = Duration::from_millis(250);

/// A position without its type. It means something only to the [`Instance`] that it came from.
#[derive(Clone, Debug)]
pub struct AnyPosition(Rc<dyn Hashable>);

trait Hashable: Any + Debug {
    fn equals(&self, other: &dyn Any) -> bool;
    fn feed(&self, hasher: &mut dyn Hasher);
}

impl<P: Position + 'static> Hashable for P {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn feed(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

impl PartialEq for AnyPosition {
    fn eq(&self, other: &Self) -> bool {
        (*self.0).equals(&*other.0)
    }
}

impl Eq for AnyPosition {}

impl Hash for AnyPosition {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (*self.0).feed(hasher);
    }
}

impl AnyPosition {
    /// A position for an instance whose type the caller knows.
    pub fn new(position: impl Position + 'static) -> Self {
        Self(Rc::new(position))
    }

    /// The position itself, if it is a `P`.
    pub fn downcast_ref<P: 'static>(&self) -> Option<&P> {
        self.typed().ok()
    }

    pub(super) fn typed<P: 'static>(&self) -> Result<&P, Error> {
        typed(&*self.0)
    }
}

fn typed<T: 'static>(value: &dyn Any) -> Result<&T, Error> {
    let foreign = || game_core::Error::invalid_input("this position or move is another game's");
    Ok(value.downcast_ref().ok_or_else(foreign)?)
}

/// A move without its type. It means something only in the position that it came from.
#[derive(Clone)]
pub struct AnyMove {
    name: String,
    mv: Rc<dyn Any>,
}

impl AnyMove {
    /// What players type for it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The move itself, if it is an `M`.
    pub fn downcast_ref<M: 'static>(&self) -> Option<&M> {
        self.mv.downcast_ref()
    }
}

impl Debug for AnyMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyMove").field("name", &self.name).finish_non_exhaustive()
    }
}

/// What a move leads to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Played {
    /// The next position.
    pub next: AnyPosition,
    /// What the mover gains.
    pub gain: Worth,
    /// Whether the same player moves next.
    pub is_again: bool,
}

pub(super) trait Explore {
    fn prepare_to_play(&mut self, solver: Option<&str>) -> Result<(), Error>;
    fn start(&self) -> AnyPosition;
    fn position_name(&self, position: &AnyPosition) -> Result<String, Error>;
    fn coordinates(&self, position: &AnyPosition) -> Result<Option<Vec<i128>>, Error>;
    fn position_at(&self, coordinates: &[i128]) -> Option<AnyPosition>;
    fn taker(&self, position: &AnyPosition) -> Result<Option<Player>, Error>;
    fn moves(&self, position: &AnyPosition, most: usize) -> Result<Vec<AnyMove>, Error>;
    fn describe(&self, position: &AnyPosition, mv: &AnyMove) -> Result<NamedMove, Error>;
    fn play(&self, position: &AnyPosition, mv: &AnyMove) -> Result<Played, Error>;
    fn end(&self, position: &AnyPosition) -> Result<Option<Worth>, Error>;
    fn value_of(&mut self, position: &AnyPosition) -> Result<Worth, Error>;
    fn distance_of(&mut self, position: &AnyPosition) -> Result<Option<u64>, Error>;
    fn for_each_ply(
        &mut self,
        visit: &mut dyn FnMut(Player, AnyPosition, AnyMove, Worth),
    ) -> Result<(), Error>;
    fn best_moves(&mut self, position: &AnyPosition, most: usize) -> Result<Vec<AnyMove>, Error>;
    fn optimal_move(&mut self, position: &AnyPosition) -> Result<Option<AnyMove>, Error>;
}

impl<'g, G: Game + 'static> Typed<'g, G> {
    /// The solution that was kept or else the fastest, and its solver's name.
    pub(super) fn solution(&mut self) -> Result<&mut (&'g str, Solution<'g, G>), Error> {
        let solved = match self.solved.take() {
            Some(solved) => solved,
            None => self.fastest_solution()?,
        };
        Ok(self.solved.insert(solved))
    }

    fn any_move(&self, mv: G::Move) -> AnyMove {
        AnyMove { name: (self.description.move_name)(self.game, &mv), mv: Rc::new(mv) }
    }
}

impl<G: Game<Value: Verdict> + 'static> Explore for Typed<'_, G> {
    fn prepare_to_play(&mut self, solver: Option<&str>) -> Result<(), Error> {
        self.solved = None;
        let mut modest = self.limits.clone().memory(DISTANCE_BYTES);
        if self.description.methods.iter().any(|method| method.origin == Origin::Own) {
            modest = modest.time(DISTANCE_TIME);
        }
        let by_distance = (solver.is_none() && self.on_table.is_none())
            .then(|| G::Value::with_distance(self.game, &modest));
        self.solved = Some(match by_distance {
            Some(Ok(solution)) => ("distance", solution),
            _ => self.with_solver(solver, |method| method.solution(self.game, &self.limits))?,
        });
        Ok(())
    }

    fn start(&self) -> AnyPosition {
        AnyPosition::new(self.game.start())
    }

    fn position_name(&self, position: &AnyPosition) -> Result<String, Error> {
        Ok((self.description.position_name)(self.game, position.typed()?))
    }

    fn coordinates(&self, position: &AnyPosition) -> Result<Option<Vec<i128>>, Error> {
        let position = position.typed()?;
        Ok(self
            .description
            .coordinates
            .as_ref()
            .map(|coordinates| coordinates(self.game, position)))
    }

    fn position_at(&self, coordinates: &[i128]) -> Option<AnyPosition> {
        self.description.position_at.as_ref()?(self.game, coordinates).map(AnyPosition::new)
    }

    fn taker(&self, position: &AnyPosition) -> Result<Option<Player>, Error> {
        let position = position.typed()?;
        Ok(self.description.taker.as_ref().map(|taker| taker(self.game, position)))
    }

    fn moves(&self, position: &AnyPosition, most: usize) -> Result<Vec<AnyMove>, Error> {
        let mut moves = Vec::new();
        let _ = self.game.moves(position.typed()?, |mv| {
            if moves.len() == most {
                return ControlFlow::Break(());
            }
            moves.push(self.any_move(mv));
            ControlFlow::Continue(())
        });
        Ok(moves)
    }

    fn describe(&self, position: &AnyPosition, mv: &AnyMove) -> Result<NamedMove, Error> {
        Ok(self.description.named_move(self.game, position.typed()?, typed(&*mv.mv)?))
    }

    fn play(&self, position: &AnyPosition, mv: &AnyMove) -> Result<Played, Error> {
        let step = self.game.play(position.typed()?, typed(&*mv.mv)?);
        Ok(Played {
            gain: Worth::of(step.points()),
            is_again: step.is_again(),
            next: AnyPosition::new(step.into_next()),
        })
    }

    fn end(&self, position: &AnyPosition) -> Result<Option<Worth>, Error> {
        let position = position.typed()?;
        Ok((!has_moves(self.game, position)).then(|| Worth::of(self.game.end(position))))
    }

    fn value_of(&mut self, position: &AnyPosition) -> Result<Worth, Error> {
        Ok(Worth::of(self.solution()?.1.value_of(position.typed()?)?))
    }

    fn distance_of(&mut self, position: &AnyPosition) -> Result<Option<u64>, Error> {
        let position = position.typed()?;
        Ok(self
            .solved
            .as_mut()
            .map(|(_, solution)| solution.distance_of(position))
            .transpose()?
            .flatten())
    }

    fn for_each_ply(
        &mut self,
        visit: &mut dyn FnMut(Player, AnyPosition, AnyMove, Worth),
    ) -> Result<(), Error> {
        let (description, game) = (self.description, self.game);
        Ok(self.solution()?.1.for_each_ply(|ply| {
            let (player, gain) = description.credit(game, ply.position(), ply.player(), ply.gain());
            let mv = AnyMove {
                name: (description.move_name)(game, ply.mv()),
                mv: Rc::new(ply.mv().clone()),
            };
            visit(player, AnyPosition::new(ply.position().clone()), mv, Worth::of(gain));
        })?)
    }

    fn best_moves(&mut self, position: &AnyPosition, most: usize) -> Result<Vec<AnyMove>, Error> {
        let position = position.typed()?;
        let (name, mut solution) =
            self.solved.take().map_or_else(|| self.fastest_solution(), Ok)?;
        let best = self.ranked_best_moves((name, &mut solution), position, most);
        self.solved = Some((name, solution));
        Ok(best?.into_iter().map(|mv| self.any_move(mv)).collect())
    }

    fn optimal_move(&mut self, position: &AnyPosition) -> Result<Option<AnyMove>, Error> {
        if !G::Value::HAS_POINTS
            && self.distance_of(position)?.is_none()
            && let Some(best) = self.best_moves(position, 1)?.pop()
        {
            return Ok(Some(best));
        }
        let mv = self.solution()?.1.optimal_move(position.typed()?)?;
        Ok(mv.map(|mv| self.any_move(mv)))
    }
}

/// Single positions. Values come from the solution that was kept, or else from the fastest solver.
impl Instance {
    /// Solves the game to be played against: by `solver` if one is named, and otherwise, if it is
    /// a small win/lose game, so that wins are quick and losses long.
    pub fn prepare_to_play(&mut self, solver: Option<&str>) -> Result<(), Error> {
        self.with_game(|game| game.prepare_to_play(solver))
    }

    /// The position in which the first player moves.
    pub fn start(&self) -> AnyPosition {
        self.game().start()
    }

    /// `position` in words, on one line or several.
    pub fn position_name(&self, position: &AnyPosition) -> Result<String, Error> {
        self.game().position_name(position)
    }

    /// `position` as numbers, if the game has [coordinates](crate::Description::coordinates).
    pub fn coordinates(&self, position: &AnyPosition) -> Result<Option<Vec<i128>>, Error> {
        self.game().coordinates(position)
    }

    /// The position with these coordinates, if there is one.
    pub fn position_at(&self, coordinates: &[i128]) -> Option<AnyPosition> {
        self.game().position_at(coordinates)
    }

    /// Who is shown as moving in `position`, in a game where one player chooses for both.
    pub fn taker(&self, position: &AnyPosition) -> Result<Option<Player>, Error> {
        self.game().taker(position)
    }

    /// The first `most` legal moves.
    pub fn moves(&self, position: &AnyPosition, most: usize) -> Result<Vec<AnyMove>, Error> {
        self.game().moves(position, most)
    }

    /// A move's name, with its detail.
    pub fn describe(&self, position: &AnyPosition, mv: &AnyMove) -> Result<NamedMove, Error> {
        self.game().describe(position, mv)
    }

    /// What a move leads to.
    pub fn play(&self, position: &AnyPosition, mv: &AnyMove) -> Result<Played, Error> {
        self.game().play(position, mv)
    }

    /// The value of `position` if the game is over there.
    pub fn end(&self, position: &AnyPosition) -> Result<Option<Worth>, Error> {
        self.game().end(position)
    }

    /// The value of `position` for its mover.
    pub fn value_of(&mut self, position: &AnyPosition) -> Result<Worth, Error> {
        self.with_game(|game| game.value_of(position))
    }

    /// The plies to the end from `position`, if the solution that was kept measures them.
    pub fn distance_of(&mut self, position: &AnyPosition) -> Result<Option<u64>, Error> {
        self.with_game(|game| game.distance_of(position))
    }

    /// Passes each ply of a whole game to `visit`: who moves, in which position, how, and for what gain.
    pub fn for_each_ply(
        &mut self,
        mut visit: impl FnMut(Player, AnyPosition, AnyMove, Worth),
    ) -> Result<(), Error> {
        self.with_game(|game| game.for_each_ply(&mut visit))
    }

    /// The first `most` moves that keep the value of `position`. In a game with cycles, the
    /// fastest win comes first.
    pub fn best_moves(
        &mut self,
        position: &AnyPosition,
        most: usize,
    ) -> Result<Vec<AnyMove>, Error> {
        self.with_game(|game| game.best_moves(position, most))
    }

    /// A move that keeps the value, even in a lost position; `None` if the game is over.
    pub fn optimal_move(&mut self, position: &AnyPosition) -> Result<Option<AnyMove>, Error> {
        self.with_game(|game| game.optimal_move(position))
    }
}
