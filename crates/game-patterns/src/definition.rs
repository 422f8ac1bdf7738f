//! A game's rules as data, in the form that the prover reads.

use std::sync::Arc;

use game_rules::{Column, Emit, Ending, Statement, Tree};

/// One function of a position.
#[derive(Clone, Debug)]
pub struct Function {
    /// How many numbers it takes. Any beyond those of a position are 0.
    pub inputs: usize,
    /// It emits a move, a position or, as a gain, a value.
    pub body: Vec<Statement>,
    /// The lists that it reads.
    pub columns: Vec<Arc<Column>>,
    /// For each slot, how a message about it begins, such as `rules.py, line 3: `. It may be empty.
    pub places: Vec<String>,
}

impl Function {
    /// The function that has this value everywhere.
    pub fn constant(value: i64) -> Self {
        let body = vec![Statement::Emit(Emit::new(Vec::new(), value.into(), 0.into()))];
        Self { inputs: 0, body, columns: Vec::new(), places: Vec::new() }
    }
}

/// All the functions of a game.
#[derive(Clone, Debug)]
pub struct Definition {
    /// Lists the moves of a position, or the options of a heap.
    pub moves: Function,
    /// At most so many numbers of a move say where it leads. The others are for its name.
    pub width: usize,
    /// The outcome for a player who has no move, as 1, 0 or -1.
    pub end: Function,
    /// Whether some natural numbers are a position. By default all are.
    pub within: Option<Function>,
    /// The position that stands for some numbers.
    pub canonical: Option<Function>,
}

impl Definition {
    /// That of rules whose moves lead to their first `width` numbers.
    pub fn of_tree(tree: &Tree, width: usize) -> Self {
        let function = |body: &[Statement]| Function {
            inputs: tree.coordinates,
            body: body.into(),
            columns: tree.columns.clone(),
            places: Vec::new(),
        };
        let end = match &tree.ending {
            Ending::Constant(value) => Function::constant(*value),
            Ending::Function(body) => function(body),
        };
        Self { moves: function(&tree.moves), width, end, within: None, canonical: None }
    }
}
