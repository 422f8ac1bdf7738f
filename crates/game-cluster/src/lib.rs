//! Several processes, joined by timely dataflow. Use it through the feature `cluster` of `game-tables`.
//!
//! It is a crate apart so that a build can optimise timely's generic code less than the engine's.
//!
//! They find each other through `sockets`, each of which begins with a `handshake` and is then an
//! encrypted `channel`, and a `wire` for timely. The `dataflow` carries what all must know, and `pages` of each other's files.
//! The engine sees one `connection`.

mod channel;
mod connection;
mod dataflow;
mod error;
mod handshake;
mod pages;
mod sockets;
mod wire;

use std::fmt;
use std::time::Duration;

pub use connection::Connection;
pub use error::ClusterError;
use game_core::Error;
pub use handshake::Job;
pub use pages::{PAGE_BYTES, Page};

/// Each process has two threads, and a few MiB of buffers, for each other one.
const MOST_PROCESSES: usize = 256;
/// Whoever records a handshake can try secrets against it at leisure.
const SHORTEST_SECRET: usize = 32;

/// One process's place among several that solve a game, for `Tiers::solve_on`, which has an example.
///
/// Only a process that knows the secret can join, read the traffic or change it unnoticed.
#[derive(Clone)]
#[must_use]
pub struct Cluster {
    hosts: Vec<String>,
    rank: usize,
    secret: Vec<u8>,
    connect_timeout: Duration,
}

impl Cluster {
    /// The process with this `rank`, counted from 0, among `hosts` of the form `host:port`.
    ///
    /// The `secret` is random, has at least 32 characters, and is the same for every process.
    pub fn new(
        hosts: impl IntoIterator<Item: Into<String>>,
        rank: usize,
        secret: impl Into<Vec<u8>>,
    ) -> Result<Self, Error> {
        let hosts: Vec<String> =
            hosts.into_iter().take(MOST_PROCESSES + 1).map(Into::into).collect();
        let (secret, count) = (secret.into(), hosts.len());
        let secret_len = str::from_utf8(&secret).map_or(secret.len(), |text| text.chars().count());
        let twice = (0..count).find(|&index| hosts[..index].contains(&hosts[index]));
        let fault = if !(1..=MOST_PROCESSES).contains(&count) {
            format!("a cluster has 1 to {MOST_PROCESSES} processes; list a host:port for each")
        } else if let Some(host) = hosts.iter().find(|host| !is_host_and_port(host)) {
            format!(
                "{:?} is no host and port; write one as in node1:7000 or [::1]:7000",
                shortened(host)
            )
        } else if let Some(index) = twice {
            format!("{} is listed twice; give each process on a machine its own port", hosts[index])
        } else if rank >= count {
            format!("there is no rank {rank}; with these hosts, the ranks are 0 to {}", count - 1)
        } else if secret_len < SHORTEST_SECRET {
            format!(
                "the secret has fewer than {SHORTEST_SECRET} characters; make one with `openssl rand -hex 32`, and give it to every process"
            )
        } else {
            return Ok(Self { hosts, rank, secret, connect_timeout: Duration::from_mins(1) });
        };
        Err(Error::invalid_input(fault))
    }

    /// Sets how long it waits for the others to start. By default that is a minute.
    pub fn connect_timeout(self, connect_timeout: Duration) -> Self {
        Self { connect_timeout, ..self }
    }

    /// Its place in the list of hosts.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// How many processes there are.
    pub fn size(&self) -> usize {
        self.hosts.len()
    }

    fn name_of(&self, rank: usize) -> String {
        format!("process {rank} ({})", self.hosts[rank])
    }
}

/// Leaves out the secret.
impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cluster")
            .field("hosts", &self.hosts)
            .field("rank", &self.rank)
            .finish_non_exhaustive()
    }
}

fn is_host_and_port(text: &str) -> bool {
    let is_name = |host: &str| {
        !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    text.rsplit_once(':').is_some_and(|(host, port)| {
        port.parse::<std::num::NonZeroU16>().is_ok()
            && (is_name(host) || text.parse::<std::net::SocketAddr>().is_ok())
    })
}

fn shortened(text: &str) -> String {
    text.chars().take(100).collect()
}
