//! A `Partizan`, or a `Sum` that has one.
//!
//! The rules of a partizan part come as one game that lists the moves of both sides, and marks Right's as
//! keeping the turn. So they are compiled as any others are.

use std::ops::ControlFlow;

use game_catalog::{AnyPosition, Description};
use game_core::{Error, Game, Outcome, Position};
use game_partizan::{Partizan, Side, Turns};
use pyo3::prelude::*;

use crate::choice::Choice;
use crate::errors::or_raise;
use crate::game::PythonGame;
use crate::sent::SentPosition;
use crate::sum::{PartMove, Sum};

pub(crate) struct PartizanSum {
    /// It has the impartial parts.
    pub(crate) sum: Sum,
    /// For each kind of rules, if those are partizan.
    pub(crate) sided: Vec<Option<PythonGame<Outcome>>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Piece {
    Whole(Vec<SentPosition>),
    /// A position of the first part that has its rules.
    Part(usize, SentPosition),
}

impl Position for Piece {
    fn owned_bytes(&self) -> usize {
        match self {
            Self::Whole(places) => SentPosition::bytes_of(places),
            Self::Part(_, place) => SentPosition::bytes_of(std::slice::from_ref(place)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SidedMove {
    Partizan(usize, Choice<Outcome>),
    Impartial(PartMove),
}

/// The parts of a whole position, if it is one of such a game.
pub(crate) fn places_of(position: &AnyPosition) -> Option<Vec<SentPosition>> {
    if let (Piece::Whole(places), _) = position.downcast_ref::<(Piece, Side)>()? {
        Some(places.clone())
    } else {
        None
    }
}

impl PartizanSum {
    fn game(&self, part: usize) -> Option<&PythonGame<Outcome>> {
        self.sided[self.sum.kinds[part]].as_ref()
    }

    fn moves_in(
        &self,
        (part, place): (usize, &SentPosition),
        side: Side,
        mut visit: impl FnMut(SidedMove, SentPosition) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (Some(game), SentPosition::Key(key)) = (self.game(part), place) else {
            return self.sum.moves_in(part, place, |mv| {
                let next = mv.step.next().clone();
                visit(SidedMove::Impartial(mv), next)
            });
        };
        let mut flow = ControlFlow::Continue(());
        let _ = game.moves(key, |choice| match (choice.step.is_again(), side) {
            (true, Side::Left) => ControlFlow::Break(()),
            (false, Side::Right) => ControlFlow::Continue(()),
            _ => {
                let next = SentPosition::Key(choice.step.next().clone());
                flow = visit(SidedMove::Partizan(part, choice), next);
                flow
            }
        });
        flow
    }

    fn show(&self, part: usize, place: &SentPosition) -> String {
        self.sum.ask(part, place, |instance, at| instance.position_name(at))
    }
}

impl Partizan for PartizanSum {
    type Position = Piece;
    type Move = SidedMove;

    fn start(&self) -> Piece {
        Piece::Whole(self.sum.start())
    }

    fn moves(
        &self,
        piece: &Piece,
        side: Side,
        mut visit: impl FnMut(SidedMove, Piece) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match piece {
            Piece::Part(part, place) => {
                self.moves_in((*part, place), side, |mv, next| visit(mv, Piece::Part(*part, next)))
            }
            Piece::Whole(places) => places.iter().enumerate().try_for_each(|own @ (part, _)| {
                self.moves_in(own, side, |mv, next| {
                    visit(
                        mv,
                        Piece::Whole([&places[..part], &[next], &places[part + 1..]].concat()),
                    )
                })
            }),
        }
    }

    fn split(&self, piece: &Piece) -> Option<Vec<Piece>> {
        let &Piece::Part(part, SentPosition::Key(ref key)) = piece else { return None };
        let keys = self.game(part)?.rules.parts(key)?;
        Some(keys.into_iter().map(|key| Piece::Part(part, SentPosition::Key(key))).collect())
    }

    fn canonical(&self, piece: Piece) -> Piece {
        match piece {
            Piece::Part(part, SentPosition::Key(key)) if let Some(game) = self.game(part) => {
                Piece::Part(part, SentPosition::Key(game.canonical(key)))
            }
            piece => piece,
        }
    }

    fn debug_position(&self, piece: &Piece) -> String {
        let of = |(part, place): (usize, &SentPosition)| match (self.game(part), place) {
            (Some(game), SentPosition::Key(key)) => game.debug_position(key),
            _ => self.show(part, place),
        };
        match piece {
            Piece::Part(part, place) => of((*part, place)),
            Piece::Whole(places) => {
                places.iter().enumerate().map(of).collect::<Vec<_>>().join(" + ")
            }
        }
    }

    fn summands(&self, piece: &Piece) -> Option<Vec<Piece>> {
        let (Piece::Whole(places), kinds) = (piece, &self.sum.kinds) else { return None };
        let first = |kind| kinds.iter().position(|own| own == kind).unwrap_or(0);
        Some(
            kinds
                .iter()
                .zip(places)
                .map(|(kind, place)| Piece::Part(first(kind), place.clone()))
                .collect(),
        )
    }

    fn grundy(&self, piece: &Piece) -> Option<u64> {
        let Piece::Part(part, place) = piece else { return None };
        self.game(*part).is_none().then(|| self.sum.grundy(*part, place))
    }

    fn may_simplify(&self, piece: &Piece) -> bool {
        let Piece::Part(part, _) = piece else { return false };
        self.game(*part)
            .is_some_and(|game| game.rules.split.is_some() || game.rules.canonical.is_some())
    }
}

pub(crate) fn describe(
    name: &str,
    build: impl Fn() -> Result<PartizanSum, Error> + Send + Sync + 'static,
) -> Description<Turns<PartizanSum>> {
    Description::new(name, "", move |(), _| Ok(Turns::new(build()?, Side::Left)))
        .partizan()
        .move_name(|game, (mv, _)| match mv {
            SidedMove::Partizan(part, choice) if let Some(own) = game.rules().game(*part) => {
                let name = Python::attach(|py| {
                    or_raise(own.rules.name(choice).bind(py).str()).to_string()
                });
                if game.rules().sum.kinds.len() == 1 {
                    name
                } else {
                    format!("game {}: {name}", part + 1)
                }
            }
            SidedMove::Impartial(mv) => format!("{mv:?}"),
            SidedMove::Partizan(..) => String::new(),
        })
        .position_name(|game, (piece, mover)| {
            let Piece::Whole(places) = piece else { return String::new() };
            let names =
                places.iter().enumerate().map(|(part, place)| game.rules().show(part, place));
            names.chain([format!("{mover} to move")]).collect::<Vec<_>>().join("\n")
        })
}
