//! `ogs`, by both of its sparse-space solvers.

use ogs::{RC2Solver, RCSolver, Solver};

use crate::sequences::{Job, checksum};
use crate::workload::Field;

fn by<S: Solver<Stats = ()>>(&(code, heaps): &Job) -> i64 {
    let game = code.parse().expect("the code is valid");
    checksum(S::with_capacity(game, heaps).take(heaps).map(u32::from))
}

pub(crate) fn enter(field: Field<Job>) -> Field<Job> {
    field.run("ogs RC", by::<RCSolver>).run("ogs RC2", by::<RC2Solver>)
}
