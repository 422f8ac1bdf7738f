//! The canonical form of some options, of a sum and of a negative.

use foldhash::HashMap;
use game_core::Error;

use super::{Dyadic, Forms, Id, Shape, Short, ZERO};
use crate::Side::{self, Left, Right};

/// A game that is not yet in canonical form.
struct Draft {
    options: [Vec<Id>; 2],
    /// For a side and a form, whether that form is at least as good for it as this game.
    known: HashMap<(Side, Id), bool>,
}

impl Forms {
    /// The form of the game that has these options, Left's first.
    pub(crate) fn of_options(&mut self, mut options: [Vec<Id>; 2]) -> Result<Id, Error> {
        for side in Side::BOTH {
            self.drop_dominated(side, &mut options[side as usize])?;
        }
        if let Some(short) = self.recognise(&options)? {
            return Ok(short);
        }
        let mut draft = Draft { options: options.clone(), known: HashMap::default() };
        for side in Side::BOTH {
            self.bypass_reversible(side, &mut options[side as usize], &mut draft)?;
        }
        match self.recognise(&options)? {
            Some(short) => Ok(short),
            None => self.intern(Shape::Other(options.map(Into::into))),
        }
    }

    /// Keeps the best `options` of a `side`, in rising order.
    fn drop_dominated(&mut self, side: Side, options: &mut Vec<Id>) -> Result<(), Error> {
        options.sort_unstable();
        options.dedup();
        let mut place = 0;
        while place < options.len() {
            self.allowance.spend(options.len() as u64 / 4, 0)?;
            let mut is_dominated = false;
            for other in (0..options.len()).filter(|&other| other != place) {
                is_dominated =
                    is_dominated || self.is_as_good(side, options[other], options[place])?;
            }
            if is_dominated { _ = options.remove(place) } else { place += 1 }
        }
        Ok(())
    }

