//! `vector`: a move subtracts a vector from the heaps.

use std::ops::ControlFlow;

use game_core::planning::Method;
use game_core::{Abilities, Candidate, Error, Game, Outcome, Step};
use game_patterns::{
    Adapter, BigInt, Shape, Subject, WinningMove, move_of_rules, subject_of_rules,
};
use game_rules::{Axis, Cell, Condition, Move, Number, Program, Region, Rules, Table, Tabular};

use super::patterns::{Builtin, MOST_HEAPS, takes};
use super::variants::NumberList;
use crate::text::{count, joined};
use crate::{BuildError, Description, Flag, FlagError, Flags};

/// The heaps, and then zeros.
type Position = [i64; MOST_HEAPS];

pub(super) struct Vector {
    rules: Rules<MOST_HEAPS, Outcome>,
    heaps: usize,
    /// The box below the start, if no move adds to a heap.
    grid: Option<Region>,
}

fn vectors(flags: &Flags, name: &str, heaps: usize) -> Result<Vec<Position>, BuildError> {
    let pad = |NumberList(vector): NumberList| {
        let refuse = |why| Err(FlagError::bad_value(name, &joined(&vector, ","), why).into());
        if vector.len() != heaps {
            return refuse(format!(
                "the game has {}; give one entry for each",
                count(heaps, "heap")
            ));
        }
        if vector.iter().all(|&entry| entry <= 0) {
            return refuse("it takes from no heap; give it a positive entry".into());
        }
        Ok(std::array::from_fn(|axis| vector.get(axis).map_or(0, |&entry| entry)))
    };
    flags.all(name)?.into_iter().map(pad).collect()
}

impl Vector {
    fn new(start: &[u64], flags: &Flags) -> Result<Self, BuildError> {
        let heaps = start.len();
        if !(1..=MOST_HEAPS).contains(&heaps) {
            return Err(format!("this game takes one to four heaps, and got {heaps}").into());
        }
        let (singles, multiples) =
            (vectors(flags, "take", heaps)?, vectors(flags, "multiples", heaps)?);
        if singles.is_empty() && multiples.is_empty() {
            let error = FlagError::new("the game has no moves; add ").flag("take", "2,1");
            return Err(error.text(" or ").flag("multiples", "1,1").into());
        }
        let padded: [u64; MOST_HEAPS] =
            std::array::from_fn(|axis| start.get(axis).map_or(0, |&heap| heap));
        let rules = Rules::win_lose(padded, |now, moves| {
            let after = |vector: &Position, times: Number| {
                std::array::from_fn(|axis| now[axis] - times * vector[axis])
            };
            let taken =
                |vector: &Position| now.into_iter().zip(*vector).filter(|&(_, entry)| entry > 0);
            for vector in &singles {
                let fits = taken(vector)
                    .fold(Condition::from(true), |all, (heap, entry)| all & heap.ge(entry));
                moves.when(fits, |moves| _ = moves.add("take", after(vector, 1.into())));
            }
            for vector in &multiples {
                let most = taken(vector).map(|(heap, entry)| heap / entry).reduce(Number::min);
                moves.for_range(1, most.unwrap_or(0.into()), |times, moves| {
                    _ = moves.add("take", after(vector, times))
                });
            }
        })?;
        let end = Outcome::win_if(flags.get("misere")?);
        let can_grow = singles.iter().chain(&multiples).flatten().any(|&entry| entry < 0);
        let axis =
            |last: u64| (last < 1 << 62).then(|| Axis { first: 0, step: 1, len: last as i64 + 1 });
        let grid = padded
            .into_iter()
            .map(axis)
            .collect::<Option<_>>()
            .filter(|_| !can_grow)
            .map(Region::new);
        Ok(Self { rules: rules.ending(|_| end)?, heaps, grid })
    }

    fn pad(&self, numbers: &[i64]) -> Position {
        std::array::from_fn(|axis| if axis < self.heaps { numbers[axis] } else { 0 })
    }
}

/// What a move takes from each heap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Take {
    vector: Position,
}

impl Take {
    fn of(position: &Position, mv: &Move<MOST_HEAPS>) -> Self {
        Self { vector: std::array::from_fn(|axis| position[axis] - mv.to()[axis]) }
    }
}

