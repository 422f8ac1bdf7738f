//! The races: time, ratio and peak memory of every entrant, with their answers compared.
//!
//! Each argument picks the races whose section or name contains it.

mod commands;
mod measure;
mod tables;

use std::env;

use benches::Workload;
use measure::Measured;

/// The hand-written memo recurses once a coin.
const STACK_BYTES: usize = 1 << 30;

fn main() {
    let racing = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run);
    racing.expect("the thread starts").join().expect("the races run");
}

fn run() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    if commands::run_if_child(&arguments) || tables::run_if_child(&arguments) {
        return;
    }
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("the pool is new");
    if measure::run_if_child(&arguments) {
        return;
    }
    let filters: Vec<_> = arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    let is_chosen =
        |name: &str| filters.is_empty() || filters.iter().any(|&filter| name.contains(filter));
    let races = benches::races();
    let chosen = races
        .iter()
        .enumerate()
        .filter(|(_, race)| is_chosen(&format!("{} {}", race.section, race.name)));
    for section in chosen.collect::<Vec<_>>().chunk_by(|a, b| a.1.section == b.1.section) {
        println!(
            "\n## {}\n\n| Workload | Solver | Time | Ours / theirs | Peak memory |\n|---|---|--:|--:|--:|",
            section[0].1.section
        );
        let mut ratios = Vec::new();
        for &(index, race) in section {
            ratios.extend(print_race(race, &measure::race(index, race)));
        }
        if matches!(
            section[0].1.section,
            "solve" | "ordering" | "hashed" | "grundy" | "grid" | "builder"
        ) {
            print_means(ratios);
        }
    }
    if is_chosen("commands") {
        commands::print_all();
    }
    let long: [(_, fn()); 3] = [
        ("tables", tables::print_tables),
        ("billion", tables::print_billion),
        ("cluster", tables::print_cluster),
    ];
    // These take minutes each, so they run only by name.
    for (_, print) in long.iter().filter(|(name, _)| filters.iter().any(|filter| filter == name)) {
        print();
    }
}

/// Returns the first entrant's time, which is ours, over that of each later one.
fn print_race(race: &Workload, results: &[Result<Measured, String>]) -> Vec<(&'static str, f64)> {
    let first = results[0].as_ref().expect("our own solver finishes");
    let mut ratios = Vec::new();
    for (entrant, result) in race.entrants.iter().zip(results) {
        let (workload, solver) = (&race.name, entrant.name);
        match result {
            Ok(Measured { answer, seconds, samples, peak_bytes }) => {
                assert!(
                    answer.is_none() || *answer == first.answer,
                    "{solver} disagrees on {workload}"
                );
                let rounds: Vec<_> =
                    first.samples.iter().zip(samples).map(|(ours, theirs)| ours / theirs).collect();
                let (ratio, spread) = if rounds.is_empty() {
                    (first.seconds / seconds, "one run".into())
                } else {
                    let [low, median, high] = measure::quartiles(&rounds);
                    (median, format!("{low:.3} to {high:.3}"))
                };
                println!(
                    "| {workload} | {solver} | {} | {ratio:.3} ({spread}) | {} |",
                    measure::time(*seconds),
                    measure::memory(*peak_bytes)
                );
                ratios.push((solver, ratio));
            }
            Err(reason) => println!("| {workload} | {solver} | {reason} | | |"),
        }
    }
    ratios.split_off(1)
}

fn print_means(mut ratios: Vec<(&str, f64)>) {
    ratios.sort_by_key(|&(solver, _)| solver);
    println!();
    for own in ratios.chunk_by(|a, b| a.0 == b.0) {
        let mean = (own.iter().map(|(_, ratio)| ratio.ln()).sum::<f64>() / own.len() as f64).exp();
        let [_, median, _] =
            measure::quartiles(&own.iter().map(|&(_, ratio)| ratio).collect::<Vec<_>>());
        println!(
            "Ours over {}: geometric mean {mean:.3} and median {median:.3}, on {} workloads.",
            own[0].0,
            own.len()
        );
    }
}
