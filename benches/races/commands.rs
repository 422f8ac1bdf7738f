//! Whole commands, each in a process of its own, from start to exit.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use crate::measure::{memory, memory_status, this_program, time};

const SOLUTION_IN_C: &str = r#"
#include <stdio.h>
long long a[64], m[64];
int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%lld", &a[i]);
    for (int last = 0; last < n; last++)
        for (int i = 0; i + last < n; i++) {
            long long left = a[i] - m[i + 1], right = a[i + last] - m[i];
            m[i] = left > right ? left : right;
        }
    printf("%lld\n", m[0]);
}
"#;

/// As a child, this program is `gamesolve`, and ends by reporting its peak memory.
pub(crate) fn run_if_child(arguments: &[String]) -> bool {
    let Some(("--gamesolve", arguments)) =
        arguments.split_first().map(|(flag, rest)| (flag.as_str(), rest))
    else {
        return false;
    };
    assert_eq!(gamesolve::App::builtin().run_with(arguments), ExitCode::SUCCESS);
    println!("{}", memory(memory_status("VmHWM:")));
    true
}

pub(crate) fn print_all() {
    println!("\n## commands\n\n| Command | Time | Peak memory |\n|---|--:|--:|");
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let print = |label: &str, command: &str, input: Option<&Path>| {
        print_command(label, command, input, folder.path())
    };
    print("", "solve take-ends --random 100000 --solver sweep --threads 1 --print margin", None);

    let path = folder.path().join("coins");
    write_coins(&path, benches::random_coins::<i64>(10_000_000));
    print(" on 10^7 random coins", "solve take-ends --file - --print margin", Some(&path));
    // A sorted row does not fuse at all, which takes the most memory.
    write_coins(&path, 0..100_000_000);
    print(" on 10^8 sorted coins", "solve take-ends --file -", Some(&path));

    print("", "solve grundys-game 1000000 --print winner", None);
    let heaps = (1..=100_000).map(|case| format!("{}\n", case * 7919 % 100_000 * 10 + 10));
    std::fs::write(&path, heaps.collect::<String>()).expect("the folder is writable");
    print(
        " on 100,000 heaps up to 10^6",
        "solve grundys-game --file - --batch until-end --print winner",
        Some(&path),
    );

    std::fs::write(folder.path().join("solution.c"), SOLUTION_IN_C)
        .expect("the folder is writable");
    match Command::new("cc")
        .args(["-O2", "-w", "-o", "solution", "solution.c"])
        .current_dir(&folder)
        .status()
    {
        Ok(status) if status.success() => {
            print(", a correct C program", "check take-ends -- ./solution", None)
        }
        _ => println!("| `check` | needs a C compiler | |"),
    }
}

fn write_coins(path: &Path, coins: impl IntoIterator<Item = i64>) {
    let mut file = BufWriter::new(std::fs::File::create(path).expect("the folder is writable"));
    coins
        .into_iter()
        .try_for_each(|coin| write!(file, "{coin} "))
        .and_then(|()| file.flush())
        .expect("the disk has room");
}

fn print_command(label: &str, command: &str, input: Option<&Path>, folder: &Path) {
    let input = input.map_or(Stdio::null(), |path| {
        std::fs::File::open(path).expect("it was just written").into()
    });
    let started = Instant::now();
    let output = this_program()
        .arg("--gamesolve")
        .args(command.split(' '))
        .current_dir(folder)
        .stdin(input)
        .output()
        .expect("the program starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8_lossy(&output.stdout);
    println!(
        "| `{command}`{label} | {} | {} |",
        time(started.elapsed().as_secs_f64()),
        printed.lines().last().unwrap_or_default()
    );
}
