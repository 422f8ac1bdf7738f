//! The lanes that a statement runs on.

use std::ops::Range;
use std::sync::Arc;

use multiversion::multiversion;

use super::BATCH;

/// Some lanes of a span. The first and the last are among them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lanes {
    span: Range<usize>,
    count: usize,
    /// `None` if all of the span is. Outside the span it means nothing.
    mask: Option<Arc<[bool; BATCH]>>,
}

impl Lanes {
    #[inline]
    pub(crate) fn all(span: Range<usize>) -> Self {
        Self { count: span.len(), span, mask: None }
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
        Self { count, mask: (count < span.len()).then_some(mask), span }
    }

    /// A mask of `span` as `write` leaves it, from all off.
    fn written(span: Range<usize>, write: impl FnOnce(&mut [bool; BATCH])) -> Self {
        let mut mask = Arc::new([false; BATCH]);
        write(Arc::make_mut(&mut mask));
        Self::masked(mask, span)
    }

    #[inline]
    pub(crate) fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.count == 0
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
    flags.iter().map(|&is_on| u16::from(is_on)).fold(0, u16::wrapping_add).into()
}

#[multiversion(targets("x86_64+avx2"))]
fn select<V: Copy, F: Fn(V) -> bool>(
    flags: &mut [bool],
    items: &[V],
    within: Option<&[bool]>,
    keep: F,
) {
    flags.iter_mut().zip(items).for_each(|(flag, &item)| *flag = keep(item));
    if let Some(within) = within {
        flags.iter_mut().zip(within).for_each(|(flag, is_on)| *flag &= is_on);
    }
}
