//! `Tiers` on Connect Four, with distances and without symmetry. Each run is a whole process.

#[path = "../../examples/connect_four/rules.rs"]
mod connect_four;

use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, ExitCode, Stdio};
use std::time::Instant;

use connect_four::ConnectFour;
use game_core::{Distance, Outcome};
use game_tables::Summary;
use gamesolve::{App, Description};
use tempfile::{TempDir, tempdir};

use crate::measure::{memory, memory_status, quartiles, this_program, time};

/// The counts are John Tromp's, from his page on Connect Four.
const POSITIONS_6X4: u64 = 94_910_577;
const POSITIONS_5X6: u64 = 1_044_334_437;
/// From the Connect4-Strong-Solver of markus7800, on GitHub.
const SPLIT_6X4: &str = r#""wins":38913621,"draws":18361279,"losses":37635677"#;
const ROUNDS: usize = 5;

/// As a child, this program runs one command, and ends by reporting its peak memory.
pub(crate) fn run_if_child(arguments: &[String]) -> bool {
    match arguments.split_first().map(|(flag, rest)| (flag.as_str(), rest)) {
        Some(("--connect-four", arguments)) => {
            let game = Description::new("c4", "", |[width, height]: [u64; 2], _| {
                Ok(ConnectFour::new(width, height, false)?)
            });
            assert_eq!(App::new("c4").game(game.tiers()).run_with(arguments), ExitCode::SUCCESS);
        }
        Some(("--distance", _)) => {
            let game = ConnectFour::new(6, 4, false).expect("it is small");
            assert_eq!(Distance::new(&game).solve().expect("it fits").value(), Outcome::Loss);
        }
        _ => return false,
    }
    println!("{}", memory_status("VmHWM:").unwrap_or(0));
    true
}

struct Ran {
    seconds: f64,
    /// Of the process that took most.
    peak_bytes: u64,
    printed: String,
}

/// Runs each of `commands` at once, in `folder`.
fn run(commands: &[String], folder: &Path) -> Ran {
    let started = Instant::now();
    let start = |command: &String| {
        let mut program = this_program();
        program
            .args(command.split(' '))
            .current_dir(folder)
            .env("GAMESOLVE_SECRET", "a benchmark on the loopback address");
        program.stdout(Stdio::piped()).spawn().expect("the program starts")
    };
    let children: Vec<Child> = commands.iter().map(start).collect();
    let (mut peak_bytes, mut printed) = (0, String::new());
    for child in children {
        let output = child.wait_with_output().expect("it can be waited for");
        assert!(output.status.success(), "{commands:?} failed");
        printed += &String::from_utf8_lossy(&output.stdout);
        peak_bytes =
            peak_bytes.max(printed.lines().last().and_then(|peak| peak.parse().ok()).unwrap_or(0));
    }
    Ran { seconds: started.elapsed().as_secs_f64(), peak_bytes, printed }
}

fn solve(size: &str, flags: &str) -> String {
    format!("--connect-four solve c4 {size} --print winner {flags}")
}

fn alone(size: &str, flags: &str) -> Vec<String> {
    vec![solve(size, &format!("--table t {flags}"))]
}

/// Processes of one thread, each with a folder of its own, on the loopback address.
fn cluster(processes: usize, folder: &Path) -> Vec<String> {
    let ports: Vec<_> =
        (0..processes).map(|_| TcpListener::bind("127.0.0.1:0").expect("a port is free")).collect();
    let hosts: Vec<_> =
        ports.iter().map(|port| port.local_addr().expect("it is bound").to_string()).collect();
    std::fs::write(folder.join("hosts"), hosts.join("\n")).expect("the folder is writable");
    let command =
        |rank| solve("6 4", &format!("--table t{rank} --threads 1 --hosts hosts --rank {rank}"));
    (0..processes).map(command).collect()
}

fn folder() -> TempDir {
    tempdir().expect("there is a temporary folder")
}

fn table_in(folder: &TempDir, name: &str, positions: u64) -> Summary {
    let table = Summary::read(folder.path().join(name)).expect("it was just written");
    assert_eq!(table.positions(), positions);
    table
}

