//! `--hosts`, with real processes on the loopback address.
#![cfg(feature = "cluster")]

use std::fs;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, Command};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread::{self, sleep};
use std::time::Duration;

use tempfile::{TempDir, tempdir};

use crate::common::{Ran, command, files, finish, run_in, wait_for, write_all};

const SECRET: &str = "open sesame, and let nobody else in";
const SOLVE: &str = "solve chomp 10 10 --print winner";

/// Free ports on the loopback address. They lie below those that the system hands out, so none is
/// taken meanwhile.
fn hosts(count: usize) -> Vec<String> {
    static TRIED: AtomicU32 = AtomicU32::new(0);
    let next = || {
        let port = 10_000 + (std::process::id() * 100 + TRIED.fetch_add(1, Relaxed)) % 20_000;
        format!("127.0.0.1:{port}")
    };
    std::iter::repeat_with(next)
        .filter(|host| TcpListener::bind(host).is_ok())
        .take(count)
        .collect()
}

/// A folder with a list of hosts.
struct Site {
    folder: TempDir,
    hosts: Vec<String>,
}

impl Site {
    fn new(processes: usize) -> Self {
        let site = Self { folder: tempdir().unwrap(), hosts: hosts(processes) };
        fs::write(site.folder.path().join("hosts"), site.hosts.join("\n")).unwrap();
        site
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = command(&format!("{arguments} --hosts hosts --time-limit 100s"));
        command
            .current_dir(&self.folder)
            .env("GAMESOLVE_SECRET", SECRET)
            .env_remove("SLURM_PROCID");
        command
    }

    fn rank(&self, rank: usize, arguments: &str) -> Command {
        self.command(&format!("{arguments} --table t{rank} --rank {rank}"))
    }

    /// The highest rank starts first.
    fn start_all(&self, arguments: &str) -> Vec<Child> {
        let start = |rank| self.rank(rank, arguments).spawn().unwrap();
        let mut all: Vec<_> = (0..self.hosts.len()).rev().map(start).collect();
        all.reverse();
        all
    }

    fn run(&self, arguments: &str) -> Ran {
        run_in(self.folder.path(), arguments)
    }

    fn await_positions(&self, count: u64) {
        let has_them = |_: &_| {
            sleep(Duration::from_millis(5));
            let table = game_tables::Summary::read(self.folder.path().join("t0"));
            table.is_ok_and(|table| table.positions() >= count)
        };
        (0..20_000).find(has_them).unwrap();
    }
}

#[test]
fn one_of_three_is_killed_and_all_start_again() {
    let site = Site::new(3);
    for (victim, positions) in [(1, 10_000), (0, 80_000)] {
        let mut all = site.start_all(SOLVE);
        site.await_positions(positions);
        let mut killed = all.remove(victim);
        killed.kill().unwrap();
        killed.wait().unwrap();
        for other in all {
            let ran = wait_for(other).exits(3).says(&format!("{}) is gone", site.hosts[victim]));
            assert!(!ran.err.contains("panic"), "{}", ran.err);
        }
    }
    let printed = site.start_all(SOLVE).into_iter().map(|process| wait_for(process).exits(0).out);
    assert_eq!(printed.collect::<Vec<_>>(), ["first\n", "", ""]);

    let root = site.folder.path();
    for own in ["t0", "t1", "t2"] {
        write_all(&files(&root.join(own)), &root.join("together"));
    }
    site.run("table together --verify").exits(0).says("It is complete");
    site.run(&format!("{SOLVE} --table alone")).exits(0);
    assert!(files(&root.join("together")) == files(&root.join("alone")));
}

#[cfg(unix)]
#[test]
fn a_frozen_process_is_given_up() {
    use rustix::process::{Pid, Signal, kill_process};

    let site = Site::new(3);
    let mut all = site.start_all("solve chomp 12 12");
    site.await_positions(1000);
    let frozen = all.remove(1);
    kill_process(Pid::from_child(&frozen), Signal::STOP).unwrap();
    let others: Vec<_> = all.into_iter().map(wait_for).collect();
    kill_process(Pid::from_child(&frozen), Signal::CONT).unwrap();
    wait_for(frozen).exits(3);
    for other in others {
        other.exits(3).says(&format!("process 1 ({}) has been silent", site.hosts[1]));
    }
}

