//! The lanes that a statement runs on.

use std::ops::Range;
use std::sync::Arc;

use multiversion::multiversion;

use super::BATCH;

/// The lane before which a statement needs its batch cut, if it could not do it whole.
pub(crate) type Cut = Option<usize>;

/// Some lanes of a span. The first and the last are among them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lanes {
    /// The span's start and end, and how many lanes are on, in 16 bits each. In one word they are
    /// copied without waiting for three stores.
    packed: u64,
    /// `None` if all of the span is. Outside the span it means nothing.
    mask: Option<Arc<[bool; BATCH]>>,
}

impl Lanes {
    #[inline]
    pub(crate) fn all(span: Range<usize>) -> Self {
        Self::new(&span, span.end - span.start, None)
    }

    #[inline]
    fn new(span: &Range<usize>, count: usize, mask: Option<Arc<[bool; BATCH]>>) -> Self {
        Self { packed: span.start as u64 | (span.end as u64) << 16 | (count as u64) << 32, mask }
    }

    fn masked(mask: Arc<[bool; BATCH]>, span: Range<usize>) -> Self {
        let flags = &mask[span.clone()];
        let count = count(flags);
        if count == 0 {
            return Self::default();
        }
        let before = flags.iter().take_while(|&&is_on| !is_on).count();
        let after = flags.iter().rev().take_while(|&&is_on| !is_on).count();
        let span = span.start + before..span.end - after;
        Self::new(&span, count, (count < span.len()).then_some(mask))
    }

    /// A mask of `span` as `write` leaves it, from all off.
    fn written(span: Range<usize>, write: impl FnOnce(&mut [bool; BATCH])) -> Self {
        let mut mask = Arc::new([false; BATCH]);
        write(Arc::make_mut(&mut mask));
        Self::masked(mask, span)
    }

    #[inline]
    pub(crate) fn span(&self) -> Range<usize> {
        usize::from(self.packed as u16)..usize::from((self.packed >> 16) as u16)
    }

    #[inline]
    pub(crate) fn count(&self) -> usize {
        (self.packed >> 32) as usize
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.count() == 0
    }

    /// A flag for each lane of the span, unless all are on.
    #[inline]
    pub(crate) fn mask(&self) -> Option<&[bool]> {
        self.mask.as_ref().map(|mask| &mask[self.span()])
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        let mask = self.mask.as_deref();
        self.span().filter(move |&lane| mask.is_none_or(|mask| mask[lane]))
    }

    /// Those within `span`, which lies in their own.
    #[inline]
    pub(crate) fn part(&self, span: Range<usize>) -> Self {
        match &self.mask {
            None => Self::all(span),
            Some(mask) => Self::masked(Arc::clone(mask), span),
        }
    }

    /// Those whose item passes `keep`. There is an item for each lane of the span.
    pub(crate) fn filter<V: Copy>(&self, items: &[V], keep: impl Fn(V) -> bool) -> Self {
        Self::written(self.span(), |mask| select(&mut mask[self.span()], items, self.mask(), keep))
    }

    /// All lanes of `parts`, no two of which share one.
    pub(crate) fn union(parts: &[Self]) -> Self {
        let span = Self::hull(parts);
        if parts.iter().map(Self::count).sum::<usize>() == span.len() {
            return Self::all(span);
        }
        Self::written(span, |mask| {
            for part in parts {
                let flags = &mut mask[part.span()];
                match part.mask() {
                    None => flags.fill(true),
                    Some(own) => flags.iter_mut().zip(own).for_each(|(flag, own)| *flag |= own),
                }
            }
        })
    }

    pub(crate) fn hull(parts: &[Self]) -> Range<usize> {
        let spans = parts.iter().map(Self::span);
        spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn count(flags: &[bool]) -> usize {
    let mut count = 0_u16;
    for &is_on in flags {
        count = count.wrapping_add(is_on.into());
    }
    count.into()
}

#[multiversion(targets("x86_64+avx2"))]
fn select<V: Copy, F: Fn(V) -> bool>(
    flags: &mut [bool],
    items: &[V],
    within: Option<&[bool]>,
    keep: F,
) {
    for (flag, &item) in flags.iter_mut().zip(items) {
        *flag = keep(item);
    }
    for (flag, is_on) in flags.iter_mut().zip(within.unwrap_or_default()) {
        *flag &= is_on;
    }
}
