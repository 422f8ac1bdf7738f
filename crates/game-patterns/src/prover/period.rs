//! Proves a period of one coordinate from a stretch of its values, with no state for each remainder.

use game_core::{Error, Meter};

use super::Prover;
use crate::Numeration;
use crate::automaton::Automaton;
use crate::logic::{Formula, Term, new_variable};
use crate::periodic::{Periodic, start_of_period};

impl Prover {
    /// The pattern that has the `lost` offsets below `end`, and goes on with a period of this `length`; if
    /// that is right.
    ///
    /// It is, by induction, if it satisfies the recurrence below `end`, and every later position has the
    /// moves of the one a period before it, all of which stay in the periodic part.
    pub(crate) fn periodic(
        &self,
        lost: &Automaton,
        (end, length): (i64, i64),
        meter: &mut Meter,
    ) -> Result<Option<Periodic>, Error> {
        let start = start_of_period(lost, (end, length), meter)?;
        if start + length > end {
            return Ok(None);
        }
        let (here, there) = (Term::variable(0), Term::variable(self.targets[0]));
        let moves = Formula::any(self.kinds.iter().map(|kind| kind.relation.clone()));
        let some_move = |test| Formula::exists(self.targets.clone(), [moves.clone(), test]);
        let is_late = Term::from(end).at_most(&here);
        let (earlier, take) = (new_variable(), new_variable());
        let changes = |formula: &Formula, meter: &mut Meter| {
            let set = formula.automaton(Numeration::BINARY, meter)?.widened(&[0, take], meter)?;
            let before = Formula::exists(
                vec![earlier],
                [
                    (&Term::variable(earlier) + &length.into()).equals(&here),
                    Formula::accepted(&set, &[earlier, take]),
                ],
            );
            Ok::<_, Error>(&is_late & &before.differs_from(formula))
        };
        let mut never = |formula: Formula| {
            Ok::<_, Error>(formula.automaton(Numeration::BINARY, meter)?.is_empty())
        };
        let is_wrong =
            Formula::accepted(lost, &[0]).differs_from(&(&self.within & &self.is_lost(lost)));
        if !(never(some_move(here.at_most(&there)))?
            && never(&is_late & &some_move(there.less_than(&(start + length).into())))?
            && never(&!&is_late & &is_wrong)?)
        {
            return Ok(None);
        }
        let takes = some_move((&there + &Term::variable(take)).equals(&here));
        for formula in [&self.within, &self.may_lose, &takes] {
            if !changes(formula, meter)?.automaton(Numeration::BINARY, meter)?.is_empty() {
                return Ok(None);
            }
        }
        Ok(Some(Periodic { start, length, end, lost: lost.clone() }))
    }
}
