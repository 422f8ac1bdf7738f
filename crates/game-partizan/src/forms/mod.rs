//! Canonical forms, each kept once under an id.
//!
//! `order` compares them, and `arithmetic` makes and adds them. `writing` and `reading` are CGSuite's
//! notation. The theorems are those of Siegel's *Combinatorial Game Theory*, chapter II.

mod arithmetic;
mod dyadic;
mod order;
mod reading;
mod writing;

use std::sync::Arc;

pub(crate) use dyadic::Dyadic;
use foldhash::HashMap;
use game_core::solving::Claim;
use game_core::{Error, Limits, Meter};

use crate::Side;

/// A form's options have lower ids than it has, unless it is [`Short`].
pub(crate) type Id = u32;
pub(crate) const ZERO: Id = 0;

/// A larger nimber cannot be taken apart, since it has so many options.
const LARGEST_NIMBER: u64 = 1 << 13;
const MOST_FORMS: u64 = 1 << 30;
/// With the spare room of a hash table.
const BYTES_A_MEMO: u64 = 32;
const BYTES_A_CALL: u64 = 768;
const STACK_RESERVE: usize = 1 << 16;
const STACK_SEGMENT: usize = 1 << 20;

/// A number, plus some ups, plus a nimber.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Short {
    /// The id of that number.
    pub(crate) number: Id,
    pub(crate) ups: i64,
    pub(crate) nimber: u64,
}

/// Left's and Right's, each in rising order.
pub(crate) type Options = [Arc<[Id]>; 2];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Number(Dyadic),
    /// One that is no number.
    Short(Short),
    Other(Options),
}

struct Node {
    shape: Shape,
    /// Those of a number or a short form are made when they are first needed.
    options: Option<Options>,
    /// The number that play comes to if Left starts, and if Right does.
    stops: [Id; 2],
    /// The most moves until it is a number.
    depth: u64,
    /// How many positions its tree has, down to the numbers.
    size: u32,
}

/// The time and memory that some work may take.
pub(crate) struct Allowance {
    pub(crate) meter: Meter,
    /// Once these are used up, the work stops with an error.
    pub(crate) steps: u64,
    bytes: u64,
    calls: u64,
    claimed: u64,
    claim: Option<Claim>,
}

impl Allowance {
    /// Counts some `steps` of work, and some `bytes` that are kept.
    pub(crate) fn spend(&mut self, steps: u64, bytes: u64) -> Result<(), Error> {
        self.bytes += bytes;
        let needed = self.bytes + self.calls * BYTES_A_CALL;
        if needed > self.claimed {
            (self.claim, self.claimed) = (None, 0);
            let wanted = needed + needed / 8 + (1 << 14);
            (self.claim, self.claimed) = (Some(self.meter.hold(wanted)?), wanted);
        }
        self.steps = self.steps.saturating_sub(steps);
        if self.steps == 0 {
            return Err(Error::too_many("steps in one try at a form", 0));
        }
        self.meter.tick(steps as usize)
    }
}

pub(crate) struct Forms {
    nodes: Vec<Node>,
    ids: HashMap<Shape, Id>,
    at_most: HashMap<[Id; 2], bool>,
    sums: HashMap<[Id; 2], Id>,
    negatives: HashMap<Id, Id>,
    pub(crate) allowance: Allowance,
}

impl Forms {
    pub(crate) fn new(limits: &Limits) -> Self {
        let meter = Meter::new(limits);
        let zero = Shape::Number(Dyadic::default());
        Self {
            ids: [(zero.clone(), ZERO)].into_iter().collect(),
            nodes: vec![Node { shape: zero, options: None, stops: [ZERO; 2], depth: 0, size: 1 }],
            at_most: HashMap::default(),
            sums: HashMap::default(),
            negatives: HashMap::default(),
            allowance: Allowance {
                meter,
                steps: u64::MAX,
                bytes: 0,
                calls: 0,
                claimed: 0,
                claim: None,
            },
        }
    }

    /// Begins a question, which has these `limits`.
    pub(crate) fn begin(&mut self, limits: &Limits) {
        let own = &mut self.allowance;
        (own.meter, own.steps, own.calls) = (Meter::new(limits), u64::MAX, 0);
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Does one step of a recursion, which may be of any depth.
    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        self.allowance.spend(1, BYTES_A_MEMO)?;
        self.allowance.calls += 1;
        let result = stacker::maybe_grow(STACK_RESERVE, STACK_SEGMENT, || work(self));
        self.allowance.calls -= 1;
        result
    }

    pub(crate) fn shape(&self, id: Id) -> &Shape {
        &self.nodes[id as usize].shape
    }

