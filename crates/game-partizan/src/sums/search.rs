//! Who wins a sum, without the sum's form.
//!
//! Finding forms and searching take turns, each four times as long as the last. In the search a part
//! whose form is known stands as that form, and forms are cancelled and added where that is cheap.

use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use game_core::solving::catch;
use game_core::{Candidate, Error, Game, Limits, Meter, Outcome, Position, Solver, Step, raise};
use smallvec::SmallVec;

use super::parts::{PartId, Parts, Pieces, STEPS_A_MOVE, Splitting, within};
use crate::forms::{Forms, Id, ZERO};
use crate::{Form, Partizan, Side, Turns};

/// In the first round, the steps for the form of each part, and the moves that the search may play.
const FIRST_STEPS: u64 = 30_000;
const FIRST_MOVES: u64 = 4_000;
/// A part with at most this many moves is small, and its form gets so many steps during a search.
const MOVES_OF_SMALL: usize = 10;
const STEPS_FOR_SMALL: u64 = 4_000;
/// Two forms are added if the product of their sizes is at most this.
const CHEAP_SUM: u32 = 256;

/// Rules, with all that is known of them.
pub(crate) struct Analysed<R: Partizan> {
    pub(crate) rules: R,
    state: Mutex<State<R::Position>>,
}

struct State<P> {
    forms: Forms,
    parts: Parts<P>,
    /// How each part stands in this round's search, which must not change its mind.
    terms: HashMap<PartId, Term>,
    moves_left: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Term {
    Form(Id),
    Part(PartId),
}

/// A position of the search.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sum {
    /// The mover, and the terms in rising order.
    Open(Side, SmallVec<[Term; 6]>),
    /// Whether the mover wins.
    Decided(bool),
}

impl Position for Sum {
    fn owned_bytes(&self) -> usize {
        if let Self::Open(_, terms) = self
            && terms.spilled()
        {
            terms.capacity() * size_of::<Term>()
        } else {
            0
        }
    }
}

impl<R: Partizan> Analysed<R> {
    pub(crate) fn new(rules: R) -> Self {
        let (forms, parts) = (Forms::new(&Limits::new()), Parts::new(Splitting::Untested));
        Self {
            rules,
            state: Mutex::new(State { forms, parts, terms: HashMap::default(), moves_left: 0 }),
        }
    }

    /// Rules that fail unwind through it, and leave it sound.
    fn state(&self) -> MutexGuard<'_, State<R::Position>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Begins a question about a `position`, and gives its parts.
    fn begin(&self, position: &R::Position, limits: &Limits) -> Result<Pieces, Error> {
        let State { forms, parts, .. } = &mut *self.state();
        forms.begin(limits);
        if parts.splitting == Splitting::Untested {
            parts.splitting = super::test::splitting(&self.rules, forms)?;
        }
        parts.of(&self.rules, position.clone(), forms)
    }

    pub(crate) fn form_of(&self, position: &R::Position, limits: &Limits) -> Result<Form, Error> {
        let pieces = self.begin(position, limits)?;
        let State { forms, parts, .. } = &mut *self.state();
        parts.form_of_all(&self.rules, &pieces, forms).and_then(|id| Form::of(forms, id))
    }

    /// Gives each part some `steps` for its form, and says whether all have one.
    fn find_forms(&self, pieces: &[PartId], steps: u64) -> Result<bool, Error> {
        let (State { forms, parts, terms, .. }, mut has_all) = (&mut *self.state(), true);
        terms.clear();
        for &part in pieces {
            has_all &=
                within(steps, forms, |forms| parts.form(&self.rules, part, forms))?.is_some();
        }
        Ok(has_all)
    }
}

