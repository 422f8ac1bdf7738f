//! Standard types that are positions without coordinates, and the memory that they own.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, LinkedList, VecDeque};
use std::fmt::Debug;
use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;
use std::sync::Arc;

use super::Position;

/// A node of a B-tree has room for this many items, and is at least half full.
const ITEMS_A_NODE: usize = 11;

/// With what an allocator adds to a block.
#[inline]
fn block(bytes: usize) -> usize {
    if bytes == 0 { 0 } else { (bytes + 8).next_multiple_of(16).max(32) }
}

/// A block with room for `capacity` items, and all that the `items` own.
#[inline]
fn holding<'a, P: Position + 'a>(capacity: usize, items: impl IntoIterator<Item = &'a P>) -> usize {
    let is_flat = !std::mem::needs_drop::<P>();
    block(capacity * size_of::<P>())
        + if is_flat { 0 } else { items.into_iter().map(P::owned_bytes).sum() }
}

fn room_in_tree(len: usize) -> usize {
    if len <= ITEMS_A_NODE { len.min(1) * ITEMS_A_NODE } else { 2 * len }
}

macro_rules! owners {
    ($([$($generics:tt)*] $type:ty: $bytes:expr;)*) => {$(
        impl<$($generics)*> Position for $type {
            #[inline]
            fn owned_bytes(&self) -> usize {
                let bytes: fn(&Self) -> usize = $bytes;
                bytes(self)
            }
        }
    )*};
}

owners! {
    [] String: |text| block(text.capacity());
    [] Box<str>: |text| block(text.len());
    [P: Position] Box<P>: |inner| holding(1, [&**inner]);
    [P: Position] Box<[P]>: |items| holding(items.len(), items);
    [P: Position] Vec<P>: |items| holding(items.capacity(), items);
    [P: Position] VecDeque<P>: |items| holding(items.capacity(), items);
    [P: Position] LinkedList<P>: |items| holding(items.len(), items) + 32 * items.len();
    [P: Position] BTreeSet<P>: |items| holding(room_in_tree(items.len()), items);
    [K: Position, V: Position] BTreeMap<K, V>: |map| {
        holding(room_in_tree(map.len()), map.keys()) + holding(room_in_tree(map.len()), map.values())
    };
    [A: Position, B: Position] Result<A, B>: |own| own.as_ref().map_or_else(B::owned_bytes, A::owned_bytes);
}

// What these point to may be shared, and so is not counted.
impl<T: Eq + Hash + Debug + ?Sized> Position for &T {}
impl<T: Eq + Hash + Debug + ?Sized> Position for Rc<T> {}
impl<T: Eq + Hash + Debug + ?Sized> Position for Arc<T> {}
impl<T: Eq + Hash + Debug + ToOwned<Owned: Debug> + ?Sized> Position for Cow<'_, T> {}

impl<P: Position> Position for Range<P> {}
impl<P: Position> Position for RangeInclusive<P> {}
impl<T: ?Sized> Position for PhantomData<T> {}
