//! Decides whether a pattern holds in every position. It guesses nothing.
//!
//! The `reader` turns rules into formulas, with `loops`. This module holds them to the obligations
//! that do not depend on a pattern, of which `measure` shows that play ends. `recurrence` then holds
//! a pattern to the rules, as `period` does for a long period, and `moves` finds its winning moves.
//! `reach` proposes the positions where those are not the natural numbers.

mod loops;
mod measure;
mod moves;
mod period;
mod reach;
mod reader;
mod recurrence;
#[cfg(test)]
mod tests;

use game_core::{Error, Meter};
pub(crate) use moves::Strategy;
pub use moves::WinningMove;
use num_bigint::BigUint;
use reader::{Effects, Emitted, read};
pub use recurrence::Refutation;

use crate::automaton::Variable;
use crate::domain::Domain;
use crate::logic::{Formula, Term, coordinates, new_variable};
use crate::{Definition, Function, Numeration, Shape};

/// The moves that one place in the rules lists.
struct MoveKind {
    emitted: Emitted,
    /// How many of its numbers say where it leads.
    width: usize,
    /// Its condition, and that each of the prover's `targets` is where it leads.
    facts: Vec<Formula>,
    /// Between a position and its targets, whatever the loops' indices are.
    relation: Formula,
}

/// What is known of the numbers that are no position, but whose canonical twin is.
enum Outside {
    /// Neither a move nor a question leads there.
    Unused,
    /// The rules meet the obligations there too.
    Proved(Box<Prover>),
    Unproved,
}

/// Rules that never fail, stay within their positions, and end.
pub(crate) struct Prover {
    is_heaps: bool,
    pub(crate) domain: Domain,
    /// The variables of a position,
    position: Vec<Variable>,
    /// and those of where a move leads, or of the heaps that it leaves.
    targets: Vec<Variable>,
    pub(crate) within: Formula,
    kinds: Vec<MoveKind>,
    /// Whether the mover has a move, or else loses.
    may_lose: Formula,
    /// A position's canonical twin, and whether that is a position.
    twin: Option<(Vec<Term>, Formula)>,
    outside: Outside,
    /// Each move lowers one of these, and keeps those before it.
    measures: Vec<Term>,
}