impl<P: Position> State<P> {
    fn term<R: Partizan<Position = P>>(&mut self, rules: &R, part: PartId) -> Result<Term, Error> {
        if let Some(&known) = self.terms.get(&part) {
            return Ok(known);
        }
        let mut moves = 0;
        if self.parts.known_form(part).is_none() {
            let _ = Side::BOTH.into_iter().try_for_each(|side| {
                rules.moves(self.parts.position(part), side, |_, _| {
                    moves += 1;
                    if moves > MOVES_OF_SMALL {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                })
            });
        }
        let form = (moves <= MOVES_OF_SMALL).then(|| {
            within(STEPS_FOR_SMALL, &mut self.forms, |forms| self.parts.form(rules, part, forms))
        });
        let form = form.transpose()?;
        // In a long game with few moves every part seems small, and each try is in vain.
        if form == Some(None) {
            self.moves_left = self.moves_left.saturating_sub(STEPS_FOR_SMALL / STEPS_A_MOVE);
        }
        let term = form.flatten().map_or(Term::Part(part), Term::Form);
        self.forms.allowance.spend(1, 2 * size_of::<(PartId, Term)>() as u64)?;
        self.terms.insert(part, term);
        Ok(term)
    }

    /// The simplest position that is like these `terms` for their `mover`.
    fn simplified(&mut self, mover: Side, mut terms: SmallVec<[Term; 6]>) -> Result<Sum, Error> {
        let (forms, mut short, mut others) = (&mut self.forms, ZERO, SmallVec::<[Id; 8]>::new());
        let mut waiting: SmallVec<[Id; 8]> = SmallVec::new();
        terms.retain(|term| {
            if let Term::Form(id) = *term {
                waiting.push(id);
                false
            } else {
                true
            }
        });
        while let Some(id) = waiting.pop() {
            if forms.as_short(id).is_some() {
                short = forms.sum(short, id)?;
                continue;
            }
            let negative = forms.negative(id)?;
            let is_cheap =
                |&other: &Id| forms.size(id).saturating_mul(forms.size(other)) <= CHEAP_SUM;
            if let Some(place) = others.iter().position(|&other| other == negative) {
                others.swap_remove(place);
            } else if let Some(place) = others.iter().position(is_cheap) {
                waiting.push(forms.sum(id, others.swap_remove(place))?);
            } else {
                others.push(id);
            }
        }
        if terms.is_empty() {
            let depth = others.iter().fold(0, |sum: u64, &id| sum.saturating_add(forms.depth(id)));
            short = forms.nearest(short, depth)?;
        }
        others.extend((short != ZERO).then_some(short));
        if terms.is_empty()
            && let Some(is_won) = plainly_won(forms, mover, &others)?
        {
            return Ok(Sum::Decided(is_won));
        }
        terms.extend(others.into_iter().map(Term::Form));
        terms.sort_unstable();
        Ok(Sum::Open(mover, terms))
    }

    fn count_options<R: Partizan<Position = P>>(
        &mut self,
        rules: &R,
        term: Term,
        side: Side,
    ) -> Result<usize, Error> {
        match term {
            Term::Form(id) => self.forms.options(id, side).map(|all| all.len()),
            Term::Part(part) => {
                self.parts.options(rules, part, &mut self.forms).map(|all| all[side as usize].len())
            }
        }
    }

    fn after<R: Partizan<Position = P>>(
        &mut self,
        rules: &R,
        sum: &Sum,
        [place, option]: [u32; 2],
    ) -> Result<Sum, Error> {
        let Sum::Open(mover, terms) = sum else { return Ok(sum.clone()) };
        self.moves_left = self.moves_left.checked_sub(1).ok_or_else(round_over)?;
        let mut terms = terms.clone();
        match terms.remove(place as usize) {
            Term::Form(id) => {
                terms.push(Term::Form(self.forms.options(id, *mover)?[option as usize]))
            }
            Term::Part(part) => {
                let options = self.parts.options(rules, part, &mut self.forms)?;
                for &piece in &options[*mover as usize][option as usize] {
                    terms.push(self.term(rules, piece)?);
                }
            }
        }
        self.simplified(mover.other(), terms)
    }
}

fn round_over() -> Error {
    Error::too_many("moves in one round of a search", 0)
}

/// Whether the `mover` wins these forms side by side, if they are few or their stops show it.
fn plainly_won(forms: &mut Forms, mover: Side, terms: &[Id]) -> Result<Option<bool>, Error> {
    if let [] | [_] | [_, _] = terms {
        let [first, second] = [0, 1].map(|place| terms.get(place).copied().unwrap_or(ZERO));
        let negative = forms.negative(second)?;
        return forms.is_as_good(mover, negative, first).map(|is_lost| Some(!is_lost));
    }
    // The mover gets at most the first move in every term, and at least that in one of them.
    let total = |forms: &mut Forms, first: &dyn Fn(usize) -> Side| {
        terms
            .iter()
            .enumerate()
            .try_fold(ZERO, |sum, (place, &id)| forms.sum(sum, forms.stop(id, first(place))))
    };
    let most = total(forms, &|_| mover)?;
    if !forms.is_as_good(mover, most, ZERO)? {
        return Ok(Some(false));
    }
    for own in (0..terms.len()).filter(|_| most != ZERO) {
        let least = total(forms, &|place| if place == own { mover } else { mover.other() })?;
        if !forms.is_as_good(mover, ZERO, least)? {
            return Ok(Some(true));
        }
    }
    Ok(None)
}

impl<R: Partizan> Game for Analysed<R> {
    type Position = Sum;
    /// The place of a term, and that of its option.
    type Move = [u32; 2];
    type Value = Outcome;

