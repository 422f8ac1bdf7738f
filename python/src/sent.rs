//! A position on its way from a game's thread to Python, or back.

use game_catalog::text::joined;
use game_catalog::{AnyPosition, Instance};
use game_core::Error;
use pyo3::prelude::*;

use crate::key::Key;
use crate::partizan::{Piece, places_of};

/// A position of Python's rules, those of a sum's parts, or the coordinates of any other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SentPosition {
    Key(Key),
    Parts(Vec<SentPosition>),
    Numbers(Vec<i128>),
}

impl SentPosition {
    /// Of an integer, or of a sequence of them.
    pub(crate) fn numbers(position: &Bound<'_, PyAny>) -> PyResult<Self> {
        position
            .extract()
            .map(|number| vec![number])
            .or_else(|_| position.extract())
            .map(Self::Numbers)
    }

    /// That of a position which needs no coordinates.
    pub(crate) fn own(position: &AnyPosition) -> Option<Self> {
        let key = position.downcast_ref().cloned().map(Self::Key);
        key.or_else(|| {
            position.downcast_ref().cloned().or_else(|| places_of(position)).map(Self::Parts)
        })
    }

    pub(crate) fn of(
        instance: &Instance,
        position: &AnyPosition,
    ) -> Result<Self, game_catalog::Error> {
        Ok(match Self::own(position) {
            Some(own) => own,
            None => Self::Numbers(instance.coordinates(position)?.unwrap_or_default()),
        })
    }

    /// What these places take, with all that they hold.
    pub(crate) fn bytes_of(places: &[Self]) -> usize {
        places.iter().map(|place| size_of::<Self>() + place.allocated_bytes()).sum()
    }

    fn allocated_bytes(&self) -> usize {
        match self {
            Self::Key(key) => key.allocated_bytes(),
            Self::Parts(parts) => Self::bytes_of(parts),
            Self::Numbers(numbers) => size_of_val(&numbers[..]),
        }
    }

    pub(crate) fn position(
        place: Option<Self>,
        instance: &Instance,
    ) -> Result<AnyPosition, game_catalog::Error> {
        match place {
            None => Ok(instance.start()),
            Some(Self::Key(key)) => Ok(AnyPosition::new(key)),
            Some(Self::Parts(parts)) if places_of(&instance.start()).is_some() => {
                Ok(AnyPosition::new((Piece::Whole(parts), game_partizan::Side::Left)))
            }
            Some(Self::Parts(parts)) => Ok(AnyPosition::new(parts)),
            Some(Self::Numbers(numbers)) => instance.position_at(&numbers).ok_or_else(|| {
                Error::invalid_input(format!(
                    "({}) is no position of this game",
                    joined(&numbers, ", ")
                ))
                .into()
            }),
        }
    }
}

impl game_core::Position for SentPosition {}