fn bits_a_position(table: &Summary) -> f64 {
    table.bytes() as f64 * 8.0 / table.positions() as f64
}

type Entrant = (&'static str, fn(&Path) -> Vec<String>);

/// They take turns, and each is compared with the first.
fn print_race(entrants: &[Entrant]) {
    println!("| 6×4 | Time | Over the first | Peak memory |\n|---|--:|--:|--:|");
    let run_anew = |(_, commands): &Entrant| {
        let folder = folder();
        run(&commands(folder.path()), folder.path())
    };
    let rounds: Vec<Vec<_>> =
        (0..ROUNDS).map(|_| entrants.iter().map(run_anew).collect()).collect();
    for (index, (name, _)) in entrants.iter().enumerate() {
        let over_rounds = |figure: &dyn Fn(&[Ran]) -> f64| {
            quartiles(&rounds.iter().map(|round| figure(round)).collect::<Vec<_>>())
        };
        let [low, ratio, high] = over_rounds(&|round| round[index].seconds / round[0].seconds);
        println!(
            "| {name} | {} | {ratio:.2} ({low:.2} to {high:.2}) | {} |",
            time(over_rounds(&|round| round[index].seconds)[1]),
            memory(rounds.iter().map(|round| round[index].peak_bytes).max())
        );
    }
}

const TWO_THREADS: Entrant = ("two threads", |_| alone("6 4", "--threads 2"));

pub(crate) fn print_tables() {
    println!("\n## tables\n");
    print_race(&[
        TWO_THREADS,
        ("one thread", |_| alone("6 4", "--threads 1")),
        ("two threads in 256 MiB", |_| alone("6 4", "--threads 2 --memory-limit 256MiB")),
        ("two threads in 16 MiB", |_| alone("6 4", "--threads 2 --memory-limit 16MiB")),
        ("`Distance`", |_| vec!["--distance".into()]),
    ]);
    let folder = folder();
    let counted = run(&["--connect-four positions c4 6 4 --table t --json".into()], folder.path());
    assert!(counted.printed.contains(SPLIT_6X4), "{}", counted.printed);
    let opened = run(&alone("6 4", "--threads 2"), folder.path());
    println!(
        "\nThe table has {:.2} bits a position. Opening it and valuing the start takes {} and {}.",
        bits_a_position(&table_in(&folder, "t", POSITIONS_6X4)),
        time(opened.seconds),
        memory(Some(opened.peak_bytes))
    );
}

pub(crate) fn print_billion() {
    println!(
        "\n## billion\n\n| Board | Time | A position | Bits a position | Peak memory | Opening |\n|---|--:|--:|--:|--:|--:|"
    );
    for (size, positions, winner) in
        [("6 4", POSITIONS_6X4, "second"), ("5 6", POSITIONS_5X6, "tie")]
    {
        let (folder, command) = (folder(), alone(size, "--threads 2 --memory-limit 2GiB"));
        let [built, opened] = [(); 2].map(|()| run(&command, folder.path()));
        assert!(built.printed.starts_with(winner) && opened.printed.starts_with(winner));
        println!(
            "| {size} | {} | {:.0} ns | {:.2} | {} | {}, {} |",
            time(built.seconds),
            built.seconds * 1e9 / positions as f64,
            bits_a_position(&table_in(&folder, "t", positions)),
            memory(Some(built.peak_bytes)),
            time(opened.seconds),
            memory(Some(opened.peak_bytes))
        );
    }
}

pub(crate) fn print_cluster() {
    println!("\n## cluster\n");
    print_race(&[TWO_THREADS, ("two processes of one thread", |folder| cluster(2, folder))]);
    let folder = folder();
    run(&cluster(4, folder.path()), folder.path());
    let shares = [0, 1, 2, 3]
        .map(|rank| table_in(&folder, &format!("t{rank}"), POSITIONS_6X4).bytes() as f64);
    println!(
        "\nFour processes store {:.1?} percent.",
        shares.map(|bytes| 100.0 * bytes / shares.iter().sum::<f64>())
    );
}