    fn start(&self) -> Sum {
        Sum::Decided(false)
    }

    fn moves(
        &self,
        sum: &Sum,
        mut visit: impl FnMut([u32; 2]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Sum::Open(mover, terms) = sum else { return ControlFlow::Continue(()) };
        // Larger forms come later, and a move is likeliest to matter there.
        for place in
            (0..terms.len()).rev().filter(|&place| place == 0 || terms[place - 1] != terms[place])
        {
            let count = self.state().count_options(&self.rules, terms[place], *mover);
            (0..count.unwrap_or_else(|error| raise(error)))
                .try_for_each(|option| visit([place as u32, option as u32]))?;
        }
        ControlFlow::Continue(())
    }

    fn play(&self, sum: &Sum, mv: &[u32; 2]) -> Step<Sum, Outcome> {
        let next = self.state().after(&self.rules, sum, *mv);
        Step::to(next.unwrap_or_else(|error| raise(error)))
    }

    fn end(&self, sum: &Sum) -> Outcome {
        Outcome::win_if(*sum == Sum::Decided(true))
    }
}

/// The solver `forms`.
pub(crate) struct BySearch<'g, R: Partizan> {
    game: &'g Analysed<R>,
    /// That of the latest round, with all that it has found.
    search: Option<Box<dyn Solver<Analysed<R>> + 'g>>,
    round: u32,
}

impl<'g, R: Partizan> BySearch<'g, R> {
    /// It is [`Error::NotApplicable`] for a large game that shows no parts, which a plain search solves sooner.
    pub(crate) fn new(game: &'g Analysed<R>, meter: &mut Meter) -> Result<Self, Error> {
        let pieces = game.begin(&game.rules.start(), meter.limits())?;
        if !game.find_forms(&pieces, FIRST_STEPS)? && !game.state().parts.has_sums {
            return Err(Error::not_applicable("the game is large, and does not fall into parts"));
        }
        Ok(Self { game, search: None, round: 0 })
    }

    fn search(
        &mut self,
        pieces: &[PartId],
        mover: Side,
        meter: &mut Meter,
    ) -> Result<Outcome, Error> {
        let (game, factor) = (self.game, 4_u64.saturating_pow(self.round));
        let mut search = if let Some(search) = self.search.take() {
            search
        } else {
            game.find_forms(pieces, FIRST_STEPS.saturating_mul(factor))?;
            Candidate::engines().swap_remove(0).prepare(game, meter)?
        };
        let sum = {
            let state = &mut *game.state();
            let terms: SmallVec<_> = pieces
                .iter()
                .map(|&part| state.term(&game.rules, part))
                .collect::<Result<_, _>>()?;
            // More rounds would find no more forms.
            let is_last = terms.iter().all(|term| matches!(term, Term::Form(_)));
            state.moves_left = if is_last { u64::MAX } else { FIRST_MOVES.saturating_mul(factor) };
            state.simplified(mover, terms)?
        };
        let value = catch(|| search.value_of(game, &sum, meter))?;
        self.search = Some(search);
        Ok(value)
    }
}

impl<R: Partizan> Solver<Turns<R>> for BySearch<'_, R> {
    fn value_of(
        &mut self,
        _: &Turns<R>,
        (position, mover): &(R::Position, Side),
        meter: &mut Meter,
    ) -> Result<Outcome, Error> {
        let pieces = self.game.begin(position, meter.limits())?;
        loop {
            match self.search(&pieces, *mover, meter) {
                Err(error) if error == round_over() => self.round += 1,
                Err(Error::Cycle { .. } | Error::Endless) => {
                    let position = self.game.rules.debug_position(position);
                    return Err(Error::broken(&format_args!("{position}"), crate::NO_CYCLES));
                }
                result => return result,
            }
        }
    }

    fn remarks(&self) -> Vec<String> {
        let State { forms, parts, .. } = &*self.game.state();
        let untested = "`split` and `canonical` were not used, since no position was found on which they change anything.";
        let found = format!("It has met {} parts and {} forms.", parts.len(), forms.len());
        [found]
            .into_iter()
            .chain((parts.splitting == Splitting::Dropped).then(|| untested.into()))
            .collect()
    }
}