impl Prover {
    /// It is [`Error::NotApplicable`], with the reason, if the rules fail an obligation.
    pub(crate) fn new(
        rules: &Definition,
        shape: &Shape,
        domain: &Domain,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let mut prover = Self::on(rules, shape, domain, false, meter)?;
        if matches!(prover.outside, Outside::Unproved) {
            match Self::on(rules, shape, domain, true, meter) {
                Ok(wider) => prover.outside = Outside::Proved(Box::new(wider)),
                Err(Error::NotApplicable { .. } | Error::TooMany { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(prover)
    }

    /// If it `is_wide`, all natural numbers whose twin is a position are positions themselves.
    fn on(
        rules: &Definition,
        shape: &Shape,
        domain: &Domain,
        is_wide: bool,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let position = coordinates(shape.axes());
        let here = Term::variables(&position);
        let mut obligations = Obligations { position: &position, domain, meter };
        let read = |function, offsets: &[Term]| read_in(domain, function, offsets);
        let (widening, joining) = if is_wide {
            (rules.canonical.as_ref(), None)
        } else {
            (None, rules.canonical.as_ref())
        };
        for function in rules.within.iter().chain(widening) {
            obligations.never_fail(&read(function, &here), &domain.has(&here))?;
        }
        let is_position = |rules, numbers: &[Term]| {
            let twin = widening.map(|canonical| twin_of(&read(canonical, numbers), numbers.len()));
            let has_twin =
                twin.map(|twin| &domain.has(numbers) & &is_position(rules, domain, &twin));
            Formula::any(has_twin.into_iter().chain([is_position(rules, domain, numbers)]))
        };
        let within = is_position(rules, &here);
        let mut leads_outside = joining.is_some() && rules.within.is_some();
        let moves = read(&rules.moves, &here);
        obligations.never_fail(&moves, &within)?;

        let width = |emitted: &Emitted| emitted.to.len().min(rules.width);
        let widest = moves.emitted.iter().map(width).max().unwrap_or(0);
        let targets: Vec<_> = (0..widest.max(position.len())).map(|_| new_variable()).collect();
        let mut kinds = Vec::new();
        for emitted in moves.emitted {
            let (width, when) = (width(&emitted), &within & &emitted.when);
            let indices: Vec<_> = emitted.loops.iter().map(|&(_, index)| index).collect();
            let ever =
                |also: &Formula| Formula::exists(indices.clone(), [when.clone(), also.clone()]);
            obligations.never(&ever(&emitted.again.is_true()), "a move keeps the turn")?;

            let mut to = emitted.to[..width].to_vec();
            if let Some(canonical) = joining {
                let (is_kept, twin) = (is_position(rules, &to), read(canonical, &to));
                leads_outside = leads_outside || obligations.example(&ever(&!&is_kept))?.is_some();
                for fault in &twin.faults {
                    obligations.never(&ever(&(&!&is_kept & &fault.when)), &fault.why)?;
                }
                let choose = |(own, twin)| Term::choice(&is_kept, own, twin);
                to = to.into_iter().zip(twin_of(&twin, width)).map(choose).collect();
            }
            for next in to.chunks(position.len()) {
                let why =
                    "a move leads to a negative number, or to something else that is no position,";
                obligations.never(&ever(&!&is_position(rules, next)), why)?;
            }
            let arrives =
                to.iter().zip(&targets).map(|(own, &target)| own.equals(&Term::variable(target)));
            let facts: Vec<_> = [when].into_iter().chain(arrives).collect();
            let relation = Formula::exists(indices, facts.clone());
            kinds.push(MoveKind { emitted, width, facts, relation });
        }

        let can_move = |kind: &MoveKind| Formula::exists(targets.clone(), [kind.relation.clone()]);
        let has_move = Formula::any(kinds.iter().map(can_move));
        let (end, is_over) = (read(&rules.end, &here), &within & &!&has_move);
        obligations.never_fail(&end, &is_over)?;
        let end = end.result(|emitted| emitted.gain.clone());
        obligations.never(&(&is_over & &!&end.is_true()), "the game ends in a draw")?;

        let twin = joining.map(|canonical| {
            let effects = read(canonical, &here);
            obligations.never_fail(&effects, &within)?;
            let twin = twin_of(&effects, here.len());
            let is_position = is_position(rules, &twin);
            Ok::<_, Error>((twin, is_position))
        });
        let (twin, may_lose) = (twin.transpose()?, &has_move | &end.is_negative());
        let is_heaps = shape.is_heaps;
        let mut prover = Self {
            is_heaps,
            domain: domain.clone(),
            position,
            targets,
            within,
            kinds,
            may_lose,
            twin,
            outside: if leads_outside { Outside::Unproved } else { Outside::Unused },
            measures: Vec::new(),
        };
        prover.measures = prover.find_measures(meter)?;
        Ok(prover)
    }

    /// Whether a move or a question may need `canonical` to come back to the positions.
    pub(crate) fn joins_twins(&self) -> bool {
        !matches!(self.outside, Outside::Unused)
    }

    /// These offsets or their canonical twin, whichever is a position.
    pub(crate) fn position_for(
        &self,
        numbers: &[BigUint],
        meter: &mut Meter,
    ) -> Option<Vec<BigUint>> {
        let given: Vec<_> = self.position.iter().copied().zip(numbers.iter().cloned()).collect();
        if self.within.as_constant() == Some(true) || self.within.holds(&given, meter)? {
            return Some(numbers.into());
        }
        let (twin, is_position) = self.twin.as_ref()?;
        is_position.holds(&given, meter)?.then_some(())?;
        twin.iter().map(|term| term.value_at(&given, meter)?.to_biguint()).collect()
    }

    /// The value of a `function` of a position, which must not fail in any.
    pub(crate) fn value_of(&self, function: &Function, meter: &mut Meter) -> Result<Term, Error> {
        let effects = read_in(&self.domain, function, &Term::variables(&self.position));
        Obligations { position: &self.position, domain: &self.domain, meter }
            .never_fail(&effects, &self.within)?;
        Ok(effects.result(|emitted| emitted.gain.clone()))
    }
}

/// Reads a function of the position that has these `offsets`. The positions that it gives are offsets too.
fn read_in(domain: &Domain, function: &Function, offsets: &[Term]) -> Effects {
    let mut effects = read(function, &domain.values(offsets));
    for emitted in &mut effects.emitted {
        emitted.to.iter_mut().zip(&domain.0).for_each(|(own, axis)| *own = axis.offset(own));
    }
    effects
}

fn is_position(rules: &Definition, domain: &Domain, offsets: &[Term]) -> Formula {
    let result =
        |within| read_in(domain, within, offsets).result(|emitted| emitted.gain.clone()).is_true();
    Formula::all([domain.has(offsets)].into_iter().chain(rules.within.as_ref().map(result)))
}

fn twin_of(canonical: &Effects, axes: usize) -> Vec<Term> {
    (0..axes).map(|axis| canonical.result(|emitted| emitted.to[axis].clone())).collect()
}

struct Obligations<'a> {
    position: &'a [Variable],
    domain: &'a Domain,
    meter: &'a mut Meter,
}

impl Obligations<'_> {
    fn example(&mut self, formula: &Formula) -> Result<Option<Vec<BigUint>>, Error> {
        formula.example(self.position, Numeration::BINARY, self.meter)
    }

    /// Fails, with a position and `what` happens there, unless `formula` holds in none.
    fn never(&mut self, formula: &Formula, what: &str) -> Result<(), Error> {
        match self.example(formula)? {
            None => Ok(()),
            Some(at) => Err(Error::not_applicable(format!(
                "{what} in position {}",
                self.domain.position_in_words(&at)
            ))),
        }
    }

    fn never_fail(&mut self, effects: &Effects, within: &Formula) -> Result<(), Error> {
        effects.faults.iter().try_for_each(|fault| self.never(&(within & &fault.when), &fault.why))
    }
}