impl Game for Vector {
    type Position = Position;
    type Move = Take;
    type Value = Outcome;

    fn start(&self) -> Position {
        self.rules.start()
    }

    #[inline]
    fn moves(
        &self,
        position: &Position,
        mut visit: impl FnMut(Take) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.rules.moves(position, |mv| visit(Take::of(position, &mv)))
    }

    #[inline]
    fn play(&self, position: &Position, take: &Take) -> Step<Position, Outcome> {
        Step::to(std::array::from_fn(|axis| position[axis] - take.vector[axis]))
    }

    fn end(&self, position: &Position) -> Outcome {
        self.rules.end(position)
    }

    fn debug_position(&self, position: &Position) -> String {
        format!("({})", joined(&position[..self.heaps], ", "))
    }
}

impl Tabular for Vector {
    fn axes(&self) -> usize {
        MOST_HEAPS
    }

    fn program(&self) -> Option<&Program> {
        self.rules.program()
    }

    fn grid(&self) -> Option<&Region> {
        self.grid.as_ref()
    }

    fn coordinates(&self, position: &Position) -> Option<Cell> {
        self.rules.coordinates(position)
    }

    fn position(&self, coordinates: &[i64]) -> Option<Position> {
        self.rules.position(coordinates)
    }
}

fn take_name(vector: &[impl std::fmt::Display]) -> String {
    format!("take {}", joined(vector, ","))
}

impl Adapter<Vector> for Builtin {
    fn subject<'g>(&self, game: &'g Vector) -> Result<Box<dyn Subject + 'g>, Error> {
        let mut subject = subject_of_rules(&game.rules, game.heaps);
        subject.follows_start = false;
        subject.shape = Shape {
            move_name: Some(|heaps, found| take_name(&takes(heaps, found))),
            ..subject.shape
        };
        Ok(Box::new(subject))
    }

    fn numbers(&self, game: &Vector, position: &Position) -> Option<Vec<BigInt>> {
        Some(position[..game.heaps].iter().map(|&heap| heap.into()).collect())
    }

    fn move_of(
        &self,
        game: &Vector,
        position: &Position,
        found: &WinningMove,
    ) -> Result<Take, Error> {
        Ok(Take::of(position, &move_of_rules(&game.rules, position, found)?))
    }
}

/// The table of the whole grid, which suits a list of the positions.
fn of_grid() -> Candidate<'static, Vector> {
    let no_grid = || Error::not_applicable("a move can add to a heap, so there is no grid");
    Table::candidate(true)
        .after(move |game: &Vector| game.grid.as_ref().map(drop).ok_or_else(no_grid))
}

pub(super) fn vector() -> Description<Vector> {
    let about = "Subtract one of some vectors, or a multiple of one, from one to four heaps";
    Description::new("vector", about, |heaps: Vec<u64>, flags| Vector::new(&heaps, flags))
        .example("--take 2,1 --multiples 0,1 6 9")
        .flag(
            Flag::numbers(
                "take",
                "A vector to subtract, such as 2,1; a negative entry adds; repeat for more",
            )
            .repeatable(),
        )
        .flag(
            Flag::numbers(
                "multiples",
                "A vector of which any multiple may be subtracted; repeat for more",
            )
            .repeatable(),
        )
        .flag(Flag::switch("misere", "The player who cannot move wins"))
        .patterns(Builtin, Abilities::empty(), Some(Method::Proof))
        .candidate(Table::candidate(false))
        .candidate(of_grid())
        .axes(["heap 1", "heap 2"])
        .coordinates(|game, position| {
            position[..game.heaps].iter().map(|&heap| heap.into()).collect()
        })
        .position_at(|game, heaps| {
            let heaps: Vec<i64> =
                heaps.iter().map(|&heap| heap.try_into().ok()).collect::<Option<_>>()?;
            (heaps.len() == game.heaps && heaps.iter().all(|&heap| heap >= 0))
                .then(|| game.pad(&heaps))
        })
        .move_name(|game, take| take_name(&take.vector[..game.heaps]))
        .move_detail(|game, position, take| {
            format!("leaving {}", joined(&game.play(position, take).next()[..game.heaps], " "))
        })
        .position_name(|game, position| joined(&position[..game.heaps], " "))
}
