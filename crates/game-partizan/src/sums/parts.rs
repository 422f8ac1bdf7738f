//! The parts that play reaches, each kept once, with their options and their forms.

use std::ops::ControlFlow;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use game_core::{Error, Position};
use smallvec::SmallVec;

use crate::forms::{Forms, Id, Short, ZERO};
use crate::{NO_CYCLES, Partizan, Side};

pub(super) type PartId = u32;
/// Some parts side by side.
pub(super) type Pieces = SmallVec<[PartId; 4]>;

const MOST_PARTS: u64 = 1 << 30;
/// Listing a move takes about as long as so many steps on forms.
pub(super) const STEPS_A_MOVE: u64 = 8;

struct Part<P> {
    position: P,
    /// What each move of Left and of Right leaves.
    options: Option<[Arc<[Pieces]>; 2]>,
    form: Option<Id>,
}

/// Whether the rules' `split` and `canonical` are used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Splitting {
    Untested,
    Used,
    /// No position was found on which to test them.
    Dropped,
}

pub(crate) struct Parts<P> {
    all: Vec<Part<P>>,
    ids: HashMap<P, PartId>,
    pub(crate) splitting: Splitting,
    /// Whether some position has had several parts.
    pub(super) has_sums: bool,
}

impl<P: Position> Parts<P> {
    pub(crate) fn new(splitting: Splitting) -> Self {
        Self { all: Vec::new(), ids: HashMap::default(), splitting, has_sums: false }
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn known_form(&self, part: PartId) -> Option<Id> {
        self.all[part as usize].form
    }

    pub(super) fn position(&self, part: PartId) -> &P {
        &self.all[part as usize].position
    }

    /// The parts of any `position`.
    pub(super) fn of<R: Partizan<Position = P>>(
        &mut self,
        rules: &R,
        position: P,
        forms: &mut Forms,
    ) -> Result<Pieces, Error> {
        let mut pieces = Pieces::new();
        match rules.summands(&position) {
            Some(all) => all
                .into_iter()
                .try_for_each(|own| self.add_parts(rules, own, &mut pieces, forms))?,
            None => self.add_parts(rules, position, &mut pieces, forms)?,
        }
        self.has_sums |= pieces.len() > 1;
        Ok(pieces)
    }

    fn add_parts<R: Partizan<Position = P>>(
        &mut self,
        rules: &R,
        position: P,
        pieces: &mut Pieces,
        forms: &mut Forms,
    ) -> Result<(), Error> {
        if self.splitting != Splitting::Used {
            return self.id(rules, position, forms).map(|id| pieces.push(id));
        }
        match rules.split(&position) {
            Some(all) => all
                .into_iter()
                .try_for_each(|own| self.id_of_twin(rules, own, forms).map(|id| pieces.push(id))),
            None => self.id_of_twin(rules, position, forms).map(|id| pieces.push(id)),
        }
    }

    fn id_of_twin<R: Partizan<Position = P>>(
        &mut self,
        rules: &R,
        position: P,
        forms: &mut Forms,
    ) -> Result<PartId, Error> {
        match self.ids.get(&position) {
            Some(&known) => Ok(known),
            None => self.id(rules, rules.canonical(position), forms),
        }
    }

    fn id<R: Partizan<Position = P>>(
        &mut self,
        rules: &R,
        position: P,
        forms: &mut Forms,
    ) -> Result<PartId, Error> {
        if let Some(&known) = self.ids.get(&position) {
            return Ok(known);
        }
        if self.all.len() as u64 == MOST_PARTS {
            return Err(Error::too_many("parts", MOST_PARTS));
        }
        let form = rules
            .grundy(&position)
            .map(|nimber| forms.short(Short { number: ZERO, ups: 0, nimber }))
            .transpose()?;
        let bytes = 2 * (size_of::<Part<P>>() + size_of::<(P, PartId)>() + position.owned_bytes());
        forms.allowance.spend(1, bytes as u64)?;
        self.ids.insert(position.clone(), self.all.len() as PartId);
        self.all.push(Part { position, options: None, form });
        Ok(self.all.len() as PartId - 1)
    }

    pub(super) fn options<R: Partizan<Position = P>>(
        &mut self,
        rules: &R,
        part: PartId,
        forms: &mut Forms,
    ) -> Result<[Arc<[Pieces]>; 2], Error> {
        if let Some(known) = &self.all[part as usize].options {
            return Ok(known.clone());
        }
        let position = self.position(part).clone();
        let [left, right] = Side::BOTH.map(|side| {
            let (mut all, mut result) = (Vec::new(), Ok(()));
            let _ = rules.moves(&position, side, |_, next| {
                result = forms
                    .allowance
                    .spend(STEPS_A_MOVE, size_of::<Pieces>() as u64)
                    .and_then(|()| self.of(rules, next, forms).map(|pieces| all.push(pieces)));
                if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            result.map(|()| all.into())
        });
        Ok(self.all[part as usize].options.insert([left?, right?]).clone())
    }

    /// The form of some `pieces` side by side.
    pub(super) fn form_of_all<R: Partizan<Position = P>>(
        &mut self,
        rules: &R,
        pieces: &[PartId],
        forms: &mut Forms,
    ) -> Result<Id, Error> {
        let mut all = pieces
            .iter()
            .map(|&part| self.form(rules, part, forms))
            .collect::<Result<Vec<_>, _>>()?;
        all.sort_by_key(|&form| forms.size(form));
        all.into_iter().try_fold(ZERO, |sum, form| forms.sum(sum, form))
    }

    /// What it finds before an error is kept.
    pub(super) fn form<R: Partizan<Position = P>>(
        &mut self,
        rules: &R,
        root: PartId,
        forms: &mut Forms,
    ) -> Result<Id, Error> {
        if let Some(known) = self.known_form(root) {
            return Ok(known);
        }
        let (mut waiting, mut open) = (vec![root], HashSet::default());
        while let Some(&part) = waiting.last() {
            if self.known_form(part).is_some() {
                waiting.pop();
                continue;
            }
            let options = self.options(rules, part, forms)?;
            if open.insert(part) {
                let inner = options.iter().flat_map(|own| own.iter().flatten().copied());
                for unknown in inner.filter(|&own| self.known_form(own).is_none()) {
                    if open.contains(&unknown) {
                        let position = rules.debug_position(self.position(unknown));
                        return Err(Error::broken(&format_args!("{position}"), NO_CYCLES));
                    }
                    waiting.push(unknown);
                }
                forms.allowance.spend(1, 0)?;
                continue;
            }
            let [left, right] = options.map(|own| {
                own.iter()
                    .map(|pieces| self.form_of_all(rules, pieces, forms))
                    .collect::<Result<_, _>>()
            });
            let form = forms.of_options([left?, right?])?;
            // Nothing will play in it again.
            (self.all[part as usize].form, self.all[part as usize].options) = (Some(form), None);
            open.remove(&part);
        }
        Ok(self.known_form(root).unwrap_or(ZERO))
    }
}

/// Does `work` within so many `steps`; `None` if they were too few.
pub(super) fn within<T>(
    steps: u64,
    forms: &mut Forms,
    work: impl FnOnce(&mut Forms) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    let outer = std::mem::replace(&mut forms.allowance.steps, steps);
    let result = work(forms);
    let left = std::mem::replace(&mut forms.allowance.steps, outer);
    match result {
        Err(Error::TooMany { .. }) if left == 0 => Ok(None),
        result => result.map(Some),
    }
}
