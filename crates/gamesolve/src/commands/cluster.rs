//! The flags that make a command one process of several.

use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use game_tables::Cluster;

use crate::failure::Failure;
use crate::input::decoded;
use crate::run::parse_time;

const SECRET: &str = "GAMESOLVE_SECRET";
const SLURM_RANK: &str = "SLURM_PROCID";

#[derive(Args, Default)]
#[command(about = None, long_about = None)]
pub(super) struct ClusterArgs {
    #[arg(
        long,
        value_name = "FILE",
        requires = "table",
        help = "Share the work between processes: a host:port a line. All need the same GAMESOLVE_SECRET"
    )]
    pub(super) hosts: Option<PathBuf>,
    #[arg(
        long,
        value_name = "K",
        requires = "hosts",
        help = "This process's place in --hosts, from 0; rank 0 reports [default: SLURM_PROCID]"
    )]
    rank: Option<usize>,
    /// How long to wait for the other processes to start [default: 60s]
    #[arg(long, value_name = "TIME", requires = "hosts", value_parser = parse_time)]
    connect_timeout: Option<Duration>,
}

impl ClusterArgs {
    pub(super) fn cluster(&self) -> Result<Option<Cluster>, Failure> {
        let Some(path) = &self.hosts else { return Ok(None) };
        let secret = env::var_os(SECRET).filter(|secret| !secret.is_empty()).ok_or_else(|| {
            Failure::Usage(format!("--hosts needs a secret; make one with `openssl rand -hex 32`, and set {SECRET} to it for every process"))
        })?;
        let rank = self.rank.or_else(|| env::var(SLURM_RANK).ok()?.parse().ok()).ok_or_else(|| {
            Failure::Usage(format!("--hosts needs this process's place in the list; give --rank, from 0, or set {SLURM_RANK}"))
        })?;
        let hosts = hosts_in(path)
            .map_err(|failure| failure.reword(|why| format!("{}: {why}", path.display())))?;
        let cluster = Cluster::new(hosts, rank, secret.into_encoded_bytes()).map_err(|error| {
            Failure::Usage(format!("{} and {SECRET} make no cluster: {error}", path.display()))
        })?;
        Ok(Some(self.connect_timeout.into_iter().fold(cluster, Cluster::connect_timeout)))
    }
}

/// Blank lines, and what follows a `#`, do not count.
fn hosts_in(path: &Path) -> Result<Vec<String>, Failure> {
    const LONGEST: u64 = 1 << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| decoded(file, None).take(LONGEST + 1).read_to_end(&mut bytes))
        .map_err(|error| Failure::Usage(format!("cannot be read: {error}; check the path")))?;
    if bytes.len() as u64 > LONGEST {
        return Err(Failure::usage("is longer than 1 MiB; check that this is the right file"));
    }
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.lines().map(|line| line.split_once('#').map_or(line, |(host, _)| host).trim());
    Ok(lines.filter(|host| !host.is_empty()).map(String::from).collect())
}