    pub(crate) fn depth(&self, id: Id) -> u64 {
        self.nodes[id as usize].depth
    }

    pub(crate) fn size(&self, id: Id) -> u32 {
        self.nodes[id as usize].size
    }

    pub(crate) fn stop(&self, id: Id, first: Side) -> Id {
        self.nodes[id as usize].stops[first as usize]
    }

    pub(crate) fn as_number(&self, id: Id) -> Option<&Dyadic> {
        if let Shape::Number(number) = self.shape(id) { Some(number) } else { None }
    }

    pub(crate) fn as_short(&self, id: Id) -> Option<Short> {
        match *self.shape(id) {
            Shape::Number(_) => Some(Short { number: id, ups: 0, nimber: 0 }),
            Shape::Short(short) => Some(short),
            Shape::Other(_) => None,
        }
    }

    /// The `shape` must be canonical.
    pub(crate) fn intern(&mut self, shape: Shape) -> Result<Id, Error> {
        if let Some(&id) = self.ids.get(&shape) {
            return Ok(id);
        }
        if self.nodes.len() as u64 == MOST_FORMS {
            return Err(Error::too_many("forms", MOST_FORMS));
        }
        let id = self.nodes.len() as Id;
        let mut node =
            Node { shape: shape.clone(), options: None, stops: [id; 2], depth: 0, size: 1 };
        let owned = match &shape {
            Shape::Number(number) => 2 * number.bytes(),
            Shape::Short(Short { number, ups, nimber }) => {
                node.depth = ups.unsigned_abs().saturating_add(*nimber).saturating_add(2);
                (node.stops, node.size) = ([*number; 2], node.depth.try_into().unwrap_or(u32::MAX));
                0
            }
            Shape::Other(options @ [left, right]) => {
                let order = |a: &Id, b: &Id| self.as_number(*a).cmp(&self.as_number(*b));
                let best = left.iter().map(|&own| self.stop(own, Side::Right)).max_by(order);
                let worst = right.iter().map(|&own| self.stop(own, Side::Left)).min_by(order);
                node.stops = [best, worst].map(|stop| stop.unwrap_or(ZERO));
                for &option in left.iter().chain(&right[..]) {
                    node.depth = node.depth.max(self.depth(option).saturating_add(1));
                    node.size = node.size.saturating_add(self.size(option));
                }
                node.options = Some(options.clone());
                64 + 4 * (left.len() + right.len()) as u64
            }
        };
        self.allowance.spend(1, 2 * (size_of::<Node>() + size_of::<Shape>()) as u64 + owned)?;
        self.nodes.push(node);
        self.ids.insert(shape, id);
        Ok(id)
    }

    pub(crate) fn number(&mut self, number: Dyadic) -> Result<Id, Error> {
        self.intern(Shape::Number(number))
    }

    pub(crate) fn short(&mut self, short: Short) -> Result<Id, Error> {
        if (short.ups, short.nimber) == (0, 0) {
            Ok(short.number)
        } else {
            self.intern(Shape::Short(short))
        }
    }

    pub(crate) fn options(&mut self, id: Id, side: Side) -> Result<Arc<[Id]>, Error> {
        if let Some(options) = &self.nodes[id as usize].options {
            return Ok(Arc::clone(&options[side as usize]));
        }
        let options = match self.shape(id).clone() {
            Shape::Number(number) => {
                let [left, right] =
                    number.options().map(|own| own.map(|own| self.number(own)).transpose());
                [left?, right?].map(|own| own.into_iter().collect())
            }
            Shape::Short(short) => self.options_of_short(short)?,
            Shape::Other(options) => options,
        };
        self.allowance.spend(1, 64 + 4 * options[0].len() as u64)?;
        Ok(Arc::clone(&self.nodes[id as usize].options.insert(options)[side as usize]))
    }

    fn options_of_short(&mut self, Short { number, ups, nimber }: Short) -> Result<Options, Error> {
        let mut with = |ups, nimber| self.short(Short { number, ups, nimber });
        let [favoured, other]: Options = match (ups.abs(), nimber) {
            (0, LARGEST_NIMBER..) => {
                return Err(Error::too_many("options of a nimber", LARGEST_NIMBER));
            }
            (0, _) => {
                let all: Arc<[_]> =
                    (0..nimber).map(|less| with(0, less)).collect::<Result<_, _>>()?;
                [Arc::clone(&all), all]
            }
            (1, 1) => [[number, with(0, 1)?].into(), [number].into()],
            _ => [[number].into(), [with(ups - ups.signum(), nimber ^ 1)?].into()],
        };
        Ok(if ups < 0 { [other, favoured] } else { [favoured, other] })
    }
}
