//! The engine's side of a running cluster.

use std::net::Shutdown;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use game_core::solving::Claim;
use game_core::{Error, Meter};
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{Allocator, Hooks};

use super::channel::Channel;
use super::dataflow::{self, Order, Post};
use super::handshake::{Card, Job};
use super::pages::Page;
use super::wire::{Loss, Wire};
use super::{Cluster, sockets};
use crate::error::ClusterError;

/// Timely's buffers for one other process.
const PEER_BYTES: u64 = 3 << 20;
const POLL: Duration = Duration::from_millis(10);
/// How long the others have to take their leave, before the sockets are cut.
const LINGER: Duration = Duration::from_millis(300);

/// One process's way to the others. Dropping it takes its leave of them.
pub struct Connection {
    cluster: Cluster,
    orders: Sender<Order>,
    worker: JoinHandle<()>,
    channels: Vec<Arc<Channel>>,
    loss: Loss,
    is_over: Arc<AtomicBool>,
    /// What to tell the others, if this process has failed.
    failure: OnceLock<String>,
    _claim: Claim,
}

impl Connection {
    /// Joins the processes that do this `job`, and offers them the files in `root`.
    pub fn open(
        cluster: &Cluster,
        job: &Job<'_>,
        root: &Path,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let claim = meter.hold(PEER_BYTES * (cluster.size() as u64 - 1))?;
        let channels = sockets::connect(cluster, &Card::new(cluster, job), meter)?;
        let channels: Vec<_> = channels.into_iter().map(|channel| channel.map(Arc::new)).collect();

        let (loss, is_over, (orders, inbox)) = (Loss::default(), Arc::default(), mpsc::channel());
        let post = Post {
            orders: inbox,
            root: root.into(),
            loss: Arc::clone(&loss),
            is_over: Arc::clone(&is_over),
        };
        let worker = start_worker(cluster, &channels, post).map_err(|error| {
            ClusterError::because(format!("cannot start the connections: {error}"))
        })?;
        Ok(Self {
            cluster: cluster.clone(),
            orders,
            worker,
            channels: channels.into_iter().flatten().collect(),
            loss,
            is_over,
            failure: OnceLock::new(),
            _claim: claim,
        })
    }

    /// Does `work`. If that fails, the others learn why when this process leaves.
    pub fn reporting<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        work().inspect_err(|error| {
            self.failure.get_or_init(|| match error {
                _ if error.is_caused_by::<ClusterError>() => error.to_string(),
                _ => format!("{} stopped: {error}", self.cluster.name_of(self.cluster.rank)),
            });
        })
    }

    /// Lets the worker answer until rank 0 has left.
    pub fn serve(&self, meter: &mut Meter) -> Result<(), Error> {
        meter.stage("answering process", 0);
        while !self.is_over.load(Relaxed) {
            self.check().and_then(|()| meter.check())?;
            thread::sleep(POLL);
        }
        Ok(())
    }

    /// This process's place in the cluster.
    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    /// Gives all a `message`, and waits for each one's, in order of rank.
    pub fn gather(&self, message: Vec<u8>, meter: &mut Meter) -> Result<Vec<Vec<u8>>, Error> {
        let (answer, all) = mpsc::channel();
        self.order(Order::Gather(message, answer));
        self.wait_for(&all, || meter.check())
    }

    /// A `page` of the file `name`, if the process of this `rank` has that.
    pub fn fetch(&self, rank: usize, name: &str, page: u64) -> Result<Option<Page>, Error> {
        let (answer, reply) = mpsc::channel();
        self.order(Order::Fetch { rank, name: name.into(), page, answer });
        self.wait_for(&reply, || Ok(()))?.map_err(|why| {
            Error::invalid_input(format!(
                "{} cannot read {name}: {why}",
                self.cluster.name_of(rank)
            ))
        })
    }

    /// Fails if another process is lost.
    pub fn check(&self) -> Result<(), Error> {
        self.loss.get().filter(|_| !self.is_over.load(Relaxed)).cloned().map_or(Ok(()), Err)
    }

    fn order(&self, order: Order) {
        // If the worker is gone, so is the way for its answer.
        let _ = self.orders.send(order);
        self.worker.thread().unpark();
    }

    fn wait_for<T>(
        &self,
        answer: &Receiver<T>,
        mut check_limits: impl FnMut() -> Result<(), Error>,
    ) -> Result<T, Error> {
        loop {
            match answer.recv_timeout(POLL) {
                Ok(answer) => return Ok(answer),
                Err(RecvTimeoutError::Timeout) => self.check().and_then(|()| check_limits())?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(ClusterError::because("the connections broke down"));
                }
            }
        }
    }
}

fn start_worker(
    cluster: &Cluster,
    channels: &[Option<Arc<Channel>>],
    post: Post,
) -> std::io::Result<JoinHandle<()>> {
    let wire = |rank, channel: &Arc<Channel>| {
        Wire::new(Arc::clone(channel), cluster.name_of(rank), Arc::clone(&post.loss))
    };
    let wires = (0..)
        .zip(channels)
        .map(|(rank, channel)| channel.as_ref().map(|channel| wire(rank, channel)).transpose());
    let mut hooks = Hooks::default();
    // Spare buffers are freed, and not kept.
    hooks.refill.limit = Some(0);
    let in_process = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
    let (builders, threads) = initialize_networking_from_sockets(
        in_process,
        wires.collect::<Result<_, _>>()?,
        cluster.rank,
        1,
        hooks,
    )?;
    thread::Builder::new().name("timely".into()).spawn(move || {
        if let Some(builder) = builders.into_iter().next() {
            dataflow::work(Allocator::Tcp(builder.build()), post);
        }
        drop(threads);
    })
}

impl Drop for Connection {
    fn drop(&mut self) {
        let panicked = thread::panicking()
            .then(|| format!("{} panicked", self.cluster.name_of(self.cluster.rank)));
        let reason = self.failure.take().or(self.loss.get().map(Error::to_string)).or(panicked);
        self.order(Order::Leave(reason));
        let started = Instant::now();
        while !self.worker.is_finished() && started.elapsed() < LINGER {
            thread::sleep(POLL / 10);
        }
        // This ends the threads that still wait for a lost process.
        for channel in &self.channels {
            let _ = channel.socket.shutdown(Shutdown::Both);
        }
    }
}
