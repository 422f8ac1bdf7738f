//! Fits an automaton to a table: two prefixes are one state unless some suffix tells them apart.

use game_core::{Error, Meter};

use super::SmallTable;
use crate::Numeration;
use crate::automaton::{Alphabet, Automaton, State};
use crate::logic::{GRUNDY, MOST_AXES, coordinates};
use crate::numeration::Prefix;

/// A proof needs a track for each coordinate before and after a move, so the letters must be few.
const MOST_LETTERS: usize = 256;
const MOST_TRANSITIONS: usize = 4096;
/// With fewer cells than this for each transition, an automaton is only a list of the table.
const CELLS_A_TRANSITION: usize = 4;
/// In the wrong numeration most of the work goes into telling prefixes apart. So that may visit only
/// so many nodes for each cell; or in base 2, which suits most games, many more.
const NODES_A_CELL: usize = 1;
const NODES_A_CELL_IN_BINARY: usize = 32;

/// Some leading digits of each number.
#[derive(Clone, Copy)]
enum Node {
    /// With a bit for each track whose next digit must be 0.
    Inside([Prefix; MOST_AXES], u32),
    /// Nothing that begins so is in the pattern.
    Dead,
    /// The table does not reach it.
    Unknown,
}

const ROOT: Node = Node::Inside([Prefix { value: 0, shifted: 0 }; MOST_AXES], 0);

/// A table, as the tree of its numbers' digits.
struct Tree<'a> {
    table: &'a SmallTable,
    /// It sees only the coordinates below this.
    side: i64,
    alphabet: Alphabet,
    /// The digits of each letter.
    letters: Vec<Vec<u8>>,
    largest_value: i64,
}

impl<'a> Tree<'a> {
    fn new(table: &'a SmallTable, numeration: Numeration) -> Result<Self, Error> {
        let tracks = if table.is_heaps { vec![0, GRUNDY] } else { coordinates(table.axes) };
        let alphabet = Alphabet::new(numeration, tracks)?;
        let letters =
            (0..alphabet.letters).map(|letter| alphabet.digits(letter).collect()).collect();
        let values = table.is_heaps.then(|| table.positions().map(|(_, value)| value).max());
        let largest_value = values.flatten().unwrap_or(0).into();
        Ok(Self { table, side: table.side, alphabet, letters, largest_value })
    }

    fn child(&self, node: Node, letter: usize) -> Node {
        let Node::Inside(mut prefixes, must_be_zero) = node else { return node };
        let (numeration, mut needs_zero) = (self.alphabet.numeration, 0);
        for (track, &digit) in self.letters[letter].iter().enumerate() {
            if digit != 0 && must_be_zero >> track & 1 == 1 {
                return Node::Dead;
            }
            prefixes[track] = numeration.append(prefixes[track], digit.into());
            needs_zero |= u32::from(numeration.needs_zero_after(digit)) << track;
        }
        if prefixes[..self.table.axes].iter().any(|prefix| prefix.value >= self.side) {
            Node::Unknown
        } else if self.table.is_heaps && prefixes[1].value > self.largest_value {
            Node::Dead
        } else {
            Node::Inside(prefixes, needs_zero)
        }
    }

    /// Whether the table reaches any of its children.
    fn has_children(&self, node: Node) -> bool {
        let Node::Inside(prefixes, _) = node else { return true };
        prefixes[..self.table.axes].iter().all(|prefix| prefix.shifted < self.side)
    }

    fn is_in_pattern(&self, node: Node) -> bool {
        let Node::Inside(prefixes, _) = node else { return false };
        let wanted = if self.table.is_heaps { prefixes[1].value as u32 } else { 0 };
        self.table.value(&prefixes.map(|prefix| prefix.value)) == Some(wanted)
    }