#[test]
fn every_command_reports_from_rank_0() {
    for arguments in [
        "solve chomp 5 6 --line --print line",
        "positions chomp 5 6 --json",
        "play chomp 5 6 --second",
    ] {
        let site = Site::new(2);
        let helper =
            site.command(&format!("{arguments} --table t1")).env("SLURM_PROCID", "1").spawn();
        let ours = finish(&mut site.rank(0, arguments), "hint\nquit\n").exits(0);
        let mut alone = command(&format!("{arguments} --table alone"));
        assert_eq!(ours.out, finish(alone.current_dir(&site.folder), "hint\nquit\n").out);
        assert_eq!(wait_for(helper.unwrap()).exits(0).out, "");
    }
}

#[test]
fn one_that_never_comes_is_named() {
    let site = Site::new(3);
    let start = |rank| site.rank(rank, "solve chomp 3 3 --connect-timeout 2s").spawn().unwrap();
    for process in [0, 2].map(start) {
        wait_for(process).exits(3).says(&format!("process 1 ({}) did not join", site.hosts[1]));
    }
}

#[test]
fn one_that_leaves_while_others_are_awaited_ends_the_wait() {
    let site = Site::new(3);
    let first = site.rank(0, "solve chomp 3 3").spawn().unwrap();
    finish(&mut site.rank(1, "solve chomp 3 3 --connect-timeout 3s"), "").exits(3);
    wait_for(first).exits(3).says("did not join before process 1");
}

#[test]
fn strangers_neither_join_nor_stop_the_run() {
    let (site, arguments) = (Site::new(2), "solve chomp 4 5 --print winner");
    let first = site.rank(0, arguments).spawn().unwrap();
    let wrong_secret =
        finish(site.rank(1, arguments).env("GAMESOLVE_SECRET", SECRET.to_uppercase()), "");
    let other_input = finish(&mut site.rank(1, "solve chomp 4 6"), "");
    let strays = [&b""[..], b"GET / HTTP/1.1\r\n\r\n", &[1; 10_000]].map(|bytes| {
        let mut stray = TcpStream::connect(&site.hosts[0]).unwrap();
        stray.write_all(bytes).map(|()| stray)
    });
    let second = finish(&mut site.rank(1, arguments), "");
    let all = [
        wait_for(first).exits(0).says("first"),
        second.exits(0),
        wrong_secret.exits(2).says("has another secret"),
        other_input.exits(2).says("another game or input: \"chomp 4x5"),
    ];
    drop(strays);
    let stored =
        files(site.folder.path()).into_values().map(|bytes| String::from_utf8_lossy(&bytes).into());
    assert!(
        !all.map(|ran| ran.out + &ran.err)
            .into_iter()
            .chain(stored)
            .any(|text| text.contains(SECRET))
    );
}

#[test]
fn mistakes_are_named_before_anything_starts() {
    let site = Site::new(2);
    let refused = |command: &mut Command, cause| drop(finish(command, "").exits(2).says(cause));
    refused(site.rank(0, SOLVE).env_remove("GAMESOLVE_SECRET"), "set GAMESOLVE_SECRET");
    refused(site.rank(0, SOLVE).env("GAMESOLVE_SECRET", "é".repeat(31)), "openssl rand -hex 32");
    refused(&mut site.rank(0, "positions chomp 3 3 --csv hosts"), "this command reads");
    refused(&mut site.rank(2, SOLVE), "no rank 2");
    refused(&mut site.command(&format!("{SOLVE} --table t")), "give --rank");
    refused(&mut site.command(&format!("{SOLVE} --rank 0")), "--table");
    let taken = TcpListener::bind(&site.hosts[0]).unwrap();
    refused(&mut site.rank(0, SOLVE), "cannot listen");
    drop(taken);
    let own = &site.hosts[0];
    for (text, cause) in [
        ("127.0.0.1".into(), "no host and port"),
        (format!("{own}\n{own}"), "twice"),
        (String::new(), "1 to 256"),
    ] {
        fs::write(site.folder.path().join("hosts"), text).unwrap();
        refused(&mut site.rank(0, SOLVE), cause);
    }
    assert_eq!(files(site.folder.path()).len(), 1);

    let saved = format!("\u{feff}# just one\r\n\r\n  {own} # this\r\n");
    let utf16: Vec<_> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(site.folder.path().join("hosts"), utf16).unwrap();
    finish(&mut site.rank(0, "solve chomp 3 3"), "").exits(0);
}

