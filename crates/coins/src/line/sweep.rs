//! All positions of a [`Line`], from the fewest coins left to the most.

use std::ops::ControlFlow;
use std::sync::Arc;

use game_core::{Error, Limits, Meter, Player, PositionValue, Scope, Solution, Solver, Sweep};
use game_rules::{Answer, Scoring, Table};

use super::rules::Kind;
use super::{Ends, Line, State};

/// A sweep in vector passes, which keeps only the layers that a move can reach.
///
/// The generic [`Sweep`] takes over if a margin passes 2⁶⁰, or if memory runs short, since it can
/// do with less. Where play reaches few of the slots, [`Negamax`](game_core::Negamax) is faster,
/// and this is [`Error::NotApplicable`].
pub fn sweep<'g>(game: &'g Line, limits: &Limits) -> Result<Solution<'g, Line>, Error> {
    let is_dense = match &game.rules.takes.0 {
        Kind::Recalled(low, high) => low.factor == 0 && high.factor > 1,
        Kind::Ranges(ranges) => {
            game.rules.ends != Ends::Own || ranges[0].0 < game.rules.takes.largest()
        }
        Kind::Squares => true,
    };
    if !is_dense {
        return Err(Error::not_applicable(
            "under these rules play reaches too few slots for a sweep to pay",
        ));
    }
    Solution::new(game, limits, |meter| {
        let n = game.coins.len() as i64;
        let lens = game.in_use([n + 1, n + 1, n.max(1), 2]);
        let has_room = meter.require(2 * size_of_val(&game.sums[..]) as u64).is_ok();
        let tree = has_room.then(|| game.tree()).transpose()?;
        let table = tree.map(|tree| Table::new(Arc::new(tree), &lens, Scoring::Points, None));
        Ok(Sweeps { game, limits: limits.clone(), table, generic: None })
    })
}

struct Sweeps<'g> {
    game: &'g Line,
    limits: Limits,
    table: Option<Table<'static>>,
    generic: Option<Solution<'g, Line>>,
}

impl<'g> Sweeps<'g> {
    fn generic(&mut self) -> Result<&mut Solution<'g, Line>, Error> {
        self.table = None;
        let generic = match self.generic.take() {
            Some(generic) => generic,
            None => Sweep::new(self.game).limits(&self.limits).solve()?,
        };
        Ok(self.generic.insert(generic))
    }
}

impl Solver<Line> for Sweeps<'_> {
    fn value_of(&mut self, game: &Line, state: &State, meter: &mut Meter) -> Result<i64, Error> {
        let (span, is_second) = (state.span, state.mover == Some(Player::Second));
        let cell = [span.len as i64, span.start as i64, i64::from(state.m) - 1, is_second.into()];
        match self.table.as_mut().map(|table| table.value(&game.in_use(cell), meter)) {
            Some(Ok(Answer::Value(margin))) => Ok(margin),
            None | Some(Ok(_) | Err(Error::MemoryLimit { .. } | Error::OutOfMemory { .. })) => {
                self.generic()?.value_of(state)
            }
            Some(Err(error)) => Err(error),
        }
    }

    fn scope(&self) -> Scope {
        Scope::Slots
    }

    fn for_each_position(
        &mut self,
        _: &Line,
        visit: &mut dyn FnMut(PositionValue<'_, Line>) -> ControlFlow<()>,
        _: &mut Meter,
    ) -> Result<(), Error> {
        self.generic()?.for_each_position(visit)
    }
}