    /// Whether no suffix in the table tells them apart. It counts the nodes that it has `visited`.
    /// The second must not be the root.
    fn are_alike(&self, first: Node, second: Node, visited: &mut usize) -> bool {
        if matches!(
            (first, second),
            (Node::Unknown, _) | (_, Node::Unknown) | (Node::Dead, Node::Dead)
        ) {
            return true;
        }
        *visited += 1;
        // Zeros lead from the root to itself, and from a dead node to itself.
        let is_root =
            |node| matches!(node, Node::Inside(all, _) if all.iter().all(|own| own.value == 0));
        let first_letter = usize::from(matches!(second, Node::Dead) && is_root(first));
        let letters = if self.has_children(first) && self.has_children(second) {
            self.letters.len()
        } else {
            0
        };
        self.is_in_pattern(first) == self.is_in_pattern(second)
            && (first_letter..letters).all(|letter| {
                self.are_alike(self.child(first, letter), self.child(second, letter), visited)
            })
    }

    /// Whether `automaton`, from `state` on, is right below `node`. Below the root it skips the
    /// letter of zeros, which leads back there.
    fn agrees(
        &self,
        automaton: &Automaton,
        (node, state): (Node, State),
        is_root: bool,
        meter: &mut Meter,
    ) -> Result<bool, Error> {
        if !matches!(node, Node::Inside(..)) {
            return Ok(true);
        }
        meter.tick(1)?;
        let is_right = automaton.is_accepting(state) == self.is_in_pattern(node);
        let letters = if is_right && self.has_children(node) { self.letters.len() } else { 0 };
        for letter in usize::from(is_root)..letters {
            let next = (self.child(node, letter), automaton.next(state, letter));
            if !self.agrees(automaton, next, false, meter)? {
                return Ok(false);
            }
        }
        Ok(is_right)
    }
}

/// Whether a pattern's `automaton` is right on all of `table`.
pub(crate) fn agrees(
    automaton: &Automaton,
    table: &SmallTable,
    meter: &mut Meter,
) -> Result<bool, Error> {
    Tree::new(table, automaton.alphabet.numeration)?.agrees(automaton, (ROOT, 0), true, meter)
}

/// A small automaton in this numeration that is right on all of `table`.
pub(crate) fn learn(
    table: &SmallTable,
    numeration: Numeration,
    meter: &mut Meter,
) -> Result<Option<Automaton>, Error> {
    let tracks = table.axes + usize::from(table.is_heaps);
    let letters = usize::from(numeration.radix()).pow(tracks as u32);
    if letters > MOST_LETTERS {
        return Ok(None);
    }
    let most_states = MOST_TRANSITIONS.min(table.cells() / CELLS_A_TRANSITION) / letters;
    // A false guess mostly fails just beyond what it was fitted to, and its proof could blow up.
    let mut tree = Tree { side: table.side * 4 / 5, ..Tree::new(table, numeration)? };
    // Each state is known by the first prefix that leads to it.
    let (mut states, mut next) = (vec![ROOT, Node::Dead], vec![0]);
    let is_binary = numeration == Numeration::BINARY;
    let mut budget = table.cells() * if is_binary { NODES_A_CELL_IN_BINARY } else { NODES_A_CELL }
        + MOST_TRANSITIONS;
    while let Some(&state) = states.get(next.len() / letters) {
        let child = tree.child(state, next.len() % letters);
        if states.len() > most_states || budget == 0 || matches!(child, Node::Unknown) {
            return Ok(None);
        }
        let mut target = states.len();
        // A child of which nothing is in the pattern is taken for dead.
        for known in [1, 0].into_iter().chain(2..states.len()) {
            let mut visited = 0;
            let is_alike = tree.are_alike(states[known], child, &mut visited);
            meter.tick(visited)?;
            if is_alike {
                target = known;
                break;
            }
            budget = budget.saturating_sub(visited);
        }
        if target == states.len() {
            states.push(child);
        }
        next.push(target as State);
    }
    let step = |&state: &State, letter: usize| Some(next[state as usize * letters + letter]);
    let accepts = |&state: &State| tree.is_in_pattern(states[state as usize]);
    let automaton = Automaton::construct(tree.alphabet.clone(), 0, step, accepts, meter)?;
    tree.side = table.side;
    Ok(tree.agrees(&automaton, (ROOT, 0), true, meter)?.then_some(automaton))
}
