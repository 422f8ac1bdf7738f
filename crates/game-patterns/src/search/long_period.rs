//! Seeks a period of one coordinate that is too long for the first table, or for a state per remainder.

use game_core::{Error, Meter};
use num_traits::{ToPrimitive, Zero};

use super::Search;
use crate::Numeration;
use crate::Pattern;
use crate::automaton::{Alphabet, Automaton, State};
use crate::guess::{SmallTable, period};
use crate::logic::{Formula, Term};
use crate::pattern::Status;
use crate::periodic::{LONGEST_STEP, Progression};

/// A shorter period gets an automaton.
const SHORTEST: i64 = 128;
const MOST_STEPS: usize = 48;
const FURTHEST: i64 = 1 << 61;

impl Search<'_> {
    /// The long period of a `table`, if it has one and that is proved.
    pub(super) fn period_of(
        &self,
        table: &SmallTable,
        meter: &mut Meter,
    ) -> Result<Option<Pattern>, Error> {
        let outcomes: Vec<_> = (0..table.side).map(|n| table.value(&[n])).collect();
        let Some(length) = period(&outcomes).filter(|&length| length >= SHORTEST) else {
            return Ok(None);
        };
        let step =
            |&n: &State, digit| Some(2 * n + digit as State).filter(|&n| i64::from(n) < table.side);
        let is_lost = |&n: &State| outcomes[n as usize] == Some(0);
        let lost =
            Automaton::construct(Alphabet::new(Numeration::BINARY, [0])?, 0, step, is_lost, meter)?;
        self.prove_period(&lost, (table.side, length), table, meter)
    }

    /// Follows the lost positions past the `table`, as progressions. Each guess is that the last goes on for
    /// ever, and the prover's refutation is the next place at which something changes.
    pub(super) fn follow_progressions(
        &self,
        table: &SmallTable,
        meter: &mut Meter,
    ) -> Result<Option<Pattern>, Error> {
        let (prover, n) = (self.prover.clone()?, Term::variable(0));
        let (mut known, mut is_closed_lost, mut end) =
            (Vec::<Progression>::new(), Formula::from(false), 0);
        for _ in 0..MOST_STEPS {
            let open = known.last().filter(|last| last.end.is_none()).map(|last| last.has(&n));
            let claimed = Formula::any(open.into_iter().chain([is_closed_lost.clone()]));
            let guess = prover.pattern(&claimed, Numeration::BINARY, meter)?;
            let Some(wrong) = prover.refute(&guess, meter)? else {
                let right = self.decide(&claimed, Numeration::BINARY, meter)?.ok();
                return Ok(right.map(|own| Pattern {
                    automaton: Some(own),
                    ..self.pattern(Status::AutomatonProved)
                }));
            };
            let Some(at) = wrong.position[0].to_i64().filter(|at| (end..FURTHEST).contains(at))
            else {
                break;
            };
            end = at + 1;
            if let Some(last) = known.last_mut().filter(|last| last.end.is_none()) {
                last.end = Some(at);
                is_closed_lost = &is_closed_lost | &last.has(&n);
            }
            if !wrong.value.is_zero() {
                continue;
            }
            known.push(Progression::single(at));
            is_closed_lost = &is_closed_lost | &n.equals(&at.into());
            if let [.., a, b, c] = known[..]
                && a.is_single()
                && b.is_single()
                && b.first - a.first == c.first - b.first
                && b.first - a.first <= LONGEST_STEP
            {
                known.truncate(known.len() - 3);
                known.push(Progression { first: a.first, step: b.first - a.first, end: None });
                continue;
            }
            for length in lengths(&known) {
                let lost = prover.pattern(&is_closed_lost, Numeration::BINARY, meter)?;
                if let Some(pattern) = self.prove_period(&lost, (end, length), table, meter)? {
                    return Ok(Some(pattern));
                }
            }
        }
        Ok(None)
    }

    fn prove_period(
        &self,
        lost: &Automaton,
        end_and_length: (i64, i64),
        table: &SmallTable,
        meter: &mut Meter,
    ) -> Result<Option<Pattern>, Error> {
        let prover = self.prover.clone()?;
        let Some(periodic) = prover.periodic(lost, end_and_length, meter)? else { return Ok(None) };
        let agrees = table
            .positions()
            .all(|(cell, value)| periodic.is_lost(&(cell[0] as u64).into()) == (value == 0));
        let expression = periodic.expression(meter)?;
        let status =
            if expression.is_some() { Status::FormulaProved } else { Status::AutomatonProved };
        let formula = expression.map(|own| self.text(&own));
        let pattern = Pattern { periodic: Some(periodic), formula, ..self.pattern(status) };
        self.check_far(&pattern)?;
        Ok(Some(pattern).filter(|_| agrees && !prover.joins_twins()))
    }
}

/// The periods under which the last two of the `known` progressions repeat earlier ones, the shortest first.
fn lengths(known: &[Progression]) -> Vec<i64> {
    let [earlier @ .., last, newest] = known else { return Vec::new() };
    let form = |own: &Progression, next: &Progression| {
        (own.step, own.end.map(|end| end - own.first), next.first - own.first)
    };
    let places = (0..earlier.len())
        .rev()
        .filter(|&at| form(&known[at], &known[at + 1]) == form(last, newest));
    places.map(|at| last.first - known[at].first).filter(|&length| length > LONGEST_STEP).collect()
}