    /// Replaces each option to which the opponent has an answer that is as good for them as the whole game.
    fn bypass_reversible(
        &mut self,
        side: Side,
        options: &mut Vec<Id>,
        draft: &mut Draft,
    ) -> Result<(), Error> {
        let (mut place, mut has_changed) = (0, false);
        'options: while let Some(&option) = options.get(place) {
            for &answer in self.options(option, side.other())?.iter() {
                if self.is_as_good_as_draft(side.other(), answer, draft)? {
                    options.swap_remove(place);
                    let further = self.options(answer, side)?;
                    let new: Vec<_> =
                        further.iter().copied().filter(|own| !options.contains(own)).collect();
                    options.extend(new);
                    has_changed = true;
                    continue 'options;
                }
            }
            place += 1;
        }
        if has_changed { self.drop_dominated(side, options) } else { Ok(()) }
    }

    fn is_as_good_as_draft(
        &mut self,
        side: Side,
        form: Id,
        draft: &mut Draft,
    ) -> Result<bool, Error> {
        if let Some(&known) = draft.known.get(&(side, form)) {
            return Ok(known);
        }
        let is_as_good = self.deeper(|forms| {
            for &option in &draft.options[side as usize] {
                if forms.is_as_good(side, option, form)? {
                    return Ok(false);
                }
            }
            for &option in forms.options(form, side.other())?.iter() {
                if forms.is_as_good_as_draft(side.other(), option, draft)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        draft.known.insert((side, form), is_as_good);
        Ok(is_as_good)
    }

    /// The number or the short form that has these `options`, if there is one.
    fn recognise(&mut self, options @ [left, right]: &[Vec<Id>; 2]) -> Result<Option<Id>, Error> {
        let number = |own: &[Id]| match own {
            [] => Some(None),
            [only] => self.as_number(*only).map(Some),
            _ => None,
        };
        if let (Some(low), Some(high)) = (number(left), number(right))
            && low.zip(high).is_none_or(|(low, high)| low < high)
        {
            return self.number(Dyadic::between(low, high)).map(Some);
        }
        let shorts =
            |own: &[Id]| own.iter().map(|&id| self.as_short(id)).collect::<Option<Vec<_>>>();
        let (Some(lefts), Some(rights)) = (shorts(left), shorts(right)) else { return Ok(None) };
        let Some(&Short { number, .. }) = lefts.first() else { return Ok(None) };
        if !lefts.iter().chain(&rights).all(|own| own.number == number) {
            return Ok(None);
        }
        let are_nimbers =
            |all: &[Short]| all.iter().all(|own| own.ups == 0 && own.nimber < all.len() as u64);
        if left == right && are_nimbers(&lefts) {
            return self.short(Short { number, ups: 0, nimber: left.len() as u64 }).map(Some);
        }
        for (side, sign, own, others) in [(Left, 1, &lefts, &rights), (Right, -1, &rights, &lefts)]
        {
            let short = match others[..] {
                [Short { ups: 0, nimber: 0, .. }] if own.len() == 2 && are_nimbers(own) => {
                    Short { number, ups: sign, nimber: 1 }
                }
                [Short { ups, nimber, .. }]
                    if options[side as usize] == [number] && ups * sign >= 0 =>
                {
                    Short { number, ups: checked_ups(ups, sign)?, nimber: nimber ^ 1 }
                }
                _ => continue,
            };
            return self.short(short).map(Some);
        }
        Ok(None)
    }

    pub(crate) fn sum(&mut self, first: Id, second: Id) -> Result<Id, Error> {
        let pair @ [low, high] = [first.min(second), first.max(second)];
        if low == ZERO {
            return Ok(high);
        }
        if let Some(&known) = self.sums.get(&pair) {
            return Ok(known);
        }
        let sum = self.deeper(|forms| {
            if let (Some(low), Some(high)) = (forms.as_number(low), forms.as_number(high)) {
                return forms.number(low + high);
            }
            if let (Some(low), Some(high)) = (forms.as_short(low), forms.as_short(high)) {
                let (number, ups) =
                    (forms.sum(low.number, high.number)?, checked_ups(low.ups, high.ups)?);
                return forms.short(Short { number, ups, nimber: low.nimber ^ high.nimber });
            }
            let mut options = [Vec::new(), Vec::new()];
            for side in Side::BOTH {
                for [own, other] in [pair, [high, low]] {
                    if forms.as_number(own).is_none() {
                        for &option in forms.options(own, side)?.iter() {
                            options[side as usize].push(forms.sum(option, other)?);
                        }
                    }
                }
            }
            forms.of_options(options)
        })?;
        self.sums.insert(pair, sum);
        Ok(sum)
    }

    pub(crate) fn negative(&mut self, id: Id) -> Result<Id, Error> {
        if let Some(&known) = self.negatives.get(&id) {
            return Ok(known);
        }
        let negative = self.deeper(|forms| match forms.shape(id).clone() {
            Shape::Number(number) => forms.number(-&number),
            Shape::Short(short) => {
                let number = forms.negative(short.number)?;
                forms.short(Short { number, ups: -short.ups, ..short })
            }
            Shape::Other([left, right]) => {
                let [left, right] = [right, left].map(|own| {
                    let mut all = own
                        .iter()
                        .map(|&option| forms.negative(option))
                        .collect::<Result<Vec<_>, _>>()?;
                    all.sort_unstable();
                    Ok::<_, Error>(all.into())
                });
                forms.intern(Shape::Other([left?, right?]))
            }
        })?;
        self.negatives.extend([(id, negative), (negative, id)]);
        Ok(negative)
    }
}

fn checked_ups(first: i64, second: i64) -> Result<i64, Error> {
    let sum = first.checked_add(second).filter(|&sum| sum != i64::MIN);
    sum.ok_or_else(|| Error::too_many("ups in a form", i64::MAX as u64))
}
