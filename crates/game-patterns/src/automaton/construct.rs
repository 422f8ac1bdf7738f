//! Builds the minimal automaton that has given transitions.

use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashMap;
use game_core::{Error, Meter};

use super::{Alphabet, Automaton, State, Transitions};

/// Past this, a construction has blown up.
const MOST_BYTES: u64 = 1 << 30;

/// What a state of a construction stands for.
pub(crate) trait Meaning: Clone + Eq + Hash {
    fn allocated_bytes(&self) -> usize {
        0
    }
}

impl Meaning for State {}
impl Meaning for (State, State) {}

impl Automaton {
    /// The automaton that begins at `start` and reads each letter by `step`, which gives `None`
    /// where nothing more can be accepted. A letter of zeros must keep `start` as it is.
    ///
    /// Digits that are not greedy are rejected here, so `step` need not look for them.
    pub(crate) fn construct<M: Meaning>(
        alphabet: Alphabet,
        start: M,
        mut step: impl FnMut(&M, usize) -> Option<M>,
        accepts: impl Fn(&M) -> bool,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let numeration = alphabet.numeration;
        let masks = |letter| {
            let nonzero = alphabet.mask(letter, |digit| digit != 0);
            (nonzero, alphabet.mask(letter, |digit| numeration.needs_zero_after(digit)))
        };
        let masks: Vec<_> = (0..alphabet.letters).map(masks).collect();
        // Each state has a bit for each track whose next digit must be 0.
        let mut states = vec![Some((start, 0))];
        let mut numbers: HashMap<_, State> = states.iter().cloned().zip([0]).collect();
        let (mut next, mut bytes, mut done) = (Vec::new(), 0, 0);
        while let Some(state) = states.get(done).cloned() {
            for (letter, &(nonzero, needs_zero)) in masks.iter().enumerate() {
                let target = (state.as_ref())
                    .filter(|(_, must_be_zero)| must_be_zero & nonzero == 0)
                    .and_then(|(meaning, _)| Some((step(meaning, letter)?, needs_zero)));
                next.push(*numbers.entry(target).or_insert_with_key(|target| {
                    states.push(target.clone());
                    states.len() as State - 1
                }));
            }
            // The rows grow by doubling, and minimising copies them. A meaning is kept twice.
            let allocated = state.map_or(0, |(meaning, _)| meaning.allocated_bytes());
            bytes +=
                (3 * size_of::<State>() * masks.len() + 4 * size_of::<M>() + 2 * allocated) as u64;
            if bytes > MOST_BYTES {
                return Err(Error::too_many("bytes in an automaton", MOST_BYTES));
            }
            meter.require(bytes)?;
            meter.tick(masks.len() * (1 + allocated / 16))?;
            done += 1;
        }
        let is_accepting =
            |state: &Option<(M, u32)>| state.as_ref().is_some_and(|(meaning, _)| accepts(meaning));
        let accepting: Vec<_> = states.iter().map(is_accepting).collect();
        drop((states, numbers));
        let transitions = minimise(&next, &accepting, meter)?;
        assert_eq!(transitions.next[0], 0, "an automaton must ignore leading zeros");
        Ok(Self { alphabet, transitions: Arc::new(transitions) })
    }
}

/// Moore's method: split the classes of states until all of a class lead to the same classes.
fn minimise(next: &[State], accepting: &[bool], meter: &mut Meter) -> Result<Transitions, Error> {
    let letters = next.len() / accepting.len();
    let mut classes: Vec<_> =
        accepting.iter().map(|&own| State::from(own != accepting[0])).collect();
    let (mut count, mut rows) = (0, Vec::new());
    loop {
        rows.clear();
        rows.extend(next.iter().map(|&target| classes[target as usize]));
        let (mut numbers, mut members) = (HashMap::default(), Vec::new());
        for (state, (class, row)) in classes.iter_mut().zip(rows.chunks(letters)).enumerate() {
            meter.tick(1 + letters / 8)?;
            *class = *numbers.entry((*class, row)).or_insert_with(|| {
                members.push(state);
                members.len() as State - 1
            });
        }
        if members.len() > count {
            count = members.len();
            continue;
        }
        // Nothing was split, so the classes kept their numbers, and `rows` has those.
        let row = |state: usize| &rows[state * letters..][..letters];
        let is_dead = |&state: &usize| {
            !accepting[state] && row(state).iter().all(|&target| target == classes[state])
        };
        return Ok(Transitions {
            next: members.iter().flat_map(|&state| row(state)).copied().collect(),
            accepting: members.iter().map(|&state| accepting[state]).collect(),
            dead: members.iter().position(is_dead).map(|class| class as State),
            _memory: meter.hold((count * letters * size_of::<State>()) as u64)?,
        });
    }
}