/// Passes on what `from` sends, with the byte at `altered` changed, and returns all of it.
fn relay(mut from: &TcpStream, mut to: &TcpStream, altered: Option<usize>) -> Vec<u8> {
    let (mut heard, mut bytes) = (Vec::new(), [0; 4096]);
    while let Ok(len @ 1..) = from.read(&mut bytes) {
        let start = heard.len();
        heard.extend(&bytes[..len]);
        if let Some(byte) =
            altered.and_then(|place| heard[start..].get_mut(place.checked_sub(start)?))
        {
            *byte ^= 0x40;
        }
        if to.write_all(&heard[start..]).is_err() {
            break;
        }
    }
    let _ = to.shutdown(Shutdown::Write);
    heard
}

impl Site {
    /// Runs two processes with a relay between them, and returns what each sent through it.
    fn run_through_relay(&self, altered: [Option<usize>; 2]) -> ([Ran; 2], [Vec<u8>; 2]) {
        let door = TcpListener::bind("127.0.0.1:0").unwrap();
        let detour = format!("{}\n{}", door.local_addr().unwrap(), self.hosts[1]);
        fs::write(self.folder.path().join("detour"), detour).unwrap();
        let first = self.rank(0, SOLVE).spawn().unwrap();
        let mut second = command(&format!("{SOLVE} --hosts detour --table t1 --rank 1"));
        let second = second.current_dir(&self.folder).env("GAMESOLVE_SECRET", SECRET).spawn();
        let (dialler, _) = door.accept().unwrap();
        let connect = |_| {
            sleep(Duration::from_millis(10));
            TcpStream::connect(&self.hosts[0]).ok()
        };
        let listener = (0..2000).find_map(connect).unwrap();
        for socket in [&dialler, &listener] {
            socket.set_nodelay(true).unwrap();
        }
        let sent = thread::scope(|scope| {
            let of_first = scope.spawn(|| relay(&listener, &dialler, altered[0]));
            let of_second = relay(&dialler, &listener, altered[1]);
            [of_first.join().unwrap(), of_second]
        });
        ([first, second.unwrap()].map(wait_for), sent)
    }
}

#[test]
fn a_relay_reads_nothing_and_cannot_replay() {
    let site = Site::new(2);
    let (ran, sent) = site.run_through_relay([None, None]);
    assert_eq!(ran.map(|ran| ran.exits(0).out), ["first\n", ""]);
    for (bytes, word) in
        sent.iter().flat_map(|bytes| ["chomp", "blocks/", "positions"].map(|word| (bytes, word)))
    {
        assert!(bytes.len() > 50_000 && !String::from_utf8_lossy(bytes).contains(word));
    }

    let first = site.rank(0, &format!("{SOLVE} --connect-timeout 2s")).spawn().unwrap();
    let connect = |_| {
        sleep(Duration::from_millis(10));
        TcpStream::connect(&site.hosts[0]).ok()
    };
    let mut replayer = (0..2000).find_map(connect).unwrap();
    replayer.write_all(&sent[1][..4000]).unwrap();
    wait_for(first).exits(3).says("did not join");
}

#[test]
fn an_altered_byte_stops_both_and_leaves_the_tables_whole() {
    // Rank 0's card, the length of its first frame, and bytes far into either side's traffic.
    let card_end = 16 + 48 + 2064;
    for altered in
        [[Some(100), None], [Some(card_end), None], [Some(40_000), None], [None, Some(40_000)]]
    {
        let site = Site::new(2);
        let (ran, _) = site.run_through_relay(altered);
        let said = ran.map(|ran| ran.exits(3)).map(|ran| ran.out + &ran.err).concat();
        assert!(
            said.contains("altered") && !said.contains("first") && !said.contains("panic"),
            "{said}"
        );

        let printed =
            site.start_all(SOLVE).into_iter().map(|process| wait_for(process).exits(0).out);
        assert_eq!(printed.collect::<String>(), "first\n");
        let root = site.folder.path();
        write_all(&files(&root.join("t1")), &root.join("t0"));
        site.run("table t0 --verify").exits(0).says("It is complete");
    }
}
